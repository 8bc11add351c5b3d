"""The Littlestone dimension, by asking whether a version space shatters a tree of a given depth.

It does if some point has two labels whose functions each shatter one level less. A tree of depth d
needs 2^d functions, so small parts are never searched. Parts are tried smallest first, and the
largest only if another has succeeded: a failure then costs no more than its proof.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from shatterproof.bounds import Bounds
from shatterproof.measures.counts import listing_obstacle as obstacle
from shatterproof.run import Run
from shatterproof_verify.classes.base import FunctionClass
from shatterproof_verify.classes.spaces import Space, State
from shatterproof_verify.rules import Json, Poll
from shatterproof_verify.tallies import Tallies

__all__ = ["Littlestone", "obstacle", "solve"]

Example = tuple[State, State]
Tree = tuple[Any, ...]  # () or (point, left label, right label, left tree, right tree)


class Littlestone:
    """Remembers its work, so one object should serve all the version spaces of a class."""

    def __init__(self, cls: FunctionClass, poll: Poll = lambda: None) -> None:
        self.spaces, self.points, self.poll = cls.spaces, list(cls.states()), poll
        self.tallies = Tallies(cls)
        self.trees: dict[tuple[Space, int], Tree] = {}
        self.too_deep: dict[Space, int] = {}  # the least depth known to fail
        self.advice: dict[Space, tuple[Sequence[Example], list[Example]]] = {}
        self.positions = 0

    def dimension(self, space: Space) -> int:
        depth = 0
        while self.tree(space, depth + 1) is not None:
            depth += 1
        return depth

    def prediction(self, space: Space, point: State) -> State:
        """The Standard Optimal Algorithm's label: one that leaves the largest dimension."""
        parts = list(self.spaces.successors(space, point))
        depth = 0
        while len(parts) > 1:
            depth += 1
            deeper = [(y, part) for y, part in parts if self.tree(part, depth) is not None]
            parts = deeper or parts[:1]
        return parts[0][0]

    def tree(self, space: Space, depth: int) -> Tree | None:
        """A shattered tree of that depth, or None if there is none."""
        if self.spaces.count(space) >> depth == 0:
            return None
        return self._search(space, depth, self.points, ())

    def _search(
        self, space: Space, depth: int, points: list[State], examples: tuple[Example, ...]
    ) -> Tree | None:
        if depth == 0:
            return ()
        if self.too_deep.get(space, depth + 1) <= depth:
            return None
        if (space, depth) in self.trees:
            return self.trees[space, depth]
        self.poll()
        self.positions += 1
        successors, count, needed = self.spaces.successors, self.spaces.count, 1 << depth - 1
        disputed, splits = [], []
        contested = self.tallies.contested(space, depth - 1) if depth > 1 else None
        for x in points if contested is None else contested:
            self.poll()
            parts = [(count(part), y, part) for y, part in successors(space, x)]
            if len(parts) > 1:
                if depth == 1:
                    return x, parts[0][1], parts[1][1], (), ()
                disputed.append(x)
                large = [part for part in parts if part[0] >= needed]
                if len(large) > 1:
                    splits.append((x, sorted(large)))
        splits.sort(key=lambda split: -split[1][-2][0])

        exceptions, remaining = [], disputed if contested is None else points
        for x, large in splits:
            found: tuple[State, Tree] | None = None
            for _, y, part in [*large[-2::-1], large[-1]]:
                if found is None and y == large[-1][1]:
                    break
                below = self._search(part, depth - 1, remaining, (*examples, (x, y)))
                if below is not None and found is not None:
                    self.trees[space, depth] = x, found[0], y, found[1], below
                    return self.trees[space, depth]
                if below is not None:
                    found = y, below
            if found is not None:
                exceptions.append((x, found[0]))
        self.too_deep[space] = depth
        self.advice.pop(space, None)
        if exceptions:
            self.advice[space] = examples, exceptions
        return None


def preorder(tree: Tree) -> Iterator[Json]:
    if tree:
        yield tree[:3]
        yield from preorder(tree[3])
        yield from preorder(tree[4])


def apply_halving(bounds: Bounds) -> None:
    spaces = bounds.problem.cls.spaces
    halving = spaces.count(spaces.everything).bit_length() - 1
    bounds.cut_upper(halving, {"kind": "halving", "advice": []})


def solve(bounds: Bounds, run: Run) -> None:
    cls = bounds.problem.cls
    apply_halving(bounds)
    search = Littlestone(cls, run.poll)
    try:
        while not bounds.exact:
            depth = int(bounds.lower) + 1
            tree = search.tree(cls.spaces.everything, depth)
            if tree is None:
                proof = {"kind": "halving", "advice": list(search.advice.values())}
                affordable = len(search.too_deep) <= run.proof_limit
                bounds.cut_upper(depth - 1, proof if affordable else None)
            else:
                nodes = list(preorder(tree))
                bounds.raise_lower(depth, {"kind": "littlestone-tree", "nodes": nodes})
    finally:
        run.positions += search.positions
