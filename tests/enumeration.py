"""The definitions, by plain enumeration. Everything else is tested against these."""

import functools

from hypothesis import strategies as st

from shatterproof import get_class


def all_functions(cls):
    return list(cls.spaces.members(cls.spaces.everything))


def evolution_complexity(cls, horizon=None, start=None, functions=None):
    """C_T by the recursion over explicit sets of functions."""
    states = list(cls.states())
    maps = [{x: cls.apply(f, x) for x in states} for f in functions or all_functions(cls)]

    @functools.cache
    def value(alive, x, rounds):
        if rounds == 0 or len(alive) == 1:
            return 0
        parts = {}
        for f in alive:
            parts.setdefault(maps[f][x], []).append(f)
        values = [value(tuple(part), y, rounds - 1) for y, part in parts.items()]
        return max(values) + (values.count(max(values)) > 1)

    rounds = len(states) if horizon is None else horizon
    starts = states if start is None else [start]
    return max(value(tuple(range(len(maps))), x, rounds) for x in starts)


def table(rows):
    """The class whose functions map state i to rows[f][i]."""
    return get_class(
        {
            "family": "table",
            "states": [str(x) for x in range(len(rows[0]))],
            "names": [f"f{f}" for f in range(len(rows))],
            "rows": [[str(y) for y in row] for row in rows],
        }
    )


@st.composite
def tables(draw, most_states=5, most_functions=24):
    size = draw(st.integers(1, most_states))
    row = st.lists(st.integers(0, size - 1), min_size=size, max_size=size)
    count = draw(st.integers(1, most_functions))
    return table(draw(st.lists(row, min_size=count, max_size=count)))


@st.composite
def wirings(draw, most_nodes=4, most_edges=9):
    nodes = [f"v{i}" for i in range(draw(st.integers(1, most_nodes)))]
    pairs = draw(st.permutations([(source, target) for source in nodes for target in nodes]))
    weight = st.sampled_from(["1", "1", "-1", "2", "-0.5"])
    edges = [[*pair, draw(weight)] for pair in pairs[: draw(st.integers(1, most_edges))]]
    return get_class({"family": "wiring", "nodes": nodes, "edges": edges})
