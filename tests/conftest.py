import itertools
import json
import math
import signal
import time
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from shatterproof.cli import run

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

# A shell makes a background job ignore Ctrl-C, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _no_stand_in():
    """Otherwise a test of the compiled search would test another, until the kernels are cached."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("shatterproof.engines.evolution.search.MAX_STAND_IN_STATES", 0)
        yield


@pytest.fixture
def counted_time(monkeypatch):
    """A millisecond passes whenever the clock is read, and no alarm rings.

    So a timeout is a budget of polls, which is the same on any machine.
    """
    readings = itertools.count()
    monkeypatch.setattr(time, "monotonic", lambda: next(readings) / 1000)
    monkeypatch.setattr("shatterproof_model.resources.LONGEST_ALARM", -math.inf)


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command line in this process, inside an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        code = run([str(argument) for argument in arguments])
        return Finished(code, *capsys.readouterr())

    return call
