"""A certificate is never replaced by a weaker one of the same problem."""

import json
import shutil
from pathlib import Path

import pytest

import shatterproof
from shatterproof.planner import saving
from shatterproof.runtime.run import Stop

CERTIFICATES = Path(__file__).parents[2] / "certificates"


def claimed(path):
    verdict = shatterproof.verify(path)
    return verdict.lower, verdict.upper


def weak_run(path, name="threshold:n=5", **options):
    """The constructions alone, which leave a gap."""
    return shatterproof.hunt(name, budget=0, output=path, **options)


@pytest.fixture
def exact(tmp_path):
    return shutil.copy(CERTIFICATES / "threshold-n5.json.gz", tmp_path / "c.json.gz")


def test_the_better_proofs_survive(exact):
    with pytest.warns(UserWarning, match="keeps its better .* 6, which is verified"):
        assert not weak_run(exact).exact
    assert claimed(exact) == (6, 6)


def test_each_side_is_kept_apart(tmp_path):
    raw = shatterproof.solve("threshold:n=4").certificate
    raw["claim"]["lower"], raw["proofs"]["lower"] = 0, {"kind": "zero"}
    (path := tmp_path / "c.json").write_text(json.dumps(raw))
    with pytest.warns(UserWarning, match="better upper bound"):
        found = weak_run(path, "threshold:n=4")
    assert claimed(path) == (found.lower, 5) > (0, 5)


def test_a_proof_with_no_time_to_check_is_kept_and_marked(exact, monkeypatch):
    def stopped(*arguments):
        raise Stop

    monkeypatch.setattr(saving, "check_side", stopped)
    with pytest.warns(UserWarning, match="not checked in this run"):
        assert weak_run(exact).upper > 6
    assert claimed(exact) == (6, 6)


@pytest.mark.parametrize("forged", [{"lower": 7, "upper": 7}, {"lower": 999, "upper": 999}])
def test_a_false_bound_is_dropped(tmp_path, forged):
    raw = shatterproof.solve("threshold:n=4").certificate
    raw["claim"] |= forged
    (path := tmp_path / "c.json").write_text(json.dumps(raw))
    with pytest.warns(UserWarning, match="which is dropped"):
        shatterproof.solve("threshold:n=4", output=path)
    assert claimed(path) == (5, 5)


@pytest.mark.parametrize("other", [{"name": "threshold:n=4"}, {"horizon": 2}])
def test_another_problem_lends_no_proof(exact, other):
    result = weak_run(exact, **other)
    assert claimed(exact) == (result.lower, result.upper)


def test_check_keeps_them_too(cli):
    cli("solve", "threshold:n=4..4", "-o", "out")
    with pytest.warns(UserWarning, match="keeps its better"):
        assert cli("check", "C >= 1", "threshold:n=4", "-o", "out").code == 0
    assert claimed("out/threshold-n4.json") == (5, 5)
