"""The compiled search against plain enumeration, position by position."""

import functools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shatterproof
from enumeration import evolution_complexity, tables, wirings
from positions import outcome, random_positions, sieving, value_of  # noqa: F401
from shatterproof.engines.evolution import search
from shatterproof.engines.evolution.midgame import Midgame, MidgameSearch
from shatterproof.engines.evolution.search import splitting
from shatterproof.engines.evolution.search.arena import Arena
from shatterproof.inputs.names import get_problems


@pytest.fixture(scope="module", autouse=True)
def _always_compiled():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "TINY_NETWORK_CELLS", 0)
        patch.setattr(search, "TINY_TABLE_CELLS", 0)
        yield


def plain_value(problem):
    """The value after a stream, with no symmetry and no pruning: only a repeat ends a stream."""
    spaces = problem.cls.spaces

    @functools.cache
    def value(space, x, seen, rounds):
        if x in seen or rounds == 0:
            return 0
        later = None if rounds is None else rounds - 1
        values = [value(part, y, seen | {x}, later) for y, part in spaces.successors(space, x)]
        return max(values) + (values.count(max(values)) > 1)

    def after(stream, space):
        rounds = None if problem.horizon is None else problem.horizon - len(stream) + 1
        return value(space, stream[-1], frozenset(stream[:-1]), rounds)

    return after


def wins(arena, stream, need):
    return outcome(arena, stream, need).won


@pytest.mark.usefixtures("sieving")
@pytest.mark.parametrize(
    ("name", "horizon", "rounds", "count"),
    [
        ("threshold:n=5", None, 2, 150),
        ("threshold:n=5", 5, 1, 30),
        ("threshold:n=6", None, 2, 25),
        ("threshold:n=6", None, 3, 150),
        ("threshold:n=7", None, 4, 100),
        ("threshold:n=7", 8, 3, 15),
        ("threshold:n=9", None, 6, 40),
        ("threshold:n=6,degree=2", None, 2, 60),
        ("threshold:n=4,weights=signed", None, 2, 30),
        ("threshold:n=5,weights=signed", None, 6, 20),
    ],
)
def test_every_rule_keeps_the_value_of_each_position(name, horizon, rounds, count):
    [problem] = get_problems(name, horizon=horizon)
    arena, value = Arena(problem), plain_value(problem)
    seen = set()
    for stream, space in random_positions(problem, rounds, count):
        exact = value(stream, space)
        seen.add(exact)
        assert wins(arena, stream, exact), stream
        assert not wins(arena, stream, exact + 1), stream
    assert len(seen) > 1


def assert_solved(cls, horizon=None, start=None):
    result = shatterproof.solve(cls, horizon=horizon, start=start, engine="search")
    assert result.value == evolution_complexity(cls, horizon, start)
    assert result.certified == ["lower", "upper"]


@given(tables(6, 40) | wirings(), st.none() | st.integers(0, 5), st.data())
@settings(max_examples=150)
def test_small_classes_agree_with_enumeration(cls, horizon, data):
    assert_solved(cls, horizon, data.draw(st.none() | st.sampled_from(list(cls.states()))))


@given(tables(6, 40) | wirings(), st.none() | st.integers(0, 5), st.integers(1, 4))
def test_cutting_at_any_level_agrees_with_enumeration(cls, horizon, levels):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitting, "BUDGETS", (0,) * levels + (1 << 40,))
        patch.setattr(
            "shatterproof.engines.evolution.search.start_bounds.TOTAL_POSITIONS", -(levels % 2)
        )
        assert_solved(cls, horizon)


@pytest.mark.parametrize("levels", [1, 2, 3, 4])
@pytest.mark.parametrize(("name", "value"), [("n=5", 6), ("n=3,weights=signed", 4)])
def test_cutting_keeps_the_proofs_of_symmetric_classes(monkeypatch, name, value, levels):
    monkeypatch.setattr(splitting, "BUDGETS", (0,) * levels + (1 << 40,))
    result = shatterproof.solve(f"threshold:{name}", engine="search")
    assert (result.value, result.certified) == (value, ["lower", "upper"])


@pytest.mark.parametrize(
    "name",
    ["threshold:n=3", "threshold:n=3,degree=1", "threshold:n=3,symmetric=true", "automaton:n=4"],
)
def test_every_start_agrees_with_enumeration(name):
    cls = shatterproof.get_class(name)
    for start in cls.states():
        assert_solved(cls, start=start)


def test_a_game_in_progress_may_begin_at_a_start_that_symmetry_leaves_out():
    [problem] = get_problems("automaton:n=6")
    game, spaces = MidgameSearch(problem, lambda: None), problem.cls.spaces
    assert len(game.arena.starts) < problem.cls.state_count
    for x in problem.cls.states():
        exact = value_of(spaces, spaces.everything, x, None)
        assert game.value(Midgame(spaces.everything, x, None), (x,)) == exact


def test_a_long_chain_of_small_forks_is_searched_once():
    """Each of 400 rounds peels off one function; the 2^5 that branch fully come last."""
    length, depth = 400, 5
    rest = [f"t{node}" for node in range(1, 2 << depth)]
    states = [f"s{i}" for i in range(length)] + rest + ["end"]
    onward = states[1 : length + 1]
    rows = [[*onward[:i], *["end"] * (len(states) - i)] for i in range(length)]
    for leaf in range(1 << depth, 2 << depth):
        path = {f"t{leaf >> up + 1}": f"t{leaf >> up}" for up in range(depth)}
        rows.append(onward + [path.get(state, "end") for state in rest] + ["end"])
    names = [str(i) for i in range(len(rows))]
    cls = {"family": "table", "states": states, "names": names, "rows": rows}
    result = shatterproof.solve(cls, start="s0")
    assert result.value == depth
    assert result.positions < 10 * length * depth
