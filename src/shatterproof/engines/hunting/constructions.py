"""Templates that need no search, for threshold networks in which any entry may be present."""

import math

from shatterproof.engines.hunting.bounded_degree import best_player
from shatterproof.engines.hunting.counters import best_counters
from shatterproof.engines.hunting.pulsers import best_pulser
from shatterproof.engines.hunting.templates import Draft
from shatterproof.runtime.bounds import Bounds

# Nodes and rounds. Small first, since `check` stops at the first proof that serves.
OPENINGS = ((16, 64), (64, 1024), (128, 4096), (512, 1 << 15))


def opening(bounds: Bounds) -> None:
    for nodes, rounds in OPENINGS:
        construct(bounds, nodes, rounds)


def ladder(n: int) -> list[int]:
    """Numbers of nodes up to n, each of which forces about twice the mistakes of the last."""
    return [nodes for k in range(14, 2 * n.bit_length()) if (nodes := math.isqrt(1 << k)) < n] + [n]


def construct(bounds: Bounds, nodes: int, rounds: int) -> None:
    """The best construction on at most so many nodes and rounds."""
    problem, limits = bounds.problem, bounds.problem.cls.weights
    if problem.start is not None or not (limits and limits.complete):
        return
    nodes, degree = min(nodes, limits.n), min(nodes, limits.degree)
    rounds = rounds if problem.horizon is None else min(rounds, problem.horizon)
    with bounds.reported_by("construction"):
        if limits.symmetric:
            _comb(min(nodes // 2, rounds, nodes if degree > 2 else degree)).report(bounds, limits.n)
            return
        for counter in best_counters(nodes, degree, rounds):
            if counter.mistakes(rounds) > bounds.proved.get("lower", 0):
                counter.draft(rounds).report(bounds, limits.n)
        player = best_player(nodes, degree, rounds) if degree < nodes else None
        if player and player.mistakes(rounds) > bounds.proved.get("lower", 0):
            player.draft(rounds).report(bounds, limits.n)
        pulser = best_pulser(degree, rounds) if limits.signed else None
        if pulser and pulser.promise(rounds) > bounds.lower:
            pulser.draft(rounds).report(bounds, limits.n)


def _comb(teeth: int) -> Draft:
    """A symmetric network. The token runs down a path, and shows at each node if it has a leaf."""
    path = [[t, t - 1, 1] for t in range(1, teeth)]
    leaves = [[node + 1, teeth + node, node, 1] for node in range(teeth)]  # shown a round later
    return Draft([0], fixed=path, free=leaves)
