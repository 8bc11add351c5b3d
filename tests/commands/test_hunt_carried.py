"""The paths of threshold networks, and the plain game's adversaries in harder games."""

import pytest

import shatterproof
from shatterproof.engines.hunting.paths import path_proof
from shatterproof_model.families import load_class
from shatterproof_model.problem import Problem
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rejection import Rejected


@pytest.mark.parametrize(
    ("keys", "options", "forks"),
    [
        ("n=26,degree=1", {}, 26),
        ("n=26,symmetric=true", {}, 25),
        ("n=12,symmetric=true,degree=2", {}, 11),
        ("n=12,degree=1", {"horizon": 9}, 9),
        ("n=8,degree=1", {"start": (1, 0, 1, 1, 1, 1, 1, 1)}, 7),
        ("n=8,symmetric=true", {"start": (0, 1, 0, 0, 0, 1, 0, 0)}, 6),
    ],
)
def test_hunt_certifies_the_paths(keys, options, forks):
    result = shatterproof.hunt(f"threshold:{keys}", budget=0, **options)
    assert result.lower == forks
    assert "lower" in result.certified


@pytest.mark.parametrize(("stage", "forks"), [(1, 1), (4, 7), (8, 8), (9, 9)])
def test_each_stage_but_the_last_loses_one_fork(stage, forks):
    problem = Problem(load_class({"family": "threshold", "n": 9, "degree": 1}))
    proof = path_proof((1,) * 9, None, range(9), stage)
    assert check_side(problem, "lower", forks, proof, lambda: None) == "rule-template"


def test_a_plain_adversary_bounds_l_and_is_played(tmp_path):
    file = tmp_path / "l.json"
    assert shatterproof.hunt("threshold:n=16", measure="L", budget=0, output=file).lower == 30
    assert shatterproof.verify(file).lower == 30
    assert "30" in str(shatterproof.explain(file))
    assert "<svg" in shatterproof.draw(file).html()


def test_a_plain_proof_serves_only_games_that_are_as_hard():
    cls = load_class({"family": "threshold", "n": 3, "degree": 1})
    proof = path_proof((1, 1, 1), None, range(3), 3)
    check_side(Problem(cls, "littlestone"), "lower", 3, proof, lambda: None)
    assert shatterproof.solve("threshold:n=3,degree=1", measure="L").value >= 3
    others = [Problem(cls, name) for name in ("self-directed", "randomized-littlestone", "ds")]
    for problem in [*others, Problem(cls, "littlestone", 2)]:
        with pytest.raises(Rejected):
            check_side(problem, "lower", 3, proof, lambda: None)
    with pytest.raises(Rejected):
        check_side(Problem(cls, "littlestone"), "lower", 4, proof, lambda: None)


def test_check_takes_over_the_chain():
    assert shatterproof.check("C[errors=1] >= n", "gf:n=30").verdict == "holds"
