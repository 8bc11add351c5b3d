"""`solve` checks by default, and says what it leaves unchecked and what to type."""

import logging
import re
import shlex

import pytest

import shatterproof
from shatterproof.planner import certifying
from shatterproof_verify.proofs import learner

FOUR = "threshold:n=4"


def pace(monkeypatch, share, polls):
    """The learner's check reads the clock so often, with that share done, and then runs."""
    check = learner.upper

    def slow(problem, bound, proof, poll, effort):
        effort.report(share)
        for _ in range(polls):
            poll()
        effort.begin()
        check(problem, bound, proof, lambda: None, effort)

    monkeypatch.setattr(learner, "upper", slow)


@pytest.fixture
def said(caplog, counted_time, monkeypatch):
    monkeypatch.setattr(certifying, "SAMPLE_SECONDS", 0.4)
    monkeypatch.setattr(certifying, "PATIENCE_SECONDS", 6)
    caplog.set_level(logging.WARNING)
    return caplog


@pytest.mark.parametrize(
    ("share", "polls", "time"), [(0.001, 500, "about 7 minutes"), (0, 5000, "over 6 s")]
)
def test_a_long_check_is_given_up_and_the_advised_option_makes_it(
    said, monkeypatch, share, polls, time
):
    pace(monkeypatch, share, polls)
    result = shatterproof.solve(FOUR, jobs=1)
    assert (result.value, result.certified) == (5, ["lower"])
    [limit] = re.findall(rf"would take {time}; to do so, add --proof-limit (\d+)", said.text)
    assert shatterproof.solve(FOUR, proof_limit=int(limit)).certified == ["lower", "upper"]


def test_a_check_that_will_end_in_time_is_made(said, monkeypatch):
    pace(monkeypatch, 0.5, 1000)
    assert shatterproof.solve(FOUR, jobs=1).certified == ["lower", "upper"]
    assert not said.text


def test_a_proof_that_is_given_up_is_saved_for_the_advised_command(said, monkeypatch, cli):
    with monkeypatch.context() as patch:
        pace(patch, 0.001, 500)
        assert shatterproof.solve(FOUR, output="my four.json").certified == ["lower"]
    command = shlex.split(said.text.partition("run: shatterproof ")[2])
    assert "verified: C = 5" in cli(*command).out


def test_the_timeout_covers_the_check(said, monkeypatch):
    pace(monkeypatch, 0.99, 10**9)
    result = shatterproof.solve("threshold:n=3", timeout=20, jobs=1, engine="search")
    assert (result.value, result.certified, result.seconds < 22) == (3, ["lower"], True)
    assert re.search("would take about .*; to do so, give a longer --timeout", said.text)


@pytest.mark.parametrize("limit", [0, 1])
@pytest.mark.parametrize(
    "options", [{}, {"engine": "sat", "horizon": 4}, {"resets": 1}, {"measure": "littlestone"}]
)
def test_both_proofs_are_saved_whatever_is_checked(tmp_path, limit, options):
    file = tmp_path / "c.json"
    result = shatterproof.solve("threshold:n=3", proof_limit=limit, output=file, **options)
    verdict = shatterproof.verify(file)
    assert verdict.lower == verdict.upper == result.value
    assert limit or "upper" not in result.certified


def test_progress_shows_the_value_while_it_is_checked(monkeypatch):
    from shatterproof.cli import progress

    shown, check = [], learner.upper

    def show(status, detail):
        def upper(*arguments):
            arguments[-1].report(0.25)
            shown.append(status() + detail())
            check(*arguments)

        monkeypatch.setattr(learner, "upper", upper)
        return progress.contextlib.nullcontext()

    monkeypatch.setattr(progress, "showing", show)
    with progress.showing_progress() as callback:
        shatterproof.solve(FOUR, progress=callback)
    assert shown[0].startswith(f"C = 5 for {FOUR}; checking the upper bound: 25% done, about")
