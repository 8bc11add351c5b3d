"""The Littlestone dimension, by asking whether a version space shatters a tree of a given depth.

It does if some point has two labels whose functions each shatter one level less. A tree of depth d
needs 2^d functions, so small parts are never searched. A tree costs more than a failure, so the
part that is likelier to fail goes first: the smaller, unless parts of its size have done better so
far. A failure counts for all its images under the class's symmetries.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, islice, repeat
from operator import and_, itemgetter
from typing import Any

from shatterproof.engines.dimensions.automorphisms import Automorphisms
from shatterproof.engines.dimensions.columns import Columns, Splits
from shatterproof.engines.limits import capacity
from shatterproof.engines.symmetry import Kinds, all_alike, orbit_of, parted
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.spaces import Space, VersionSpaces
from shatterproof_model.terms import Json, Poll, State

MANY_CELLS = 512  # then it pays to hand down only one point for each way to split
MANY_POINTS = 1 << 12
FAILURES_BEFORE_SYMMETRY = 100
IMAGES_PER_POSITION = 400  # a position costs as much as marking this many, and one for each cell
LONGEST_STRIDE = 3  # from the depth of one tree to that of the next

Tree = tuple[Any, ...]  # () or (point, left label, right label, left tree, right tree)


class Littlestone:
    """Remembers its work, so one object should serve all the version spaces of a class."""

    def __init__(
        self, cls: FunctionClass, poll: Poll = lambda: None, spaces: VersionSpaces | None = None
    ) -> None:
        self.cls, self.spaces, self.poll = cls, spaces or cls.spaces, poll
        self.capacity = capacity(self.spaces.everything)
        self.trees: dict[tuple[Space, int], Tree] = {}
        self.too_deep: dict[Space, int] = {}  # a depth that is known to fail
        self.kept: dict[Space, Splits] = {}
        self.symmetry = Automorphisms([], poll)
        self.images: dict[Space, tuple[Space, ...]] = {}
        self.luck: defaultdict[tuple[int, int], int] = defaultdict(int)  # trees less failures
        self.positions = self.failures = self.kept_parts = 0

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.cls, self.spaces, self.poll)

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
        """A shattered tree of that depth, at least 1, or None if there is none."""
        if self.spaces.count(space) >> depth == 0 or self.too_deep.get(space, math.inf) <= depth:
            return None
        if depth == 1:
            return self._stump(space, self.cls.states())
        if space == self.spaces.everything:
            return self._search(space, depth, self.columns.whole, (), all_alike(self.cls))
        return self._search(space, depth, self.columns.whole, None, ())

    def _search(
        self, space: Space, depth: int, among: Splits, path: tuple[int, ...] | None, kinds: Kinds
    ) -> Tree | None:
        """`path` holds the cells that cut the space out of the class, if they are known."""
        if (space, depth) in self.trees:
            return self.trees[space, depth]
        self.poll()
        columns, began = self.columns, self.positions
        self.positions += 1
        if depth == 1:
            return self._stump_among(space, among)
        least, tried = 1 << depth - 1, set()
        if (splits := columns.crowded(space, least)) is None:
            splits = among = self._narrowed(space, among, path)
        parts = splits.parts
        sizes = list(map(columns.count, parts))
        for p in self._contested(splits.by_point(sizes), least) if parts else ():
            span, x = splits.spans[p], columns.points[splits.points[p]]
            if kinds:
                if (orbit := orbit_of(kinds, x)) in tried:
                    continue
                tried.add(orbit)
            hopeful = [
                c
                for c in range(span.start, span.stop)
                if sizes[c] >= least and self.too_deep.get(parts[c], depth) >= depth
            ]
            if len(hopeful) < 2:
                continue
            hopeful.sort(key=sizes.__getitem__, reverse=True)
            if len(hopeful) == 2 and (lucky := self.luck[depth, sizes[hopeful[1]]]) > 0:
                hopeful = hopeful[::-1] if self.luck[depth, sizes[hopeful[0]]] < lucky else hopeful
            found: list[tuple[State, Tree]] = []
            while len(found) < 2 <= len(found) + len(hopeful):
                c = hopeful.pop()
                if self.too_deep.get(parts[c], depth) < depth:  # as an image of a sibling
                    continue
                cell = columns.whole.spans[splits.points[p]].start + c - span.start
                y, longer = columns.labels[cell], None if path is None else (*path, cell)
                finer = kinds and parted(kinds, x, *[y] * self.cls.dynamical)
                if below := self._search(parts[c], depth - 1, among, longer, finer):
                    found.append((y, below))
                self.luck[depth, sizes[c]] += 1 if below else -1
            if len(found) == 2:
                self.trees[space, depth] = x, found[0][0], found[1][0], found[0][1], found[1][1]
                self._check_memory()
                return self.trees[space, depth]
        self._fail(space, depth, path, self.positions - began)
        return None

    def _stump(self, space: Space, points: Iterable[State]) -> Tree | None:
        for x in points:
            self.poll()
            labels = [y for y, _ in islice(self.spaces.successors(space, x), 2)]
            if len(labels) == 2:
                return x, *labels, (), ()
        return None

    def _stump_among(self, space: Space, among: Splits) -> Tree | None:
        columns, whole = self.columns, self.columns.whole
        for point in among.points:
            span, first = whole.spans[point], None
            for cell in range(span.start, span.stop):
                if (part := columns.meet(space, whole.parts[cell])) == space:
                    break
                if columns.count(part):
                    if first is not None:
                        return (
                            columns.points[point],
                            columns.labels[first],
                            columns.labels[cell],
                            (),
                            (),
                        )
                    first = cell
        return None

    def _narrowed(self, space: Space, among: Splits, path: tuple[int, ...] | None) -> Splits:
        if path == () or space in self.kept:
            return self.kept.get(space, among)
        parts = tuple(map(self.columns.meet, repeat(space), among.parts))
        if len(parts) < MANY_CELLS:
            return Splits(among.points, parts, among.spans)
        distinct: dict[Any, int] = dict(zip(among.by_point(parts), among.points, strict=True))
        splits = Splits.of(list(distinct.values()), distinct)
        if path and len(path) == 1 and len(among.points) > MANY_POINTS and len(self.kept) < 4:
            self.kept[space] = splits  # each deeper tree is likely to begin in the same way
            self.kept_parts += len(splits.parts)
        return splits

    def _contested(self, sizes: Iterator[Sequence[int]], least: int) -> list[int]:
        """The places of the points with two parts that large, evenest first."""
        binary = self.columns.binary
        seconds = list(map(min, sizes) if binary else map(itemgetter(-2), map(sorted, sizes)))
        places = compress(range(len(seconds)), map(least.__le__, seconds))
        return sorted(places, key=seconds.__getitem__, reverse=True)

    def _fail(self, space: Space, depth: int, path: tuple[int, ...] | None, cost: int) -> None:
        self.too_deep[space], columns = depth, self.columns
        self.failures += 1
        if self.failures == FAILURES_BEFORE_SYMMETRY and columns.listed:
            self.symmetry = Automorphisms(columns.whole.by_point(columns.whole.parts), self.poll)
            self.images = self.symmetry.images()
        if path and self.images:
            images: Any
            images, *others = (self.images[columns.whole.parts[cell]] for cell in path)
            if cost * (IMAGES_PER_POSITION + len(columns.whole.parts)) >= len(images):
                for other in others:
                    images = map(and_, images, other)
                self.too_deep.update(zip(images, repeat(depth)))
        self._check_memory()

    def _check_memory(self) -> None:
        held = len(self.trees) + len(self.too_deep) + len(self.columns.whole.parts)
        if held + self.kept_parts > self.capacity:
            raise TooLarge(f"the search needs more than {self.capacity} version spaces")

    def symmetries(self) -> Json:
        """The generators, each as rows [point, label, its new point, its new label]."""
        if not self.symmetry.generators:
            return []
        examples = dict(zip(self.columns.whole.parts, self.columns.examples(), strict=True))
        names = [examples[part] for part in self.symmetry.parts]
        return [
            [[*names[old], *names[new]] for old, new in enumerate(generator) if old != new]
            for generator in self.symmetry.generators
        ]

    def cube(self) -> Json:
        """One row for each level, if all the points are shattered at once. That saves the tree."""
        columns, size = self.columns, self.spaces.count(self.spaces.everything)
        if not (columns.listed and columns.binary) or size >> len(columns.points) == 0:
            return None
        lanes = self.spaces.everything.bit_length()
        digits = (f"{part:0{lanes}b}" for part in columns.whole.parts[::2])
        alive = map(int, f"{self.spaces.everything:b}")
        if len(set(compress(zip(*digits, strict=True), alive))) >> len(columns.points) == 0:
            return None
        return list(zip(columns.points, columns.labels[::2], columns.labels[1::2], strict=True))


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
    if cls.linear:
        bounds.cut_upper(cls.n, halving)
    spaces = cls.distinct_spaces(run.poll)
    bounds.cut_upper(spaces.count(spaces.everything).bit_length() - 1, halving)
    return spaces


def solve(bounds: Bounds, run: Run) -> None:
    search = Littlestone(bounds.problem.cls, run.poll, counted_spaces(bounds, run))
    try:
        while not bounds.exact:
            lower, upper = int(bounds.lower), int(bounds.upper or 0)
            if lower == 1 and len(levels := search.cube() or []) > 1:
                bounds.raise_lower(len(levels), {"kind": "littlestone-tree", "levels": levels})
                continue
            depth = lower + max(1, min(lower, LONGEST_STRIDE, (upper - lower + 1) // 2))
            if tree := search.tree(search.spaces.everything, depth):
                nodes = list(preorder(tree))
                bounds.raise_lower(depth, {"kind": "littlestone-tree", "nodes": nodes})
            else:
                proof = {"kind": "halving", "symmetries": search.symmetries()}
                bounds.cut_upper(depth - 1, proof if search.failures <= run.proof_limit else None)
    finally:
        run.positions += search.positions
