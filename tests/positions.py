"""Positions in the middle of a game, and the compiled search's verdict on them."""

import itertools
import random

import pytest

from shatterproof.engines.evolution.search import threshold_prefilter
from shatterproof.engines.evolution.search.arena import NO_LIMIT
from shatterproof.engines.evolution.search.interpreted import Recursion
from shatterproof.engines.evolution.search.outcomes import Subgame
from shatterproof.runtime.workers import new_flag


def random_positions(problem, rounds, count):
    """Streams of a network that avoid repeats, with their nodes sorted as the search has them."""
    cls, rng = problem.cls, random.Random(f"{problem.cls.name} {problem.horizon}")
    while count:
        space, stream = cls.spaces.everything, [tuple(rng.choices((0, 1), (3, 2), k=cls.n))]
        for _ in range(rounds):
            options = [o for o in cls.spaces.successors(space, stream[-1]) if o[0] not in stream]
            if options:
                weights = [cls.spaces.count(part) ** 0.25 for _, part in options]
                [(y, space)] = rng.choices(options, weights)
                stream.append(y)
        if len(stream) > rounds:
            count -= 1
            stream = list(zip(*sorted(zip(*stream, strict=True), reverse=True), strict=True))
            space = cls.spaces.everything
            for x, y in itertools.pairwise(stream):
                space = cls.spaces.narrow(space, x, y)
            yield stream, space


def outcome(arena, stream, need):
    first, *answers = map(arena.problem.cls.index, stream)
    return arena.search(Subgame(first, first, tuple(answers), need), NO_LIMIT, new_flag())


@pytest.fixture(params=["as tuned", "always"])
def sieving(request, monkeypatch):
    """The rules hold in every round and for every need, and errors show more often there."""
    tuned = threshold_prefilter.new_threshold_prefilter
    if request.param == "always":
        monkeypatch.setattr(
            threshold_prefilter,
            "new_threshold_prefilter",
            lambda n: tuned(n)._replace(first_round=0, merging_need=0),
        )


def value_of(spaces, space, state, rounds):
    """C(V, x, T) by the recursion in Python."""
    game = Recursion(spaces)
    return next(k for k in itertools.count() if not game.win(space, state, rounds, k + 1))
