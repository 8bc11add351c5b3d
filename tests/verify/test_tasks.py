"""Threads and checkpoints change how long a check takes, and never its outcome."""

import json
import threading
from pathlib import Path

import pytest

import shatterproof
from shatterproof_model.resources import Stop
from shatterproof_verify.checker import Watch, check
from shatterproof_verify.files import read_json
from shatterproof_verify.flat import Effort, Machine
from shatterproof_verify.rejection import Rejected
from shatterproof_verify.shell.tasks import finish_all

ROOT = Path(__file__).parents[2]
SIX = ROOT / "certificates/threshold-n6.json.gz"


@pytest.fixture(autouse=True)
def _small_checks_have_tasks(monkeypatch):
    monkeypatch.setattr("shatterproof_verify.proofs.learner.GLANCE", 4)
    monkeypatch.setattr("shatterproof_verify.proofs.learner.OPENINGS", 64)


def finish(tasks, do, threads=1, checkpoint=None, about="this"):
    machine, effort = Machine(), Effort(checkpoint=checkpoint)
    machine.threads = threads
    finish_all(tasks, lambda poll: do, machine, lambda: None, effort, about)
    return effort


def test_every_task_is_done_once_and_on_several_threads():
    done, together = [], threading.Barrier(3)

    def do(task):
        if task < 3:
            together.wait(60)
        done.append(task)

    assert finish(list(range(200)), do, 3).share == 1
    assert sorted(done) == list(range(200))


def test_the_first_error_in_order_wins_even_if_it_comes_late():
    second_failed = threading.Event()

    def do(task):
        second_failed.wait(60) if task == "first" else second_failed.set()
        raise Rejected("rule", task)

    with pytest.raises(Rejected, match="first"):
        finish(["first", "second"], do, 2)


@pytest.mark.parametrize("ending", [Stop(), KeyboardInterrupt(), Rejected("rule", "broken")])
def test_a_checkpoint_skips_just_the_finished_tasks_of_the_same_check(tmp_path, ending):
    file, tasks = tmp_path / "checkpoint", list(range(10))

    def fail_at_six(task):
        if task == 6:
            raise ending

    with pytest.raises(type(ending)):
        finish(tasks, fail_at_six, 1, file)
    other, rest = [], []
    assert not finish(tasks, other.append, 1, file, about="another").was_resumed
    assert finish(tasks, rest.append, 1, file).was_resumed
    assert (other, rest) == (tasks, [6, 7, 8, 9])


def test_a_check_resumes_and_its_checkpoint_serves_no_forgery(tmp_path):
    file, certificate = tmp_path / "checkpoint", read_json(SIX)
    watch = Watch(compile=True, checkpoint=file)

    def stop_halfway():
        if watch.effort.share > 0.5:
            raise Stop

    watch.poll = stop_halfway
    assert "% done, about" in check(certificate, "upper", watch).reason
    verdict = shatterproof.verify(certificate, compile=True, checkpoint=file)
    assert str(verdict).endswith("compiled by numba; resumed from a checkpoint)")
    certificate["proofs"]["upper"]["advice"] = []
    assert "mistake bound" in shatterproof.verify(certificate, compile=True, checkpoint=file).reason


@pytest.mark.parametrize("text", ["", "notes", "[]", '{"checked": 3}', '{"checked": {"a": -1}}'])
def test_another_file_is_neither_taken_for_a_checkpoint_nor_overwritten(cli, text):
    Path("mine").write_text(text)
    finished = cli("verify", SIX, "--checkpoint", "mine")
    assert (finished.code, "is not a checkpoint" in finished.err) == (2, True)
    assert Path("mine").read_text() == text


def test_the_options_on_the_command_line(cli):
    file, options = ROOT / "certificates/threshold-n5.json.gz", ["--checkpoint", "c", "--json"]
    [first], [second] = (cli("verify", file, "--no-compile", *options).json for _ in range(2))
    assert json.loads(Path("c").read_text())["checked"]
    assert (second.pop("resumed"), "compiled" in first) == (True, False)
    assert first == second
    assert "jobs must be" in cli("verify", "any.json", "--jobs", 0).err
