"""The prefilter against plain enumeration of its learner's mistakes, position by position."""

import functools
import itertools
import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from positions import outcome, random_positions, sieving  # noqa: F401
from shatterproof.engines.evolution.search import batch, lanes, threshold_prefilter
from shatterproof.engines.evolution.search.arena import Arena
from shatterproof.inputs.names import get_problems


def worst_case(problem):
    """The most mistakes of the learner that predicts the greatest successor. Only a repeat ends a
    stream."""
    spaces = problem.cls.spaces

    @functools.cache
    def mistakes(space, x, seen, rounds):
        if x in seen or rounds == 0:
            return 0
        later = None if rounds is None else rounds - 1
        answers = dict(spaces.successors(space, x))
        favourite = max(answers)
        return max(
            (y != favourite) + mistakes(part, y, seen | {x}, later) for y, part in answers.items()
        )

    def after(stream, space):
        rounds = None if problem.horizon is None else problem.horizon - len(stream) + 1
        return mistakes(space, stream[-1], frozenset(stream[:-1]), rounds)

    return after


def favourite_suffices(arena, stream, need):
    """The search wins or leaves advice exactly if the favourite can make `need` mistakes."""
    won, _, proof = outcome(arena, stream, need)
    return not won and not proof


@pytest.mark.usefixtures("sieving")
@pytest.mark.parametrize(
    ("n", "horizon", "rounds", "count"),
    [(5, None, 2, 150), (6, None, 3, 200), (6, 7, 2, 20), (7, None, 3, 40), (8, None, 4, 40)],
)
def test_the_search_knows_the_favourites_worst_case(n, horizon, rounds, count):
    [problem] = get_problems(f"threshold:n={n}", horizon=horizon)
    arena, worst, seen = Arena(problem), worst_case(problem), set()
    for stream, space in random_positions(problem, rounds, count):
        seen.add(most := worst(stream, space))
        assert not favourite_suffices(arena, stream, most), stream
        assert favourite_suffices(arena, stream, most + 1), stream
    assert max(seen) >= 3


@numba.njit
def examined(positions, t, bounds):
    lanes.store(bounds, 0, batch.examine(positions, t))


@pytest.mark.parametrize(
    ("n", "rounds", "count"), [(4, 2, 64), (5, 3, 320), (6, 4, 640), (7, 5, 320), (9, 7, 128)]
)
def test_the_bounds_of_rules_12_and_13_hold_and_are_often_met(n, rounds, count):
    [problem] = get_problems(f"threshold:n={n}")
    cls, worst, met = problem.cls, worst_case(problem), 0
    positions, bounds = batch.new_batch(n, rounds), lanes.aligned(lanes.WIDTH)
    fields = positions.fields.reshape(-1, lanes.WIDTH)
    for number, (stream, space) in enumerate(random_positions(problem, rounds, count)):
        lane, states = number % lanes.WIDTH, [cls.index(x) for x in stream]
        allowed = [(1 << n) - 1] * n
        for (x, y), i in itertools.product(itertools.pairwise(states), range(n)):
            allowed[i] &= -1 if y >> i & 1 else ~x
        fields[batch.ALLOWED :, lane] = allowed + states
        fields[batch.LIVE, lane] = np.bitwise_or.reduce(allowed)
        examined(positions, rounds, bounds)
        answers = [cls.index(y) for y, _ in cls.spaces.successors(space, stream[-1])]
        assert fields[batch.SURE, lane] == min(answers), stream
        assert fields[batch.OPEN, lane] == max(answers) - min(answers), stream
        most = worst(stream, space)
        assert bounds[lane] >= most, stream
        met += bounds[lane] == most > 0
    assert met > count / 20


def unfiltered(problem):
    arena = Arena(problem)
    arena.layout.is_disjunctive = False
    return arena


