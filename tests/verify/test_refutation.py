import copy
import itertools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shatterproof
from shatterproof import TooLarge
from shatterproof.engines.evolution.solvers.cadical import refutation_steps
from shatterproof_verify.lrat import check_refutation
from shatterproof_verify.rejection import Rejected
from solver_cases import satisfiable

SQUARE = [[1, 2], [1, -2], [-1, 2], [-1, -2]]


def accepts(clauses, steps):
    try:
        check_refutation(clauses, steps, lambda: None)
    except Rejected:
        return False
    return True


@pytest.fixture(scope="module")
def genuine():
    result = shatterproof.solve("threshold:n=4", horizon=6, engine="sat")
    assert result.backing("upper") == "verified by refutation"
    return result.certificate


@pytest.fixture
def certificate(genuine):
    return copy.deepcopy(genuine)


def reason(certificate):
    verdict = shatterproof.verify(certificate, "upper")
    assert not verdict
    return verdict.reason


def test_a_small_proof_and_its_corruptions():
    assert accepts(SQUARE, ["5 1 0 1 2 0", "6 0 5 3 4 0"])
    for steps in (
        [],
        ["5 1 0 1 2 0"],
        ["5 0 1 2 0"],
        ["5 0 5 0"],
        ["5 0 0"],
        ["5 0 0 0"],
        ["5 1 0 1 -2 0", "6 0 5 3 4 0"],
        ["5 1 0 1 2 0", "7 0 5 3 4 0"],
        ["5 1 0 1 2 0", "6 0 5 3 4"],
        ["5 1 0 1 2 0", "6 0 5 3 0"],
        ["5 1 0 1 2 0", "6 d 1 0"],
        [[5, 0, 1, 0]],
    ):
        assert not accepts(SQUARE, steps), steps


def test_no_short_proof_refutes_a_satisfiable_formula():
    def hints(last):
        rows = (itertools.product(range(1, last + 1), repeat=length) for length in (1, 2, 3))
        return [" ".join(map(str, row)) for row in itertools.chain(*rows)]

    for lemma, first, second in itertools.product(["1", "-1", "-2", "1 -1"], hints(3), hints(4)):
        assert not accepts(SQUARE[:3], [f"4 {lemma} 0 {first} 0", f"5 0 {second} 0"])


@given(st.randoms(use_true_random=True), st.integers(2, 14))
def test_cadicals_proofs_are_accepted(random, variables):
    clauses = []
    while satisfiable(clauses):
        chosen = random.sample(range(1, variables + 1), min(variables, random.choice([1, 3, 3, 3])))
        clauses.append([v * random.choice((1, -1)) for v in chosen])
    padded = [*clauses, [1, 2]]  # CaDiCaL may find the contradiction while it is still reading
    assert accepts(padded, refutation_steps(padded, 10**6))


def test_an_empty_clause_is_its_own_refutation():
    assert accepts([[1], []], refutation_steps([[1], []], 0))


def test_a_truncated_proof_is_rejected(certificate):
    steps = certificate["proofs"]["upper"]["steps"]
    del steps[-1]
    assert "before the empty clause" in reason(certificate)
    steps[-1] = steps[-1][:-2]
    assert "must read" in reason(certificate)


def test_a_wrong_hint_is_rejected(certificate):
    steps = certificate["proofs"]["upper"]["steps"]
    middle = len(steps) // 2
    clause, hints = steps[middle].split(" 0 ")
    steps[middle] = f"{clause} 0 {hints.rsplit(' ', 2)[0]} 1 0"
    assert reason(certificate).startswith(f"hint: in step {clause.split()[0]},")


@pytest.mark.parametrize(
    "change",
    [
        {"upper": 4, "lower": 4},
        {"horizon": 7},
        {"horizon": None},
        {"start": [1, 0, 0, 0]},
        {"class": {"family": "threshold", "n": 5}},
        {"class": {"family": "threshold", "n": 4, "weights": "signed"}},
        {"class": {"family": "gf", "n": 4}},
        {"class": {"family": "intmat", "n": 4}},
        {"class": {"family": "intmat", "n": 4}, "horizon": None},
        {"measure": "randomized"},
    ],
)
def test_a_proof_of_another_formula_is_rejected(certificate, change):
    certificate["claim"] |= change
    assert reason(certificate)


def test_forks_below_the_bound_are_rejected(certificate):
    """With the same slack the formula is the same, so only the forks' depth tells them apart."""
    certificate["claim"] |= {"lower": 4, "upper": 4, "horizon": 5}
    assert reason(certificate).startswith("forks:")


@pytest.mark.parametrize(
    "change",
    [
        {"encoding": "forks-3"},
        {"forks": ["", ""]},
        {"forks": ["0"]},
        {"forks": ["", "2"]},
        {"forks": [[]]},
        {"forks": []},
        {"forks": ""},
        {"steps": "1 0 1 0"},
        {"steps": [None]},
        {"steps": ["9" * 5000 + " 0 1 0"]},
        {"clauses": [[]]},
    ],
)
def test_a_malformed_proof_is_rejected(certificate, change):
    certificate["proofs"]["upper"] |= change
    assert reason(certificate)


@pytest.mark.parametrize("n", [40, 4000])
def test_an_enormous_formula_is_refused(certificate, n):
    certificate["claim"] |= {"class": {"family": "threshold", "n": n}, "horizon": None}
    with pytest.raises(TooLarge, match="limit"):
        shatterproof.verify(certificate, "upper")


def test_the_same_command_gives_the_same_proof(genuine):
    again = shatterproof.solve("threshold:n=4", horizon=6, engine="sat")
    assert json.dumps(again.certificate) == json.dumps(genuine)
