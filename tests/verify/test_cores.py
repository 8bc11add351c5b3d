"""A learner proof gets the same verdict on any number of cores."""

import copy
import os
import random
import signal
import time
from pathlib import Path

import pytest

import shatterproof
from shatterproof_verify import cores
from shatterproof_verify.files import read_json
from shatterproof_verify.proofs import learner
from shatterproof_verify.rejection import Rejected

ROOT = Path(__file__).parents[2]
RELEASED = [f"tests/data/format-1/{name}.json.gz" for name in ("python", "table", "wiring")]


@pytest.fixture(autouse=True)
def _tiny_tasks(monkeypatch):
    monkeypatch.setattr(cores, "ALONE_SECONDS", 0)
    monkeypatch.setattr(learner, "TASK_SECONDS", 0.001)
    monkeypatch.setattr(learner, "STARTS_PER_TASK", 3)


def forgeries(genuine, rng):
    """The genuine proof; then with a smaller bound, without some advice, or a smaller ceiling."""
    yield genuine
    for kind in ("bound", "advice", "ceilings", "ceilings"):
        forged = copy.deepcopy(genuine)
        del forged["proofs"]["lower"]
        forged["claim"]["lower"], proof = None, forged["proofs"]["upper"]
        if kind == "bound":
            forged["claim"]["upper"] -= 1
        elif kind == "advice":
            del proof["advice"][len(proof["advice"]) // 2 :]
        elif positive := [pair for pair in proof["ceilings"] if pair[1]]:
            rng.choice(positive)[1] -= 1
        yield forged


@pytest.mark.parametrize("name", ["certificates/threshold-n5.json.gz", *RELEASED])
def test_the_verdict_does_not_depend_on_the_jobs(name, monkeypatch):
    verdicts = []
    for certificate in forgeries(read_json(ROOT / name), random.Random(0)):
        with monkeypatch.context() as patch:
            patch.setattr(learner, "TASK_SECONDS", 1e9)
            verdicts.append(shatterproof.verify(certificate, jobs=1))
        for jobs in (1, 3):
            assert str(shatterproof.verify(certificate, jobs=jobs)) == str(verdicts[-1])
    assert [bool(verdict) for verdict in verdicts[:2]] == [True, False]


def test_a_ceiling_cannot_lean_on_itself_or_on_a_later_one():
    claim = {"class": {"family": "threshold", "n": 1}, "measure": "evolution", "upper": 0}
    claim |= {"horizon": None, "start": None, "lower": None}
    proof = {"kind": "learner", "ceilings": [[[1], 0], [[1], 0]], "advice": []}
    forged = {"format": 1, "claim": claim, "proofs": {"upper": proof}}
    assert "mistake bound" in shatterproof.verify(forged, jobs=2).reason


def test_every_task_is_done_once_and_in_other_processes(tmp_path):
    def step(path, poll):
        with open(tmp_path / "log", "a") as log:
            log.write(f"{path} {os.getpid()}\n")
        return [path + turn for turn in "01"] if len(path) < 6 else []

    cores.finish_all(step, "ab", 3, lambda: None)
    paths, pids = zip(*map(str.split, (tmp_path / "log").read_text().splitlines()), strict=True)
    assert len(paths) == len(set(paths)) == 2 * (2**6 - 1)
    assert len(set(pids) - {str(os.getpid())}) > 1
    for pid in set(pids):
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


def test_the_first_error_in_order_wins_even_if_it_comes_late():
    def step(task, poll):
        time.sleep(0.1 * (task == "first"))
        raise Rejected("rule", task)

    with pytest.raises(Rejected, match="first"):
        cores.finish_all(step, ["first", "second"], 2, lambda: None)


def test_the_task_of_a_worker_that_dies_is_not_lost():
    def step(task, poll, parent=os.getpid()):  # noqa: B008
        if os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)
        raise Rejected("rule", "found")

    with pytest.raises(Rejected, match="found"):
        cores.finish_all(step, [0], 2, lambda: None)


def test_jobs_on_the_command_line(cli):
    assert (
        cli("verify", ROOT / "tests/data/faults/endless.json", "--jobs", 2, "--timeout", 0.5).code
        == 3
    )
    assert "jobs must be" in cli("verify", "any.json", "--jobs", 0).err
