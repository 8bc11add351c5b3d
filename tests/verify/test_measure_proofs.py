"""The checker refuses forged proofs of the other measures."""

import copy
import functools
import random
from fractions import Fraction

import pytest

import shatterproof
from shatterproof import InputError, verify

SKEWED = {
    "family": "table",
    "states": [str(x) for x in range(7)],
    "names": [str(f) for f in range(11)],
    # At point 0, seven singletons (dimension 1) outnumber a square (dimension 2).
    "rows": [["a", *("01"[x == f] for x in range(6))] for f in range(7)]
    + [["b", *bits, "1", "1", "1", "1"] for bits in ("00", "01", "10", "11")],
}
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


def rejection(certificate):
    verdict = verify(certificate)
    assert not verdict
    return verdict.reason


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


def test_a_littlestone_tree_must_branch_and_be_shattered():
    certificate = honest("littlestone")
    nodes = certificate["proofs"]["lower"]["nodes"]
    nodes[1] = nodes[0]
    assert rejection(certificate).startswith("shattering")
    nodes[0] = [nodes[0][0], nodes[0][1], nodes[0][1]]
    assert rejection(certificate).startswith("branching")


def test_advice_is_what_lets_a_learner_beat_halving():
    certificate = shatterproof.solve(SKEWED, measure="littlestone").certificate
    assert verify(certificate).upper == 2
    certificate["proofs"]["upper"]["advice"] = []
    assert rejection(certificate).startswith("mistake bound")


def test_a_pseudo_cube_needs_distinct_points_and_every_neighbour():
    certificate = honest("ds")
    points = certificate["proofs"]["lower"]["points"]
    points[1] = points[0]
    assert rejection(certificate).startswith("pseudo-cube")
    certificate = honest("ds")
    functions = certificate["proofs"]["lower"]["functions"]
    functions[:] = [functions[0]] * len(functions)
    assert rejection(certificate).startswith("pseudo-cube")


def strategy(side, bound, nodes, start=(1, 0), **claim):
    certificate = honest("randomized")
    certificate["claim"] |= {"lower": None, "upper": None, side: bound, **claim}
    starts = [[list(start), len(nodes) - 1]]
    certificate["proofs"] = {side: {"kind": "strategy", "starts": starts, "nodes": nodes}}
    return certificate


def test_forged_strategies():
    coin = [[[0, 0], "1/2", None], [[1, 1], "1/2", None]]
    assert verify(strategy("lower", "1/2", [coin]))
    assert rejection(strategy("lower", "1/2", [coin], start=(0, 0))).startswith("best reply")
    assert rejection(strategy("lower", "1/2", [coin], horizon=0)).startswith("best reply")
    assert rejection(strategy("lower", "1/2", [coin[:1]])).startswith("distribution")
    assert "repeats" in rejection(strategy("lower", "1/2", [coin[:1] * 2]))
    negative = [[[0, 0], "-1", None], [[1, 1], "2", None]]
    assert rejection(strategy("upper", "2", [negative])).startswith("distribution")
    loop = [[[0, 0], "1/2", 0], [[1, 1], "1/2", 0]]
    assert "link" in rejection(strategy("lower", "1/2", [loop]))

    elsewhere = strategy("lower", "1/2", [coin])
    elsewhere["claim"]["start"] = [1, 1]
    assert rejection(elsewhere).startswith("start")
    unrealizable = strategy("lower", "1/2", [coin])
    unrealizable["claim"]["class"] |= {"degree": 1, "symmetric": True}
    assert rejection(unrealizable).startswith("realizable")


def test_a_learner_must_cover_every_start():
    certificate = honest("markov-regret")
    del certificate["proofs"]["upper"]["starts"][0]
    assert rejection(certificate).startswith("best reply")


def test_a_scale_proof_must_cover_every_greater_depth():
    certificate = honest("evolution-dimension")
    steps = certificate["proofs"]["upper"]["steps"]
    assert [step["horizon"] for step in steps] == [None, 6]
    del steps[0]
    assert rejection(certificate).startswith("scale")
