"""The lemmas on symmetric networks, in-degree 1, and the linear maps under other rules."""

import pytest

import shatterproof
from shatterproof.engines.evolution import lemmas
from shatterproof.explaining.proofs import told

SMALL = ["gf:n=1", "gf:n=2", "gf:n=1,q=3", "gf:n=2,q=3", "gf:n=3,rank=1", "gf:n=2,rank=0"]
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


def verdict(name, cls, upper, **claim):
    plain = {"class": cls, "measure": "evolution", "horizon": None, "start": None, "lower": None}
    proofs = {"upper": {"kind": "lemma", "name": name}}
    return shatterproof.verify(
        {"format": 1, "claim": plain | {"upper": upper} | claim, "proofs": proofs}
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


@pytest.mark.parametrize("cls", SMALL)
@pytest.mark.parametrize("game", [{"loss": "hamming"}, {"observe": [0]}, {"errors": 1}])
def test_no_search_beats_a_lemma_on_linear_maps(cls, game):
    result = shatterproof.solve(cls, engine="minimax", **game)
    [(name, bound)] = lemmas.ceilings(result.problem)
    assert verdict(name, result.problem.cls.description, bound, **game)
    assert not verdict(name, result.problem.cls.description, result.value - 1, **game)


@pytest.mark.parametrize("n", [1, 2, 3])
def test_the_plain_lemmas_against_a_search(n):
    copying = shatterproof.solve(f"threshold:n={n},degree=1,weights=signed", engine="minimax")
    mutual = shatterproof.solve(f"threshold:n={n},symmetric=true", engine="minimax")
    assert copying.value == n
    assert n - 1 <= mutual.value <= 2 * n


def test_a_hunt_certifies_them():
    result = shatterproof.hunt("threshold:n=60,symmetric=true", budget=0)
    assert (result.upper, result.certified) == (120, ["lower", "upper"])
    result = shatterproof.hunt("gf:n=8", errors=1, budget=0)
    assert (result.upper, result.certified) == (12, ["lower", "upper"])