@pytest.mark.usefixtures("sieving")
@pytest.mark.parametrize(
    ("n", "rounds", "count"),
    [(6, 2, 500), (7, 1, 20), (7, 2, 200), (8, 2, 30), (9, 3, 100), (11, 5, 30)],
)
def test_the_prefilter_changes_neither_wins_nor_advice(n, rounds, count):
    """Deeper than enumeration reaches, so that sinks are merged: against the exact recursion.

    There is advice wherever the prefilter's learner fails, so one wrong verdict shows.
    """
    [problem] = get_problems(f"threshold:n={n}")
    filtered, exact = Arena(problem), unfiltered(problem)
    for stream, _ in random_positions(problem, rounds, count):
        for need in itertools.count(3):
            expected = outcome(exact, stream, need)
            assert outcome(filtered, stream, need)[::2] == expected[::2], stream
            if not expected.proof:
                break


def test_a_sink_can_still_cost_a_mistake():
    [problem] = get_problems("threshold:n=5")
    stream = [(1, 1, 0, 0, 0), (1, 0, 1, 0, 0), (0, 1, 0, 1, 0)]
    assert [outcome(Arena(problem), stream, need).won for need in (3, 4)] == [True, False]


@pytest.mark.usefixtures("sieving")
@pytest.mark.parametrize(
    ("n", "states", "most"),
    [(7, (3, 13, 53, 82), 4), (8, (7, 27, 233, 102), 3), (8, (31, 103, 225, 136), 4)],
)
def test_an_open_sink_is_charged_though_the_live_nodes_are_as_predicted(n, states, most):
    """Every worst stream from here has a round in which only a sink is not as predicted."""
    [problem] = get_problems(f"threshold:n={n}")
    spaces, stream = problem.cls.spaces, [tuple(x >> i & 1 for i in range(n)) for x in states]
    space = spaces.everything
    for x, y in itertools.pairwise(stream):
        space = spaces.narrow(space, x, y)
    assert worst_case(problem)(stream, space) == most
    assert not favourite_suffices(Arena(problem), stream, most)


def test_a_stream_that_outruns_the_shelves_is_left_to_the_exact_recursion():
    """Tokens go round cycles of 5, 4 and 3 nodes, so no state comes back for 60 rounds. Three
    more nodes have always been on, and may still turn off."""
    [problem] = get_problems("threshold:n=15")
    cycles = [*[(1, 0)] * 3, *((size, place) for size in (5, 4, 3) for place in range(size))]
    cycles.sort(key=lambda node: node[1])  # the start has its ones first
    stream = [tuple(int(t % size == place) for size, place in cycles) for t in range(60)]
    filtered, exact = Arena(problem), unfiltered(problem)
    for rounds in range(threshold_prefilter.SHELVES - 3, threshold_prefilter.SHELVES + 1):
        won, _, proof = outcome(exact, stream[: rounds + 1], 3)
        assert won or proof
        assert outcome(filtered, stream[: rounds + 1], 3)[::2] == (won, proof)


PICKING = """
import numba, numpy as np
from shatterproof.engines.evolution.search import lanes
pick = numba.njit(lambda data, at: lanes.store(at, 0, lanes.pick(data, 3, lanes.load(at, 0))))
rng = np.random.default_rng(0)
for _ in range(100):
    data = rng.integers(1 << 16, size=3 + lanes.WIDTH, dtype="u2")
    at = rng.integers(lanes.WIDTH, size=lanes.WIDTH, dtype="u2")
    expected = data[3 + at]
    pick(data, at)
    assert (at == expected).all()
"""


@pytest.mark.parametrize("lacking", [(), ("avx512",), ("avx", "fma", "f16c", "vaes", "vpclmul")])
def test_every_form_of_pick_that_this_processor_runs(lacking):
    features = numba.core.codegen.get_host_cpu_features().split(",")
    kept = [f"-{name[1:]}" if name[1:].startswith(lacking) else name for name in features]
    environment = os.environ | {"NUMBA_CPU_FEATURES": ",".join(kept)}
    subprocess.run([sys.executable, "-c", PICKING], env=environment, check=True, timeout=120)
