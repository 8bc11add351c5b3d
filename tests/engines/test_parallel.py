"""Cores, clusters, checkpoints and stopping."""

import collections
import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import shatterproof
from shatterproof.engines.evolution.search import splitting

CLASS = "threshold:n=7"


@pytest.fixture(autouse=True)
def _many_subgames(monkeypatch):
    monkeypatch.setattr(splitting, "BUDGETS", (0, 0, 1 << 32))


def certificate(name=CLASS, **options):
    """With its learner, which is not simulated here: that takes seconds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("shatterproof.planner.certifying.check_side", lambda *arguments: None)
        result = shatterproof.solve(name, engine="search", proof_limit=10**9, **options)
    assert result.certificate["proofs"]["upper"]["kind"] == "learner"
    return result.certificate, result.positions


def test_the_certificate_does_not_depend_on_the_workers():
    expected, _ = certificate(jobs=1)
    assert expected["claim"]["upper"] == 9
    assert certificate(jobs=5)[0] == expected
    with ThreadPoolExecutor(3) as executor:
        assert certificate(executor=executor)[0] == expected


def test_workers_elsewhere_reach_the_same_ceilings():
    nodes = list("abcdefg")
    edges = [
        [nodes[i], nodes[(i + d) % 7], w] for i in range(7) for d, w in enumerate(["-1", "1", "1"])
    ]
    wiring = {"family": "wiring", "nodes": nodes, "edges": edges}
    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(2) as executor:
        patch.setattr("shatterproof.engines.evolution.search.start_bounds.TOTAL_POSITIONS", 0)
        assert certificate(wiring, executor=executor)[0] == certificate(wiring)[0]


def test_a_cluster_survives_the_death_of_a_worker():
    from distributed import Client, LocalCluster

    expected, _ = certificate()
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        with Client(cluster) as client:
            victim = min(client.run(os.getpid).values())
        killed = []

        def kill_once(bounds):
            if bounds.lower == 9 and not killed:
                killed.append(threading.Timer(0.1, os.kill, [victim, signal.SIGKILL]))
                killed[0].start()

        found, _ = certificate(scheduler=cluster.scheduler_address, progress=kill_once)
        assert not killed[0].is_alive()
    assert found == expected


def depths(checkpoint):
    """How many subgames of the last budget were settled, by their number of answers."""
    records = [json.loads(line[9:]) for line in checkpoint.read_bytes().splitlines()[1:]]
    settled = [r for r in records if r[4] == splitting.BUDGETS[-1] and r[5] is not None]
    return collections.Counter(len(record[2]) for record in settled)


@pytest.mark.slow
def test_a_cluster_cuts_deeper_only_the_subgames_that_need_it(tmp_path, monkeypatch):
    """As at n = 12, a few subgames of two answers overrun the last budget."""
    from distributed import LocalCluster

    expected, _ = certificate("threshold:n=5")
    monkeypatch.setattr(splitting, "BUDGETS", (0, 0, 0, 300))
    path = tmp_path / "deep.checkpoint"
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        address = cluster.scheduler_address
        assert certificate("threshold:n=5", scheduler=address, checkpoint=path)[0] == expected
    assert 0 < depths(path)[3] < depths(path)[2]
    assert certificate("threshold:n=5", checkpoint=path)[0] == expected


def test_a_checkpoint_that_cut_every_subgame_deeper_loses_no_work(tmp_path, monkeypatch):
    """Release 0.1.0 wrote such files."""
    path, last = tmp_path / "deep.checkpoint", 1 << 32
    monkeypatch.setattr(splitting, "BUDGETS", (0, 0, 0, last))
    expected, work = certificate(checkpoint=path, jobs=1)
    monkeypatch.setattr(splitting, "BUDGETS", (0, 0, last))
    found, more_work = certificate(checkpoint=path, jobs=1)
    assert (found, more_work < work / 10) == (expected, True)


def test_a_failing_executor_keeps_the_bounds():
    executor = ThreadPoolExecutor(1)
    executor.shutdown()
    with pytest.warns(UserWarning, match="executor failed"):
        result = shatterproof.solve(CLASS, executor=executor)
    assert not result.exact
    assert result.lower >= 6
    assert "lower" in result.certified


@pytest.mark.parametrize("kept", [0, 0.0001, 0.5, 1])
def test_a_checkpoint_cut_anywhere_resumes_to_the_same_certificate(tmp_path, kept):
    path = tmp_path / "search.checkpoint"
    expected, work = certificate(checkpoint=path, jobs=1)
    data = path.read_bytes()
    path.write_bytes(data[: int(kept * len(data))])
    found, more_work = certificate(checkpoint=path, jobs=1)
    assert found == expected
    assert kept < 1 or more_work < work / 10
    assert certificate(checkpoint=path, jobs=1)[1] < work / 10


def test_a_checkpoint_of_format_1_still_resumes(tmp_path, monkeypatch):
    monkeypatch.undo()
    path = tmp_path / "old"
    with open(os.path.join(os.path.dirname(__file__), "../data/format-1.checkpoint"), "rb") as old:
        path.write_bytes(old.read())
    result = shatterproof.solve("threshold:n=4", engine="search", checkpoint=path)
    assert (result.value, result.certified, result.positions) == (5, ["lower", "upper"], 0)


def test_a_foreign_or_damaged_checkpoint_is_refused_and_kept(cli, tmp_path):
    assert cli("solve", "threshold:n=4", "--checkpoint", "c").code == 0
    path = tmp_path / "c"
    saved = path.read_bytes()
    for other in (["threshold:n=5"], ["threshold:n=4", "--horizon", "6"]):
        refused = cli("solve", *other, "--checkpoint", "c")
        assert (refused.code, "not a checkpoint of this problem" in refused.err) == (2, True)
    assert cli("solve", "threshold:n=4", "--checkpoint", "c", "-o", "c").code == 2
    assert cli("solve", "gf:n=2", "--horizon", 2, "--engine", "sat", "--checkpoint", "d").code == 2
    assert path.read_bytes() == saved
    path.write_bytes(saved.replace(b"false", b"true"))
    assert "damaged" in cli("solve", "threshold:n=4", "--checkpoint", "c").err


@pytest.mark.parametrize(("how", "code"), [("timeout", 3), ("interrupt", 130)])
def test_a_stopped_search_prints_and_saves_its_bounds(tmp_path, how, code):
    path = tmp_path / "bounds.json"
    command = [
        sys.executable,
        "-m",
        "shatterproof",
        "solve",
        "threshold:n=11",
        "--json",
        "-o",
        path,
    ]
    command += ["--timeout", "3" if how == "timeout" else "100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"<= C <=" in process.stderr.readline()
        if how == "interrupt":
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    result, verdict = json.loads(out), shatterproof.verify(path)
    assert (process.returncode, result["exact"], b"Traceback" in err) == (code, False, False)
    assert verdict.lower == result["lower"] >= 15
