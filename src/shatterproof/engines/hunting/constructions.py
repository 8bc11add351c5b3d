"""Templates that need no search, for threshold networks in which any entry may be present."""

import math
from collections.abc import Iterator
from dataclasses import replace

from shatterproof.engines.hunting import paths
from shatterproof.engines.hunting.bounded_degree import best_player
from shatterproof.engines.hunting.counters import best_counters
from shatterproof.engines.hunting.pulsers import best_pulser
from shatterproof.engines.hunting.templates import Draft
from shatterproof.runtime.bounds import Bounds
from shatterproof_model.classes.shapes import Weights
from shatterproof_model.terms import Vector, vector

# Nodes and rounds. Small first, since `check` stops at the first proof that serves.
OPENINGS = ((16, 64), (64, 1024), (128, 4096), (512, 1 << 15))
OPENING_PATHS = (16, 64)  # nodes. These go last, since they are slower to check
FEW_NODES = 7  # up to here the search finds a tree as good as a path, and Lean can check a tree


def opening(bounds: Bounds) -> None:
    for nodes, rounds in OPENINGS:
        construct(bounds, nodes, rounds)
    for nodes in OPENING_PATHS if bounds.problem.cls.n > FEW_NODES else ():
        paths.construct(bounds, nodes)


def ladder(n: int) -> list[int]:
    """Numbers of nodes up to n, each of which forces about twice the mistakes of the last."""
    return [nodes for k in range(10, 2 * n.bit_length()) if (nodes := math.isqrt(1 << k)) < n] + [n]


def construct(bounds: Bounds, nodes: int, rounds: int) -> None:
    """The best construction on at most so many nodes and rounds, if the class has `weights`."""
    problem, limits = bounds.problem, bounds.problem.cls.weights
    if not (limits and limits.complete):
        return
    rounds = rounds if problem.horizon is None else min(rounds, problem.horizon)
    start = None if problem.start is None else vector(problem.start)
    fewer = replace(limits, n=min(nodes, limits.n))
    if draft := best_draft(fewer, rounds, start, above=int(bounds.proved.get("lower", 0))):
        with bounds.reported_by("construction"):
            draft.report(bounds, limits.n)


def best_draft(limits: Weights, rounds: int, start: Vector | None, above: int) -> Draft | None:
    """The best within these limits, if it forces more than `above`. The start may be longer."""
    drafts = (
        [_best(limits, rounds, above)] if start is None else _from(start, limits, rounds, above)
    )
    return max(filter(None, drafts), key=lambda draft: draft.forks, default=None)


def _best(limits: Weights, rounds: int, above: int) -> Draft | None:
    n, degree, best = limits.n, min(limits.n, limits.degree), None
    if limits.symmetric:
        teeth = min(n // 2, rounds, n if degree > 2 else degree)
        return _comb(teeth) if teeth > above else None
    plans = [
        *best_counters(n, degree, rounds),
        best_player(n, degree, rounds) if degree < n else None,
        best_pulser(degree, rounds) if limits.signed else None,
    ]
    for plan in filter(None, plans):
        if plan.mistakes(rounds) > above and (draft := plan.draft(rounds)).forks > above:
            best, above = draft, draft.forks
    return best


def _comb(teeth: int) -> Draft:
    """A symmetric network. The token runs down a path, and shows at each node if it has a leaf."""
    path = [[t, t - 1, 1] for t in range(1, teeth)]
    leaves = [[node + 1, teeth + node, node, 1] for node in range(teeth)]  # shown a round later
    return Draft([0], fixed=path, free=leaves)


def _from(start: Vector, limits: Weights, rounds: int, above: int) -> Iterator[Draft | None]:
    """Ever smaller constructions, until one can be laid on the start's ones and zeros."""
    nodes, may_light = limits.n, rounds and limits.degree and not limits.symmetric
    while nodes and (draft := _best(replace(limits, n=nodes), rounds, above)):
        if laid := _laid(draft, start, limits.symmetric):
            yield laid
            return
        smaller = replace(limits, n=nodes - 1, degree=limits.degree - 1)
        unlit = _best(smaller, rounds - 1, above) if may_light else None
        if unlit and (laid := _laid(_lit(unlit, nodes), start, False)):
            yield laid
            above = laid.forks
        nodes = nodes * 15 // 16


def _lit(draft: Draft, nodes: int) -> Draft:
    """The last node alone is on, and brings about the draft's start."""
    later = draft.moved({node: node for node in range(nodes)}, delay=1)
    return later._replace(on=[nodes - 1], fixed=later.fixed + [[i, nodes - 1, 1] for i in draft.on])


def _laid(draft: Draft, start: Vector, symmetric: bool) -> Draft | None:
    """Renumber the nodes to suit the start. One that is never read may begin with any value."""
    entries, on = draft.entries, set(draft.on)
    rows, read = {i for i, _, _ in entries}, {j for _, j, _ in entries}
    read |= rows if symmetric else set()
    left = [[node for node, bit in enumerate(start) if bit == value] for value in (0, 1)]
    ones, place = list(left[1]), {}
    for node in sorted(read):
        if not left[node in on]:
            return None
        place[node] = left[node in on].pop()
    place |= zip(sorted(rows - read), left[0] + left[1], strict=False)
    return draft.moved(place)._replace(on=ones)
