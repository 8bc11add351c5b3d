"""Any game from its definition: explicit worlds, a bounded number of rounds, and no shortcut."""

import functools
import operator

import numpy as np
from scipy.optimize import linprog

from enumeration import rows_of


@functools.cache
def matrix_value(costs):
    """The least that a mixture of the rows can pay against every column."""
    rows, columns = len(costs), len(costs[0])
    if min(map(max, costs)) == max(map(min, zip(*costs, strict=True))):
        return min(map(max, costs))
    against = np.hstack([np.array(costs, float).T, -np.ones((columns, 1))])
    limits = [(0, 1)] * rows + [(None, None)]
    total = [[1] * rows + [0]]
    return linprog([0] * rows + [1], against, [0] * columns, total, [1], limits).fun


def answers_of(cls, picker, view=None):
    labels = sorted(cls.labels)
    chained = picker == "trajectory" and cls.dynamical
    images = list(cls.states()) if chained or (cls.dynamical and len(labels) < 2) else labels
    return images, list(dict.fromkeys(map(view or (lambda y: y), images)))


def record_value(
    cls,
    rounds,
    picker="trajectory",
    resets=0,
    errors=0,
    view=None,
    moves=None,
    loss=operator.ne,
    feedback=None,
    proper=False,
    regret=None,
    coins=False,
):
    """A world is a function, its errors or its loss so far, and the state that it is in."""
    picker = "adversary" if picker == "trajectory" and not cls.dynamical else picker
    states, (images, answers) = list(cls.states()), answers_of(cls, picker, view)
    maps = [dict(zip(states, row, strict=True)) for row in sorted(rows_of(cls))]
    see, tell = view or (lambda x: x), feedback or (lambda move, answer: answer)

    def showing(worlds, shown):
        return frozenset((f, e, x) for f, e, _ in worlds for x in states if see(x) == shown)

    def outcomes(worlds):
        """By answer, the worlds that follow it."""
        found = {}
        for f, e, x in worlds:
            for y in images:
                if regret == "flow" or (regret and cls.may_follow(x, y)):
                    state = maps[f][x] if regret == "flow" else y
                    found.setdefault(y, set()).add((f, e + loss(maps[f][x], y), state))
                elif not regret and cls.may_follow(x, y) and e + (maps[f][x] != y) <= errors:
                    found.setdefault(see(y), set()).add((f, e + (maps[f][x] != y), y))
        return found

    def costs(worlds, move, rest):
        found, row = outcomes(worlds), []
        for answer in sorted(found):
            alike = [found[y] for y in found if tell(move, y) == tell(move, answer)]
            row.append(loss(move, answer) + before(frozenset().union(*alike), *rest))
        return tuple(row)

    def settle(matrix):
        return matrix_value(tuple(matrix)) if coins else min(map(max, matrix))

    def guess(worlds, *rest):
        return settle([costs(worlds, move, rest) for move in moves or answers])

    @functools.cache
    def before(worlds, left, jumps, asked):
        if left == 0:
            return -min(e for _, e, _ in worlds) if regret else 0
        at = {x: showing(worlds, x) for x in map(see, states)}
        if picker == "learner":
            return min(guess(at[x], left - 1, 0, asked | {x}) for x in states if x not in asked)
        if proper:
            rest = left - 1, 0, asked
            return settle([sum((costs(at[x], f[x], rest) for x in states), ()) for f in maps])
        if picker == "adversary":
            return max(guess(at[x], left - 1, 0, asked) for x in states)
        jumped = [guess(there, left - 1, jumps - 1, asked) for there in at.values() if jumps]
        return max([guess(worlds, left - 1, jumps, asked), *jumped])

    everyone = [(f, 0, None) for f in range(len(maps))]
    rounds = len(states) if picker == "learner" else rounds
    return max(before(showing(everyone, see(x)), rounds, resets, frozenset()) for x in states)
