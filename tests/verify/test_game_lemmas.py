"""The lemmas on symmetric networks, in-degree 1, and the linear maps under other rules."""

import itertools

import pytest

import shatterproof
from game_definitions import trajectory_value
from shatterproof.engines.evolution import lemmas
from shatterproof.explaining.proofs import told
from shatterproof_model.problem import Problem
from shatterproof_verify.proofs.lemma import LEMMAS, upper
from shatterproof_verify.rejection import Rejected

SMALL = [
    *(f"gf:n=1,q={q}" for q in (2, 3, 4)),
    *(f"gf:n=2,q={q},rank={rank}" for q in (2, 3) for rank in (0, 1, 2)),
    *("gf:n=3,rank=1", "gf:n=1,order=3", "gf:n=1,order=2,q=3", "threshold:n=1,order=3,degree=1"),
    *(f"threshold:n=3,degree=1,weights={weights}" for weights in ("binary", "signed")),
    *(f"threshold:n={n},symmetric=true" for n in (1, 2, 3)),
    *(
        pytest.param(name, marks=pytest.mark.slow)
        for name in ("gf:n=3,rank=2", "gf:n=3", "threshold:n=4,symmetric=true")
    ),
]
CHANGES = [
    *({}, {"loss": "hamming"}, {"observe": [0]}, {"errors": 1}, {"errors": 2}, {"resets": 1}),
    *({"errors": 1, "loss": "hamming"}, {"errors": 1, "resets": 1}, {"observe": [0], "resets": 1}),
]
GAMES = {
    "span-hamming": {"loss": "hamming"},
    "recurrence": {"observe": [1]},
    "span-vote": {"errors": 1},
}
GF = {"family": "gf", "n": 9}
SYMMETRIC = {"family": "threshold", "n": 60, "symmetric": True}
PUBLISHED = [
    ("symmetric", SYMMETRIC, {}, 120),
    ("span", {"family": "threshold", "n": 60, "degree": 1, "weights": "signed"}, {}, 60),
    ("span-hamming", GF, GAMES["span-hamming"], 73),
    ("span-hamming", GF | {"q": 4}, GAMES["span-hamming"], 81),
    ("recurrence", GF, GAMES["recurrence"], 16),
    ("recurrence", GF | {"q": 3}, GAMES["recurrence"], 17),
    ("span-vote", GF, GAMES["span-vote"], 13),
]


def gives(name, problem, bound):
    try:
        upper(problem, bound, {"kind": "lemma", "name": name}, lambda: None)
    except Rejected:
        return False
    return True


def verdict(name, cls, bound, **claim):
    plain = {"class": cls, "measure": "evolution", "horizon": None, "start": None, "lower": None}
    proofs = {"upper": {"kind": "lemma", "name": name}}
    return shatterproof.verify(
        {"format": 1, "claim": plain | {"upper": bound} | claim, "proofs": proofs}
    )


@pytest.mark.parametrize(("name", "cls", "game", "bound"), PUBLISHED)
def test_each_gives_its_bound_and_no_less(name, cls, game, bound):
    accepted = verdict(name, cls, bound, **game)
    assert accepted
    assert not verdict(name, cls, bound - 1, **game)
    assert dict(lemmas.ceilings(accepted.problem))[name] == bound
    [words] = told(accepted.problem, "upper", bound, {"kind": "lemma", "name": name})
    assert words.startswith(f"The {name} lemma gives {bound}. ")


@pytest.mark.parametrize(("name", "cls", "game", "bound"), PUBLISHED)
@pytest.mark.parametrize(
    "change",
    [
        {"errors": 2},
        {"resets": 1},
        {"observe": [0, 1]},
        {"measure": "littlestone"},
        {"measure": "ds"},
        {"measure": "flow-dimension", "horizon": 99},
    ],
)
def test_none_serves_another_game(name, cls, game, bound, change):
    assert not verdict(name, cls, 1000, **game | change)


@pytest.mark.parametrize(
    ("name", "cls"),
    [
        ("symmetric", SYMMETRIC | {"weights": "signed"}),
        ("symmetric", SYMMETRIC | {"symmetric": False}),
        ("span", {"family": "threshold", "n": 9, "degree": 2}),
        *((name, cls) for name in GAMES for cls in (SYMMETRIC, GF | {"order": 2})),
    ],
)
def test_none_serves_another_class(name, cls):
    assert "does not apply" in verdict(name, cls, 1000, **GAMES.get(name, {})).reason


@pytest.mark.parametrize("name", SMALL)
def test_no_lemma_gives_less_than_plain_enumeration(name):
    cls, tried = shatterproof.get_class(name), 0
    states = list(cls.states())
    starts, horizons = [None, states[0], states[1], states[-1]], [None, 2]
    for game, start, horizon in itertools.product(CHANGES, starts, horizons):
        claim = {"class": cls.description, "measure": "evolution", "horizon": horizon}
        problem = Problem.from_json(claim | {"start": start} | game)
        if applying := [lemma for lemma in LEMMAS if gives(lemma, problem, 99)]:
            value = trajectory_value(cls, horizon or 7, start=start, **game)
            assert not any(gives(lemma, problem, value - 1) for lemma in applying), problem
            tried += len(applying)
    assert tried >= 8


def test_check_decides_by_them_where_no_search_can():
    verdict = shatterproof.check("C[errors=1] <= n + 1 + log2(n + 1)", "gf:n=30")
    assert (verdict.verdict, verdict.certified) == ("holds", True)


def test_a_hunt_certifies_them():
    result = shatterproof.hunt("threshold:n=60,symmetric=true", budget=0)
    assert (result.upper, result.certified) == (120, ["lower", "upper"])
    result = shatterproof.hunt("gf:n=8", errors=1, budget=0)
    assert (result.upper, result.certified) == (12, ["lower", "upper"])
