"""Whatever ends a run, its bounds are printed and, where possible, saved."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import shatterproof
from shatterproof.engines.evolution.search import play
from shatterproof.planner import plan, saving
from shatterproof.runtime import workers

SOLVE = [sys.executable, "-m", "shatterproof", "solve"]


def limited(limit, *arguments):
    command = ["sh", "-c", f'ulimit {limit}; exec "$@"', "sh", *SOLVE, *map(str, arguments)]
    return subprocess.run([*command, "--json"], capture_output=True, text=True)


def failing_with(monkeypatch, error):
    def settle(bounds, run, methods):
        raise error

    monkeypatch.setattr(plan, "settle", settle)


def test_a_full_disk_still_shows_the_value(cli):
    finished = cli("solve", "threshold:n=4", "-o", "/dev/full", "--json")
    [result] = finished.json
    assert (finished.code, result["upper"], result["certificate"]) == (2, 5, None)
    assert "cannot write /dev/full" in finished.err
    with pytest.raises(shatterproof.InputError) as raised:
        shatterproof.hunt("gf:n=3", output="/dev/full")
    assert raised.value.result.value == 3


def test_a_full_disk_still_shows_the_verdict(cli, monkeypatch):
    write = saving.write_bytes
    monkeypatch.setattr(saving, "write_bytes", lambda path, data: write("/dev/full", data))
    finished = cli("check", "C == n", "gf:n=1..2", "-o", "out")
    assert (finished.code, finished.out[:5], "cannot write" in finished.err) == (2, "holds", True)


def test_the_search_goes_on_without_its_checkpoint():
    with pytest.warns(UserWarning, match="cannot write the checkpoint"):
        assert shatterproof.solve("threshold:n=4", checkpoint="/dev/full").value == 5


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("can't start new thread")])
def test_running_out_of_memory_leaves_certified_bounds(cli, monkeypatch, error):
    failing_with(monkeypatch, error)
    with pytest.warns(UserWarning, match="memory ran out"):
        finished = cli("solve", "threshold:n=9", "-o", "c.json", "--json")
    assert (finished.code, finished.json[0]["certified"]) == (3, ["lower", "upper"])
    assert shatterproof.verify("c.json").lower == finished.json[0]["lower"] == 10


def test_a_bug_is_raised_after_the_bounds_are_printed(cli, capsys, monkeypatch):
    failing_with(monkeypatch, ZeroDivisionError())
    with pytest.raises(ZeroDivisionError):
        cli("solve", "threshold:n=9", "-o", "c.json")
    assert capsys.readouterr().out.startswith("10 <= C")
    assert shatterproof.verify("c.json")


@pytest.mark.parametrize("jobs", [6, 64])
def test_many_jobs_fit_in_a_small_address_space(tmp_path, jobs):
    finished = limited(
        "-v 4000000", "threshold:n=7", "--jobs", jobs, "--checkpoint", tmp_path / "c"
    )
    assert (finished.returncode, json.loads(finished.stdout)["upper"]) == (0, 9)


def test_no_room_for_the_kernels_leaves_the_constructions():
    finished = limited("-v 700000", "threshold:n=9")
    assert (finished.returncode, json.loads(finished.stdout)["lower"]) == (3, 10)
    assert "warning: memory ran out" in finished.stderr


@pytest.mark.parametrize("kilobytes", [80_000, 110_000, 300_000])
def test_running_out_of_memory_is_no_verdict(tmp_path, kilobytes):
    """At these limits numpy cannot load, its BLAS gives up, and small objects fill the memory."""
    (tmp_path / "hog.py").write_text(
        "import numpy\nheap = None\nwhile True:\n    heap = (heap, [0.0], numpy)\n"
    )
    finished = limited(f"-v {kilobytes}", f"python:{tmp_path}/hog.py:f")
    assert (finished.returncode, "Traceback" in finished.stderr) == (2, False)


def test_a_proof_that_outgrows_its_buffer_is_the_same(monkeypatch):
    def certificate():
        return shatterproof.solve("threshold:n=6", proof_limit=10**7).certificate

    expected = certificate()
    monkeypatch.setattr(play, "FIRST_CAPACITY", 8)
    assert certificate() == expected


def test_a_worker_that_joins_with_other_code_stops_the_search(monkeypatch):
    monkeypatch.setattr(workers, "release", lambda: "another")
    with ThreadPoolExecutor(1) as executor, pytest.warns(UserWarning, match="this copy"):
        result = shatterproof.solve("threshold:n=7", executor=executor)
    assert (result.exact, "lower" in result.certified) == (False, True)


def test_sigterm_saves_the_bounds(tmp_path):
    command = [*SOLVE, "threshold:n=11", "--json", "--jobs", "1", "-o", tmp_path / "c.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"<= C <=" in process.stderr.readline()
        process.send_signal(signal.SIGTERM)
        out, _ = process.communicate()
    assert process.returncode == 143
    assert shatterproof.verify(tmp_path / "c.json").lower == json.loads(out)["lower"] >= 15
