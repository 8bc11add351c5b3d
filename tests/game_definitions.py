"""Each game from its definition, over explicit tables and a bounded number of rounds."""

import functools
import itertools
import operator
from fractions import Fraction

from enumeration import rows_of


def worst_of(costs):
    """A randomized learner's least worst cost, when the answers leave these still to pay."""
    ranked = sorted(costs, reverse=True)
    return max(Fraction(sum(ranked[:m]) + m - 1, m) for m in range(1, len(ranked) + 1))


def trajectory_value(
    cls, rounds, observe=None, loss=None, resets=0, errors=0, coins=False, start=None
):
    """A world is a function, its errors so far and the true state."""
    states = list(cls.states())
    maps = [dict(zip(states, row, strict=True)) for row in rows_of(cls)]
    see = (lambda x: x) if observe is None else lambda x: tuple(x[i] for i in observe)
    cost = (lambda a, b: sum(map(operator.ne, a, b))) if loss else operator.ne

    def by_view(worlds):
        groups = {}
        for world in worlds:
            groups.setdefault(see(world[2]), set()).add(world)
        return {view: frozenset(group) for view, group in groups.items()}

    def jump(worlds):
        return by_view((f, e, x) for f, e, _ in worlds for x in states).values()

    @functools.cache
    def before(worlds, jumps, left):
        options = [(worlds, jumps)] + [(w, jumps - 1) for w in (jump(worlds) if jumps else ())]
        return left and max(guess(*option, left) for option in options)

    @functools.cache
    def guess(worlds, jumps, left):
        steps = ((f, e + (maps[f][x] != y), y) for f, e, x in worlds for y in states)
        groups = by_view(world for world in steps if world[1] <= errors)
        later = {view: before(group, jumps, left - 1) for view, group in groups.items()}
        if coins:
            return worst_of(later.values())
        return min(max(cost(g, y) + later[y] for y in later) for g in set(map(see, states)))

    starts = states if start is None else [start]
    openings = by_view((f, 0, x) for f in range(len(maps)) for x in starts)
    return max(before(worlds, resets, rounds) for worlds in openings.values())


def online_value(rows, errors=0, bandit=False, proper=False, coins=False):
    """A position is each row's errors. A round that matters adds one, which bounds their number."""
    rows = sorted(rows)
    points, labels = range(len(rows[0])), sorted({y for row in rows for y in row})

    @functools.cache
    def value(wrong, left):
        def later(x, told):
            """The value once the learner knows that the label is among those told."""
            pairs = zip(wrong, rows, strict=True)
            after = tuple(min(errors + 1, e + (row[x] not in told)) for e, row in pairs)
            return value(after, left - 1) if told and min(after) <= errors else -1000

        def cost(x, g):
            others = [y for y in labels if y != g]
            misses = [others] if bandit else [[y] for y in others]
            return max([later(x, [g]), *(1 + later(x, told) for told in misses)])

        if left == 0 or sum(errors + 1 - e for e in wrong) == 1:
            return 0
        if coins:
            return max(worst_of([later(x, [y]) for y in labels]) for x in points)
        if proper:
            return min(max(cost(x, row[x]) for x in points) for row in rows)
        return max(min(cost(x, g) for g in labels) for x in points)

    # With coins and no errors, a point that has been asked tells nothing more.
    return value((0,) * len(rows), len(points) if coins else len(rows) * (errors + 1))


def self_directed(rows):
    @functools.cache
    def value(alive, points):
        def cost(x):
            rest = {
                y: value(frozenset(f for f in alive if f[x] == y), points - {x})
                for y in {f[x] for f in alive}
            }
            return min(max((g != y) + rest[y] for y in rest) for g in rest)

        return min(map(cost, points), default=0)

    return value(frozenset(rows), frozenset(range(len(next(iter(rows))))))


def flow_dimension(functions, rounds):
    """The deepest tree of rising times whose every path some flow from one start follows."""

    @functools.cache
    def depth(flows, first):
        def fork(t):
            states = {flow[t] for flow in flows}
            parts = (frozenset(flow for flow in flows if flow[t] == y) for y in states)
            return 1 + sorted(depth(part, t + 1) for part in parts)[-2] if len(states) > 1 else 0

        return max(map(fork, range(first, rounds + 1)), default=0)

    def flow(f, x):
        return tuple(itertools.accumulate(range(rounds), lambda y, _: f[y], initial=x))

    return max(depth(frozenset(flow(f, x) for f in functions), 1) for x in functions[0])


def natarajan(rows):
    def shattered(points):
        patterns = {tuple(f[x] for x in points) for f in rows}
        return any(
            all(map(operator.ne, f, g))
            and set(itertools.product(*zip(f, g, strict=True))) <= patterns
            for f in patterns
            for g in patterns
        )

    points = range(len(next(iter(rows))))
    sizes = range(len(points) + 1)
    return max(d for d in sizes if any(map(shattered, itertools.combinations(points, d))))
