"""Files that would mislead the reader of a verdict, or hold the checker for ever."""

import gzip
import json
import os
import re
import subprocess
import threading
import time
import tracemalloc
from pathlib import Path

import pytest

import shatterproof
from shatterproof_model.resources import Stop, alarm
from shatterproof_verify import files
from shatterproof_verify.lrat import check_refutation
from shatterproof_verify.rejection import Rejected

ROOT = Path(__file__).parents[2]
FAULTS, RELEASED = ROOT / "tests/data/faults", ROOT / "tests/data/format-1"


@pytest.mark.parametrize("step", ["2 0 0 0", "2 0 1 0 0", "2 0 -0 0", "2 0 00 0", "2 0 -2 0"])
def test_a_hint_below_1_proves_nothing(step):
    """Place 0 of the checker's list of clauses is empty, and so always a conflict."""
    with pytest.raises(Rejected):
        check_refutation([[1]], [step], lambda: None)


@pytest.mark.skipif(not os.path.exists("/usr/bin/python3"), reason="no system Python")
def test_the_checker_runs_on_the_systems_python():
    python = ["/usr/bin/python3", "-S"]
    if subprocess.call([*python, "-c", "import tomllib"]):
        pytest.skip("the system's Python is older than 3.11")
    command = [*python, "-m", "shatterproof_verify", RELEASED / "refutation.json.gz"]
    environment = {"PYTHONPATH": f"{ROOT}/verify:{ROOT}/encodings"}
    assert b": verified: C_3 = 2" in subprocess.check_output(command, env=environment)


def test_a_name_cannot_rewrite_the_verdict(cli):
    Path("a\rb.json").write_bytes((FAULTS / "control-characters.json").read_bytes())
    finished = cli("verify", "a\rb.json", "absent\033[2K")
    assert finished.out.startswith(r"a\rb.json: verified: C = 0 for table from a\r\x1b[2Kn4")
    verdict, digest = finished.out[:-1].split("\n")
    assert verdict.isprintable()
    assert re.fullmatch("  digest.* [0-9a-f]+", digest)
    assert finished.err[:-1].isprintable()


def test_a_record_above_the_header_is_rejected(cli):
    finished = cli("verify", FAULTS / "stream-above-header.csv")
    assert (finished.code, "line 1 may be a stream" in finished.out) == (1, True)


@pytest.mark.parametrize("damage", [lambda line: line[1:], lambda line: f"[{line}]", str.upper])
def test_a_damaged_first_line_is_not_skipped(cli, damage):
    shatterproof.write_streams(shatterproof.solve("gf:n=2"), "s.jsonl")
    text = Path("s.jsonl").read_text()
    Path("s.jsonl").write_text(f"{damage(text.splitlines()[1])}\n{text}")
    assert cli("verify", "s.jsonl").code in (1, 2)
    Path("s.jsonl").write_text(f"\n{text}")
    assert cli("verify", "s.jsonl").code == 0


@pytest.mark.parametrize("item", [b"[],", b"{},", b"[0],\n"])
def test_a_gzip_bomb_is_refused_before_it_is_parsed(cli, item):
    Path("bomb.json.gz").write_bytes(gzip.compress(item * (1 << 18)) * 200)
    tracemalloc.start()
    finished = cli("verify", "bomb.json.gz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (finished.code, "unpack it first" in finished.err) == (2, True)
    assert peak < 100 << 20


def test_the_limits_apply_to_each_stream(cli, monkeypatch):
    shatterproof.write_streams(shatterproof.solve("gf:n=8"), "s.jsonl", count=100)
    monkeypatch.setattr(files, "MAX_BYTES", Path("s.jsonl").stat().st_size // 10)
    assert cli("verify", "s.jsonl").code == 0


def test_an_endless_check_shows_progress_and_times_out(cli, monkeypatch):
    monkeypatch.setattr("shatterproof_verify.shell.clock.QUIET_SECONDS", 0.01)
    finished = cli("verify", FAULTS / "endless.json", "--timeout", 0.7, "--json")
    assert (finished.code, "s] " in finished.err) == (3, True)
    assert finished.json[0] | {"verified": False, "timed_out": True} == finished.json[0]


@pytest.mark.usefixtures("counted_time")
def test_a_rejection_is_worse_than_a_timeout(cli):
    paths = FAULTS / "stream-above-header.csv", FAULTS / "endless.json"
    finished = cli("verify", *paths, "--timeout", 1)
    assert (finished.code, "UNDECIDED" in finished.out) == (1, True)


def test_the_library_times_out_in_any_thread():
    raw, found = json.loads((FAULTS / "endless.json").read_text()), []
    thread = threading.Thread(target=lambda: found.append(shatterproof.verify(raw, timeout=0.1)))
    thread.start()
    thread.join()
    assert (bool(found[0]), found[0].timed_out) == (False, True)


def test_the_alarm_stops_code_that_never_polls():
    with pytest.raises(Stop), alarm(time.monotonic() + 0.01):
        time.sleep(60)
    with alarm(time.monotonic() + 1e300):
        pass
