"""The Littlestone dimension, by asking whether a version space shatters a tree of a given depth.

It does if some point has two labels whose functions each shatter one level less. A tree of depth d
needs 2^d functions, so small parts are never searched. The largest part is tried only if another
has succeeded, so a failure costs about as much as checking its proof.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

from shatterproof.engines.limits import capacity
from shatterproof.engines.measures.tallies import Tallies
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.spaces import Space, VersionSpaces
from shatterproof_model.terms import Json, Poll, State

Example = tuple[State, State]
Tree = tuple[Any, ...]  # () or (point, left label, right label, left tree, right tree)


class Littlestone:
    """Remembers its work, so one object should serve all the version spaces of a class."""

    def __init__(
        self, cls: FunctionClass, poll: Poll = lambda: None, spaces: VersionSpaces | None = None
    ) -> None:
        self.spaces, self.points, self.poll = spaces or cls.spaces, list(cls.states()), poll
        self.capacity = capacity(self.spaces.everything)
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
        if depth == 1:
            return self._stump(space, points)
        splits, points = self._splits(space, depth, points)
        exceptions = []
        for x, labels in splits:
            parts = dict(self.spaces.successors(space, x))
            found: tuple[State, Tree] | None = None
            for y in [*labels[1:], labels[0]]:
                if found is None and y == labels[0]:
                    break
                below = self._search(parts[y], depth - 1, points, (*examples, (x, y)))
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

    def _stump(self, space: Space, points: list[State]) -> Tree | None:
        for x in points:
            self.poll()
            labels = [y for y, _ in itertools.islice(self.spaces.successors(space, x), 2)]
            if len(labels) == 2:
                return x, *labels, (), ()
        return None

    def _splits(
        self, space: Space, depth: int, points: list[State]
    ) -> tuple[list[tuple[State, list[State]]], list[State]]:
        """The points with two large labels, evenest first, each with those labels, largest first.

        Also the points that can matter further down: the first to give each split.
        """
        contested, count = self.tallies.contested(space, depth - 1), self.spaces.count
        splits, disputed, seen = [], [], {frozenset([space])}
        for x in points if contested is None else contested:
            self.poll()
            parts = {part: y for y, part in self.spaces.successors(space, x)}
            if (split := frozenset(parts)) in seen:
                continue
            seen.add(split)
            disputed.append(x)
            large = [(n, y) for part, y in parts.items() if (n := count(part)) >> depth - 1]
            if len(large) > 1:
                large.sort(reverse=True)
                splits.append((large[1][0], x, [y for _, y in large]))
            if len(self.trees) + len(self.too_deep) + 2 * len(seen) > self.capacity:
                raise TooLarge(f"the search needs more than {self.capacity} version spaces")
        splits.sort(key=lambda split: -split[0])
        return [split[1:] for split in splits], disputed if contested is None else points


def preorder(tree: Tree) -> Iterator[Json]:
    if tree:
        yield tree[:3]
        yield from preorder(tree[3])
        yield from preorder(tree[4])


def counted_spaces(bounds: Bounds, run: Run) -> VersionSpaces:
    """The version spaces that the proofs speak of, with the bound log2 |F| reported."""
    cls, halving = bounds.problem.cls, {"kind": "halving", "advice": []}
    if cls.size_bound is not None:
        bounds.cut_upper(cls.size_bound.bit_length() - 1, halving)
    spaces = cls.distinct_spaces(run.poll)
    bounds.cut_upper(spaces.count(spaces.everything).bit_length() - 1, halving)
    return spaces


def solve(bounds: Bounds, run: Run) -> None:
    search = Littlestone(bounds.problem.cls, run.poll, counted_spaces(bounds, run))
    try:
        while not bounds.exact:
            depth = int(bounds.lower) + 1
            tree = search.tree(search.spaces.everything, depth)
            if tree is None:
                proof = {"kind": "halving", "advice": list(search.advice.values())}
                affordable = len(search.too_deep) <= run.proof_limit
                bounds.cut_upper(depth - 1, proof if affordable else None)
            else:
                nodes = list(preorder(tree))
                bounds.raise_lower(depth, {"kind": "littlestone-tree", "nodes": nodes})
    finally:
        run.positions += search.positions
