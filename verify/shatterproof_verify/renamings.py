"""The symmetries that the checker uses: those of interchangeable nodes, and those of a proof."""

import itertools
import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.spaces import VersionSpaces, set_bits
from shatterproof_model.terms import Json, Poll, State, Vector, vector
from shatterproof_verify.rejection import items, require

MAX_ELEMENTS, MAX_PARTS, MAX_CELLS = 1 << 10, 1 << 12, 1 << 26
IMAGES_PER_VISIT = 400  # a version space costs as much as this many, and one for each part


class Twins(NamedTuple):
    """The nodes of an interchangeable class, in groups that have been equal in every state."""

    cls: FunctionClass
    groups: list[list[int]]

    @staticmethod
    def of(cls: FunctionClass) -> "Twins | None":
        return Twins(cls, [list(range(cls.n))]) if cls.interchangeable_nodes else None

    def after(self, *shown: State) -> "Twins | None":
        """None if no two nodes are left together. A classifier's label has no nodes."""
        states = [vector(x) for x in shown[: None if self.cls.dynamical else 1]]
        groups: dict[Vector, list[int]] = {}
        for number, group in enumerate(self.groups):
            for node in group:
                groups.setdefault((number, *[x[node] for x in states]), []).append(node)
        return Twins(self.cls, list(groups.values())) if len(groups) < self.cls.n else None

    def rising(self, state: State) -> State:
        """The state of the same orbit whose entries rise within each group."""
        entries = list(vector(state))
        for group in self.groups:
            for node, entry in zip(group, sorted([entries[node] for node in group]), strict=True):
                entries[node] = entry
        return tuple(entries)

    def points(self) -> Iterator[State]:
        """Every state that is its own `rising`."""
        nodes = [node for group in self.groups for node in group]
        places = [nodes.index(node) for node in range(self.cls.n)]
        rising = itertools.combinations_with_replacement
        runs = (rising(range(self.cls.values[g[0]] or 0), len(g)) for g in self.groups)
        for choice in itertools.product(*runs):
            entries = sum(choice, ())
            yield tuple([entries[place] for place in places])


class Renamings:
    """A part is the mask of the members that fit one example. A symmetry permutes the parts."""

    def __init__(self, cls: FunctionClass, spaces: VersionSpaces, raw: Json, poll: Poll) -> None:
        self.order, everything = 0, spaces.everything
        if not items(raw, "the symmetries"):
            return
        require(type(everything) is int, "symmetry", "symmetries need members that are listed")
        self.number: dict[tuple[State, State], int] = {}
        numbers, splits = dict[int, int](), set[frozenset[int]]()
        for x in cls.states():
            poll()
            if len(column := list(spaces.successors(everything, x))) > 1:
                split = {(x, y): numbers.setdefault(part, len(numbers)) for y, part in column}
                self.number |= split
                splits.add(frozenset(split.values()))
            if len(numbers) > min(MAX_PARTS, MAX_CELLS // everything.bit_length()):
                raise TooLarge("the class has too many parts to test a symmetry on")
        self.parts, lanes = list(numbers), everything.bit_length()
        digits = [f"{part:0{lanes}b}"[::-1] for part in self.parts]

        def functions(order: Iterable[int]) -> set[str]:
            table = "".join(map(digits.__getitem__, order))
            return {table[lane::lanes] for lane in set_bits(everything)}

        identity, generators = tuple(range(len(numbers))), []
        unmoved = functions(identity)
        for place, rows in ((f"symmetry {i}", rows) for i, rows in enumerate(raw)):
            poll()
            moves = [self._move(cls, items(row, place, 4), place) for row in items(rows, place)]
            moved = dict(moves)
            image = tuple(moved.get(part, part) for part in identity)
            one_to_one = len(moved) == len(moves) > 0 and len(set(image)) == len(image)
            require(one_to_one, "symmetry", f"{place} is not a permutation")
            kept = {frozenset(image[part] for part in split) for split in splits} == splits
            require(kept, "symmetry", f"{place} does not map points to points")
            require(functions(image) == unmoved, "symmetry", f"{place} leaves the class")
            generators.append(operator.itemgetter(*image))
        # Every product is a symmetry, so it is sound to stop short of the whole group.
        group, seen = [identity], {identity}
        for element in itertools.islice(group, MAX_ELEMENTS):
            poll()
            for product in (generator(element) for generator in generators):
                if product not in seen and len(group) < MAX_ELEMENTS:
                    seen.add(product)
                    group.append(product)
        self.order, self.moved_to = len(group), list(zip(*group, strict=True))

    def _move(self, cls: FunctionClass, row: list[Json], place: str) -> tuple[int, int]:
        old, new = ((cls.state(x), cls.label(y)) for x, y in (row[:2], row[2:]))
        known = old in self.number and new in self.number
        require(known, "symmetry", f"{place} has an example that fits every member or none")
        return self.number[old], self.number[new]

    def images(self, examples: Sequence[tuple[State, State]], visits: int) -> Iterable[int]:
        """The images of the space that fits the examples, if they cost less than those visits."""
        if not (examples and 0 < self.order <= visits * (IMAGES_PER_VISIT + len(self.parts))):
            return ()
        images: Iterable[int] = itertools.repeat(-1)
        for example in examples:
            parts = map(self.parts.__getitem__, self.moved_to[self.number[example]])
            images = map(operator.and_, images, parts)
        return images
