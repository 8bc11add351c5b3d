"""The paths of docs/proofs/threshold-classes.md, laid in an order that the adversary picks.

Each round is a match between two nodes: one joins the path, and the other waits for a later match.
A round needs an entry for each pair of nodes that may join in it and in the round before. So most
matches are within small heats, and the large ones come between two small ones. That makes O(n^1.5)
entries. Where even those are slow to check, the nodes are cut into stages. The round that ends a
stage adds its last node, and is no fork.
"""

import itertools
import math
from collections.abc import Iterator, Sequence

from shatterproof.engines.hunting.templates import Choices
from shatterproof.runtime.bounds import Bounds
from shatterproof_model.terms import Json, Vector, vector

ONE_STAGE = 160  # nodes. The check takes time in proportion to nodes^2 sqrt(stage)

Bits = frozenset[tuple[int, int]]  # some rounds, each with the bit that it shows
Place = dict[int, Bits]  # the nodes that may hold a place, and on which paths each does
ALWAYS: Bits = frozenset()


def construct(bounds: Bounds, nodes: int) -> None:
    """The best path of at most so many nodes, in a class that is symmetric or has in-degree 1."""
    problem, limits = bounds.problem, bounds.problem.cls.weights
    if not (limits and limits.complete):
        return
    n, grows = limits.n, limits.symmetric
    if not (limits.degree > 1 if grows else limits.degree == 1):
        return
    start = (1,) + (int(not grows),) * (n - 1) if problem.start is None else vector(problem.start)
    on, off = ([i for i in range(n) if start[i] == value] for value in (1, 0))
    if not on:
        return
    root, free = (on[0], off) if grows else (None, on)
    most = min(nodes, len(free), n if problem.horizon is None else problem.horizon)
    length = max(range(most + 1), key=_forks)
    if _forks(length) > bounds.proved.get("lower", 0):
        with bounds.reported_by("construction"):
            bounds.raise_lower(
                _forks(length), path_proof(start, root, free[:length], _stage(length))
            )


def _stage(length: int) -> int:
    return max(1, ONE_STAGE**5 // max(1, length) ** 4)


def _forks(length: int) -> int:
    return length and length - (length - 1) // _stage(length)


def path_proof(start: Vector, root: int | None, nodes: Sequence[int], stage: int) -> Json:
    """A symmetric path grows from a root that is on. With no root, the nodes go off along it."""
    n, last_round, choices = len(start), len(nodes), Choices()
    rounds = [t for t in range(1, last_round) if t % stage] + [last_round]
    bit = {t: number for number, t in enumerate(rounds)}
    places = [{} if root is None else {root: ALWAYS}]
    for first in range(0, last_round, stage):
        places += _joining(nodes[first : first + stage], first)

    # The last node has no rival. Its choice is to stay off the path, and so to stay as it began.
    joins = {i: bits | {(last_round, 0)} for i, bits in places[-1].items()}
    links = [link for pair in itertools.pairwise([*places[:-1], joins]) for link in _links(*pair)]
    if root is None:
        links += [(i, i, bits | {(last_round, 1)}) for i, bits in places[-1].items()]
    for i, j, bits in links:
        when = 1
        for t, value in sorted(bits):
            when = choices.test(bit[t], 0, when) if value else choices.test(bit[t], when, 0)
        cells = [(i, j)] if root is None else [(i, j), (j, i)]
        choices.entries += [[row * n + column, 1, when] for row, column in cells]
    return choices.proof(start, rounds)


def _links(before: Place, after: Place) -> Iterator[tuple[int, int, Bits]]:
    """Each node that may follow another, and the paths on which it does."""
    for j, earlier in before.items():
        ruled_out = {(t, 1 - value) for t, value in earlier}
        for i, later in after.items():
            if ruled_out.isdisjoint(later):
                yield i, j, earlier | later


def _joining(nodes: Sequence[int], played: int) -> list[Place]:
    """Who may join the path in each round of a stage."""
    joined: list[Place] = []

    def match(one: Place, other: Place) -> Place:
        """Return who is left waiting."""
        if not (one and other):
            return one or other
        t = played + len(joined) + 1

        def pick(bit: int) -> Place:
            sides = (one, bit), (other, 1 - bit)
            return {i: bits | {(t, value)} for side, value in sides for i, bits in side.items()}

        joined.append(pick(0))
        return pick(1)

    size = max(3, math.isqrt(len(nodes)))
    longest: Place = {}  # the node that the earlier heats have left waiting
    heat: Place = {}
    for first in range(0, len(nodes), size):
        ended, heat = heat, {}
        for count, node in enumerate(nodes[first : first + size], 1):
            heat = match(heat, {node: ALWAYS})
            if count == 2:
                longest, ended = match(longest, ended), {}
        longest = match(longest, ended)
    last = match(longest, heat)
    return [*joined, last]
