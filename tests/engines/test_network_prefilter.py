"""The prefilter and its trail against the exact recursion without them, position by position."""

import itertools
import random

import pytest

from positions import outcome, random_positions
from shatterproof import Network, get_class
from shatterproof.engines.evolution.search.arena import Arena
from shatterproof_model.problem import Problem


def on_subsets(n, rule, extra=(0,)):
    subsets = list(itertools.product((0, 1), repeat=n))
    return Network(
        [(0, 1)] * n,
        lambda i: itertools.product(subsets, extra),
        lambda i, p, x: rule(sum(map(min, p[0], x)), sum(p[0]), p[1]),
    )


def sparse(n, rules):
    rng = random.Random(n)
    reads = [rng.sample(range(n), 3) for _ in range(n)]
    return Network(
        [(0, 1)] * n,
        lambda i: rng.sample(range(256), rules),
        lambda i, table, x: table >> sum(x[j] << k for k, j in enumerate(reads[i])) & 1,
        reads.__getitem__,
    )


def streams(problem, rounds):
    if problem.cls.interchangeable_nodes:
        return [stream for stream, _ in random_positions(problem, rounds, 25 if rounds else 6)]
    return [[x] for x in random.Random(0).sample(list(problem.cls.states()), 25)]


CLASSES = {
    "at least": (lambda: on_subsets(5, lambda on, _, t: on >= t, range(6)), 1),
    "and, or": (lambda: on_subsets(6, lambda on, size, t: on > (size - 1) * t, (0, 1)), 2),
    "majority": (lambda: on_subsets(7, lambda on, size, _: 2 * on > size), 5),
    "exactly one": (lambda: on_subsets(5, lambda on, *_: on == 1), 0),
    "signed": (lambda: get_class("threshold:n=4,weights=signed"), 1),
    "ten nodes": (lambda: get_class("threshold:n=10,degree=1"), 3),
    "sparse": (lambda: sparse(5, 9), 0),
    "two vectors": (lambda: sparse(10, 3), 0),
}


@pytest.mark.parametrize("horizon", [None, 7])
@pytest.mark.parametrize("name", CLASSES)
def test_the_prefilter_changes_neither_wins_nor_advice(name, horizon):
    make, rounds = CLASSES[name]
    problem = Problem(make(), horizon=horizon)
    filtered, exact, advised = Arena(problem), Arena(problem), 0
    assert filtered.layout.firing_by_state is not None
    exact.layout.firing_by_state = None
    for stream in streams(problem, rounds):
        for need in itertools.count(1):
            expected, found = outcome(exact, stream, need), outcome(filtered, stream, need)
            assert found[::2] == expected[::2], stream
            assert found == outcome(filtered, stream, need)
            advised += not expected.won and bool(expected.proof)
            if not expected.proof:
                break
    assert advised or horizon


def test_disjunctions_get_the_prefilter_however_they_are_written():
    for rule, filtered in [(lambda on, *_: on > 0, True), (lambda on, size, _: on == size, False)]:
        assert Arena(Problem(on_subsets(4, rule))).layout.is_disjunctive == filtered
