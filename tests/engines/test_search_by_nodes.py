"""The search by nodes with more than two values, against plain enumeration."""

import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shatterproof
from enumeration import evolution_complexity
from positions import outcome, value_of
from shatterproof import Network
from shatterproof.engines.evolution import search
from shatterproof.engines.evolution.search import splitting
from shatterproof.engines.evolution.search.arena import Arena
from shatterproof.engines.evolution.search.layouts import NodeLayout, TableLayout
from shatterproof.engines.evolution.search.play import swapped
from shatterproof_model.problem import Problem


@pytest.fixture(scope="module", autouse=True)
def _always_compiled():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "TINY_TABLE_CELLS", 0)
        patch.setattr(search, "MAX_STAND_IN_STATES", 0)
        yield


def drawn(seed, values, rules):
    """Random rules, each on some of the nodes."""
    rng, nodes = random.Random(seed), range(len(values))
    reads = [rng.sample(nodes, rng.randint(1, len(values))) for _ in nodes]

    def tables(i):
        patterns = list(itertools.product(*(range(values[j]) for j in reads[i])))
        return [{p: rng.randrange(values[i]) for p in patterns} for _ in range(rules[i])]

    return Network(
        list(map(range, values)),
        tables,
        lambda i, table, x: table[tuple(x[j] for j in reads[i])],
        reads.__getitem__,
    )


def alike(n, level):
    """Interchangeable nodes. Each takes a level from the sum of its chosen inputs."""
    return Network(
        [range(3)] * n,
        lambda i: itertools.product((0, 1), repeat=n),
        lambda i, chosen, x: level[sum(itertools.compress(x, chosen))],
    )


def assert_solved(cls, horizon, start):
    assert isinstance(Arena(Problem(cls)).layout, NodeLayout)
    result = shatterproof.solve(cls, horizon=horizon, start=start, engine="search")
    assert result.value == evolution_complexity(cls, horizon, start)
    assert result.certified == ["lower", "upper"]


@given(st.integers(0, 1000), st.booleans(), st.integers(0, 3), st.data())
@settings(max_examples=60)
def test_small_networks_agree_with_enumeration_however_they_are_cut(seed, symmetric, levels, data):
    rng = random.Random(seed)
    if symmetric:
        cls = alike(rng.choice((2, 3)), rng.choices(range(3), k=7))
    else:
        values = rng.choice([(3, 3), (2, 4), (3, 1, 2), (2, 3, 2)])
        cls = drawn(seed, values, [rng.randint(1, 5) for _ in values])
    start = data.draw(st.none() | st.sampled_from(list(cls.states())))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitting, "BUDGETS", (0,) * levels + (1 << 40,))
        assert_solved(cls, data.draw(st.none() | st.integers(1, 5)), start)


@pytest.mark.parametrize(
    "make", [lambda: alike(4, (0, 1, 2, 2, 2, 2, 2, 2, 2)), lambda: drawn(3, (3, 3), (150, 4))]
)
def test_twins_and_long_bit_sets_keep_the_value_of_each_position(make):
    cls, rng, seen = make(), random.Random(0), set()
    arena = Arena(Problem(cls))
    for _ in range(25):
        x = tuple(rng.choices(range(3), k=cls.n))
        y, space = rng.choice(list(cls.spaces.successors(cls.spaces.everything, x)))
        if x != y:
            seen.add(exact := value_of(cls.spaces, space, y, None))
            assert outcome(arena, [x, y], exact).won
            assert not outcome(arena, [x, y], exact + 1).won
    assert len(seen) > 1


def test_a_network_with_too_many_functions_to_list_is_certified():
    cls = alike(5, (0, 1, *[2] * 9))
    assert cls.size_bound * cls.state_count > search.MAX_TABLE_CELLS
    result = shatterproof.solve(cls)
    assert (result.value, result.certified) == (6, ["lower", "upper"])


def test_a_swap_moves_just_two_digits():
    cls = alike(4, [0] * 9)
    for x, i in itertools.product(cls.states(), range(3)):
        y = (*x[:i], x[i + 1], x[i], *x[i + 2 :])
        assert swapped(cls.index(x), 3**i + 3 ** (i + 1), 3) == cls.index(y)


def test_nodes_with_very_many_values_are_left_to_the_table(monkeypatch):
    monkeypatch.setattr(search, "MAX_GIVING_WORDS", 1)
    cls = alike(3, (0, 1, *[2] * 5))
    assert isinstance(Arena(Problem(cls)).layout, TableLayout)
    assert shatterproof.solve(cls, engine="search").value == evolution_complexity(cls, None, None)
