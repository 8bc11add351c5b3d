"""The two forms of the integer test, against the formula as it is written."""

import math

import pytest

import shatterproof
from shatterproof.engines.evolution.lemmas import cycles_bound
from shatterproof_verify.cycles import excludes

BOUNDS = {32: 548, 64: 1721, 128: 5721, 256: 20109, 1024: 280968, 4096: 4285710}


def fails(n, d):
    return 2**d > 3 * math.factorial(n) * sum(
        (n - c + 1) ** c * 2 ** ((c + 1) * max(n - c - 1, 0)) * math.comb(d, j)
        for c in range(n + 1)
        for j in range(c + 1)
    )


def verdict(cls, upper, **claim):
    plain = {"class": cls, "measure": "evolution", "horizon": None, "start": None, "lower": None}
    proofs = {"upper": {"kind": "lemma", "name": "cycles"}}
    claim = plain | {"upper": upper} | claim
    return shatterproof.verify({"format": 1, "claim": claim, "proofs": proofs})


@pytest.mark.parametrize("n", [*range(1, 13), 25, 40, 61])
def test_both_agree_with_the_formula(n):
    bound = cycles_bound(n)
    for d in {*range(0, 3 * n * n + 9, 1 + n * n // 20), bound, bound + 1}:
        assert excludes(n, d) == fails(n, d)
    assert not fails(n, bound)
    assert fails(n, bound + 1) or bound == n * n


@pytest.mark.parametrize(("n", "bound"), BOUNDS.items())
def test_the_published_bounds_are_the_best_that_it_gives(n, bound):
    cls = {"family": "threshold", "n": n}
    assert cycles_bound(n) == bound
    assert [bool(verdict(cls, upper)) for upper in (0, bound - 1, bound, 10**400)] == [0, 0, 1, 1]


def test_it_is_for_no_other_class_or_game():
    wiring = {"family": "wiring", "nodes": ["a", "b"], "edges": [["a", "b", "2"]]}
    assert verdict(wiring, 1000)
    wiring["edges"].append(["b", "b", "-1"])
    signed = {"family": "threshold", "n": 2, "weights": "signed"}
    for cls in (wiring, signed, {"family": "gf", "n": 2}, {"family": "boolean", "n": 2}):
        assert not verdict(cls, 1000)
    assert "does not apply" in verdict(signed, 1000).reason
    assert "proof kind" in verdict({"family": "threshold", "n": 2}, 1000, loss="hamming").reason


def test_a_hunt_certifies_it():
    result = shatterproof.hunt("threshold:n=64", budget=0)
    assert (result.lower, result.upper, result.certified) == (725, 1721, ["lower", "upper"])
