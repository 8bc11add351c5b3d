"""The definitions, by plain enumeration. Everything else is tested against these."""

import functools
import itertools

from hypothesis import strategies as st

from shatterproof import get_class


def all_functions(cls):
    return list(cls.spaces.members(cls.spaces.everything))


def evolution_complexity(cls, horizon=None, start=None, functions=None):
    return plain_evolution(maps_of(cls, functions), horizon, start)


def maps_of(cls, functions=None):
    states = list(cls.states())
    return [{x: cls.apply(f, x) for x in states} for f in functions or all_functions(cls)]


def plain_evolution(maps, horizon=None, start=None):
    """C_T by the recursion over explicit sets of functions, each a dict."""
    states = list(maps[0])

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


def rows_of(cls):
    states = list(cls.states())
    return {tuple(cls.apply(f, x) for x in states) for f in all_functions(cls)}


def plain_littlestone(rows):
    @functools.cache
    def dimension(alive):
        best = 0
        for x in range(len(next(iter(alive)))):
            parts = [frozenset(f for f in alive if f[x] == y) for y in {f[x] for f in alive}]
            if len(parts) > 1:
                best = max(best, 1 + sorted(map(dimension, parts))[-2])
        return best

    return dimension(frozenset(rows))


def plain_ds(rows):
    def has_neighbours(h, patterns):
        differences = [[i for i in range(len(h)) if g[i] != h[i]] for g in patterns]
        return all([i] in differences for i in range(len(h)))

    def shattered(points):
        patterns = {tuple(f[x] for x in points) for f in rows}
        while lonely := {h for h in patterns if not has_neighbours(h, patterns)}:
            patterns -= lonely
        return bool(patterns)

    points = range(len(next(iter(rows))))
    sizes = range(len(points) + 1)
    return max(d for d in sizes if any(map(shattered, itertools.combinations(points, d))))


def linear_program(maps, measure, horizon, start):
    """The minimax value from the definition: a distribution per history, a bound per stream."""
    from scipy.optimize import linprog

    states = list(maps[0])

    def loss(f, stream):
        if measure == "flow-regret":
            flow = itertools.accumulate(stream[1:], lambda x, _: f[x], initial=start)
            return sum(x != y for x, y in zip(flow, stream, strict=True))
        return sum(f[x] != y for x, y in itertools.pairwise(stream))

    # A prefix of a stream names the probability of its last state, given the states before it.
    streams = [(start, *rest) for rest in itertools.product(states, repeat=horizon)]
    prefixes = sorted({s[: t + 1] for s in streams for t in range(1, horizon + 1)})
    left, right = [], []
    for stream in streams:
        best = min(loss(f, stream) for f in maps)
        if measure != "randomized" or best == 0:
            left.append([-(stream[: len(p)] == p) for p in prefixes] + [-1])
            right.append(best - horizon)
    sums = [[p[:-1] == history for p in prefixes] + [0] for history in {p[:-1] for p in prefixes}]
    return linprog([0] * len(prefixes) + [1], left, right, sums, [1] * len(sums)).fun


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
