"""The checker refuses forged proofs of the other measures."""

import copy
import functools
import random
from fractions import Fraction

import pytest

import shatterproof
from shatterproof import InputError, verify

CASES = {
    "littlestone": ("threshold:n=2", {}),
    "ds": ("threshold:n=2", {}),
    "randomized": ("threshold:n=2", {"horizon": 2}),
    "markov-regret": ("threshold:n=2", {"horizon": 3}),
    "flow-regret": ("threshold:n=2", {"horizon": 3}),
    "evolution-dimension": ("signs:set=0+3+9,window=10", {"gamma": "1/2"}),
}


@functools.cache
def _honest(measure):
    name, options = CASES[measure]
    return shatterproof.solve(name, measure=measure, **options).certificate


def honest(measure):
    return copy.deepcopy(_honest(measure))


def overclaimed(measure, side):
    """A certificate of one side, which claims a little more than is true."""
    certificate = honest(measure)
    claim, value = certificate["claim"], certificate["claim"][side]
    sign = 1 if side == "lower" else -1
    forged = value + sign if type(value) is int else str(Fraction(value) + Fraction(sign, 10**9))
    claim |= {"lower": None, "upper": None, side: forged}
    certificate["proofs"] = {side: certificate["proofs"][side]}
    return certificate


@pytest.mark.parametrize("side", ["lower", "upper"])
@pytest.mark.parametrize("measure", CASES)
def test_no_mutation_of_a_proof_supports_a_false_bound(measure, side):
    assert verify(honest(measure))
    assert not verify(overclaimed(measure, side))
    junk = [None, True, -1, 0, 1, 2, 1.0, 10**30, "1", "1/2", "-1", "x", [], [[]], {}, [0, 1]]
    draw = random.Random(0)
    for _ in range(150):
        certificate = overclaimed(measure, side)
        holder, key = certificate["proofs"], side
        while holder[key] and type(holder[key]) in (list, dict) and draw.random() < 0.9:
            holder = holder[key]
            key = draw.choice(list(holder) if type(holder) is dict else range(len(holder)))
        holder[key] = copy.deepcopy(draw.choice(junk))
        try:
            assert not verify(certificate)
        except InputError as error:
            print(error)  # past a limit of size, which is a refusal too
