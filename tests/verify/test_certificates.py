"""The published certificates prove what their list says."""

import runpy
from pathlib import Path

import pytest

import shatterproof
from shatterproof_model.problem import statement
from shatterproof_verify.proofs import proof_kinds

FOLDER = Path(__file__).parents[2] / "certificates"
CLAIMS = {name: claim for name, claim, _ in runpy.run_path(FOLDER / "remake.py")["listed"]()}
RELEASED = Path(__file__).parents[1] / "data" / "format-1"
RELEASED_GAMES = RELEASED.with_name("format-1-games")
SLOW = (*(f"threshold-n{n}.json.gz" for n in (9, 10)), "threshold-n12-tree.json.gz")
AFFORDABLE = [name for name in CLAIMS if name != "threshold-n11.json.gz"]  # over an hour


def test_every_file_is_listed():
    assert {path.name for path in FOLDER.glob("*.json*")} == CLAIMS.keys()


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in AFFORDABLE],
)
def test_the_whole_claim_is_verified(name):
    verdict = shatterproof.verify(FOLDER / name)
    assert verdict, verdict.reason
    assert statement(verdict.problem, verdict.lower, verdict.upper) == CLAIMS[name]


@pytest.mark.parametrize(
    ("n", "lower"), [(9, 12), (10, 14), pytest.param(11, 15, marks=pytest.mark.slow)]
)
def test_the_lower_side_beside_a_long_learner(n, lower):
    assert shatterproof.verify(FOLDER / f"threshold-n{n}.json.gz", only="lower").lower == lower


def test_released_files_of_every_kind_of_proof_still_verify():
    """These are never remade: a later release must open them as they are."""
    verdicts = [shatterproof.verify(path) for path in RELEASED.iterdir()]
    assert all(verdicts), [verdict.reason for verdict in verdicts]
    kinds = {kind for verdict in verdicts for kind in verdict.proofs.values()}
    assert {kind.split()[0] for kind in kinds} == set(proof_kinds())
    assert "refutation on the engines' clauses forks-1" in kinds


@pytest.mark.parametrize("path", sorted(RELEASED_GAMES.iterdir()), ids=lambda path: path.name)
def test_released_certificates_and_streams_of_every_game_still_verify(path):
    verdict = shatterproof.verify(path)
    assert verdict, verdict.reason
    assert verdict.lower == verdict.upper or verdict.upper is None
