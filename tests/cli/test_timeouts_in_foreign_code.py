"""The timeout holds in a user's code. That code never returns, so no test races the clock."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import shatterproof

USER_CODE = """
import signal, time, shatterproof

def ring_now():
    signal.raise_signal(signal.SIGALRM)  # as if the time were up

def family(hang):
    step = lambda m: lambda p, x: hang() if m > 3 else p
    return shatterproof.family(lambda m=3: shatterproof.Functions(range(m), range(m), step(m)))

def catch_everything():
    try:
        ring_now()
    except BaseException:
        time.sleep(3600)

later, deaf = family(ring_now), family(catch_everything)
asleep = family(lambda: time.sleep(3600))
compiled = family(lambda: sum(range(10**15)))  # one call, which hears no signal

class Hang:
    def __init__(self, problem): pass
    def predict(self, state): ring_now()
    def update(self, state, next_state): pass

class Unborn(Hang):
    def __init__(self, problem): ring_now()
"""
LATER, LONG = "python:own.py:later", ["--timeout", 10**6]


@pytest.fixture(autouse=True)
def _user_code(cli):
    Path("own.py").write_text(USER_CODE)


@pytest.mark.parametrize(
    "command",
    [
        ["solve", f"{LATER},m=4"],
        ["solve", "python:own.py:deaf,m=4"],
        ["hunt", f"{LATER},m=4"],
        ["check", "C[m=m+1] >= C", LATER],
        ["check", "C[m=m+1] >= C", LATER, "--where", "m > 0"],
        ["verify", "c.json", "--class", f"{LATER},m=4"],
        ["simulate", "threshold:n=2", "--worst-case", "--learner", "own.py:Hang"],
        ["simulate", "threshold:n=2", "--worst-case", "--learner", "own.py:Unborn"],
    ],
    ids=" ".join,
)
def test_every_command_is_stopped(cli, command):
    cli("solve", LATER, "-o", "c.json")
    finished = cli(*command, *LONG)
    assert (finished.code, "the time ran out" in finished.out + finished.err) == (3, True)


def test_an_audit_is_stopped():
    with pytest.raises(TimeoutError, match="being read"):
        shatterproof.audit(shatterproof.Statement("A", "C[m=m+1] >= C", [LATER]), timeout=10**6)


def test_the_alarm_is_set():
    with pytest.raises(TimeoutError, match="being read"):
        shatterproof.verify("c.json", cls="python:own.py:asleep,m=4", timeout=0)


def test_a_range_keeps_the_rows_that_it_reached(cli):
    finished = cli("solve", f"{LATER},m=2..5", "--json", *LONG)
    assert (finished.code, [row["upper"] for row in finished.json]) == (3, [1, 1])
    assert f"left out from {LATER},m=4 on" in finished.err
    with pytest.warns(UserWarning, match="left out"):
        assert len(shatterproof.solve(["gf:n=2", f"{LATER},m=3..4"], timeout=10**6)) == 2


def test_a_claim_is_tested_on_the_cases_reached_but_cannot_hold(cli):
    assert cli("check", "C <= 0", f"{LATER},m=2..5", *LONG).code == 1
    finished = cli("check", "C <= 9", f"{LATER},m=2..5", *LONG)
    assert (finished.code, "left out" in finished.out) == (3, True)


def test_a_condition_keeps_a_bracket_within_its_family():
    assert shatterproof.check("C[n=n-1] <= C", "gf:n=1..3", where="n > 1")


def test_a_call_that_hears_no_signal_ends_the_command():
    command = ["solve", "python:own.py:compiled,m=4", "--timeout", "0"]
    ran = subprocess.run([sys.executable, "-m", "shatterproof", *command], capture_output=True)
    assert (ran.returncode, ran.stderr) == (3, b"the time ran out while the class was being read\n")


def test_the_rows_so_far_outlive_such_a_call():
    program = """
import time
from shatterproof.runtime.foreign import *
own_the_process()
with printing_if_stuck(lambda: "[1]"), foreign_code(time.monotonic()):
    sum(range(10**15))
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (ran.returncode, json.loads(ran.stdout)) == (3, [1])


def test_a_survey_that_never_polls_is_stopped(cli, monkeypatch):
    def endless(*arguments):
        while True:
            pass

    monkeypatch.setattr("shatterproof.claims.all_classes.survey.Survey._list", endless)
    assert cli("check", "C <= L", "all:states=8,size=62", "--timeout", 0.01).code == 3


def test_a_hunt_takes_jobs(cli):
    assert cli("hunt", "threshold:n=3", "--budget", 0, "--jobs", 1).code == 0
    assert cli("hunt", "threshold:n=3", "--budget", 0, "--jobs", 0).code == 2
