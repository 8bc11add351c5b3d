"""Linear classes over the field of a prime power. The arithmetic is held to that of galois."""

import itertools
import random

import pytest

import shatterproof
from enumeration import evolution_complexity
from shatterproof import InputError, get_class
from shatterproof.play.learners.span import Span
from shatterproof_model.classes.fields import field
from shatterproof_model.problem import Problem


@pytest.mark.parametrize("q", [4, 8, 9, 27, 49, 64, 81, 256, 2**32])
def test_the_arithmetic_is_that_of_galois(q):
    galois, ring, rng = pytest.importorskip("galois"), field(q), random.Random(q)
    [p], [k] = galois.factors(q)
    base = galois.GF(p, compile="python-calculate")

    def spelled(number):
        return galois.Poly([number // p**i % p for i in range(k, -1, -1)], base)

    least = next(f for f in map(spelled, itertools.count(q)) if f.is_irreducible())
    assert (least.degree, list(least.coeffs[::-1])) == (k, list(ring.polynomial))
    for _ in range(20):
        a, b, c, d = (rng.randrange(1, q) for _ in range(4))
        w, x, y, z = map(spelled, (a, b, c, d))
        assert spelled(ring.dot((a, -c), (b, d))) == (w * x - y * z) % least
        assert ring.times(ring.over(a, b), b) == a


def test_only_prime_powers_are_fields():
    def accepted(q):
        try:
            return bool(get_class(f"gf:n=1,q={q}"))
        except InputError:
            return False

    powers = [2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 17, 19, 23, 25, 27, 29, 31, 32]
    assert list(filter(accepted, range(37))) == powers


@pytest.mark.parametrize("name", ["gf:n=2,q=4", "gf:n=2,q=4,rank=1", "gf:n=1,q=9"])
def test_every_start_agrees_with_enumeration(name):
    cls = get_class(name)
    assert shatterproof.size(cls) == len(cls.members())
    for start in cls.states():
        result = shatterproof.solve(cls, start=start)
        assert result.value == evolution_complexity(cls, 3, start)
        assert result.certified == ["lower", "upper"]


@pytest.mark.parametrize("engine", ["sat", "search"])
def test_the_other_engines(engine):
    result = shatterproof.solve("gf:n=2,q=4,rank=1", horizon=3, start=[2, 3], engine=engine)
    assert (result.value, result.certified) == (2, ["lower", "upper"])


@pytest.mark.parametrize("q", [8, 9])
def test_span_predicts_every_dependent_state(q):
    cls, rng = get_class(f"gf:n=4,q={q}"), random.Random(q)
    w, *states = [[tuple(rng.choices(range(q), k=4)) for _ in range(4)]] + [
        tuple(rng.choices(range(q), k=4)) for _ in range(30)
    ]
    learner = Span(Problem(cls))
    for t, x in enumerate(states):
        if cls.linear.rank_of(states[:t]) == 4:
            assert learner.predict(x) == cls.apply(w, x)
        learner.update(x, cls.apply(w, x))
    assert len(learner.echelon) == 4


def test_a_chain_is_played_streamed_and_drawn(cli):
    assert cli("solve", "gf:n=4,q=9,rank=3", "--start", "0,5,7,3", "-o", "c.json").code == 0
    assert cli("streams", "c.json", "--count", 16, "-o", "s.jsonl").code == 0
    assert cli("verify", "s.jsonl").code == 0
    assert cli("simulate", "c.json", "--learner", "span").code == 0
    assert cli("draw", "c.json", "-o", "c.svg").code == 0
