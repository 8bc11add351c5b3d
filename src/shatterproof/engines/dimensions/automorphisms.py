"""Finds ways to rename a class's examples that map the class onto itself.

Fixing a few parts, the base, tells every other part apart by how it overlaps them. A symmetry is
guessed by fixing other parts that look the same, and kept only if it passes a full test. Missing
one costs time, never truth.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise
from operator import itemgetter

from shatterproof_model.terms import Poll

MAX_ORDER = 1 << 10
MAX_PARTS, MAX_CELLS = 1 << 12, 1 << 26
MAX_BASE, MAX_TRIES, MAX_FIXINGS = 64, 4, 400

Permutation = tuple[int, ...]  # of the parts' numbers


class Automorphisms:
    """`generators` make a group of at most MAX_ORDER elements. A part is a mask of functions."""

    def __init__(self, splits: Iterable[Iterable[int]], poll: Poll) -> None:
        self.poll, self.splits = poll, set(map(frozenset, splits))
        self.parts = sorted(set().union(*self.splits))
        self.generators: list[Permutation] = []
        self.fixings = 0
        self.functions = max(self.parts, default=0).bit_length()
        if 0 < len(self.parts) <= min(MAX_PARTS, MAX_CELLS // max(self.functions, 1)):
            self.digits = [f"{part:0{self.functions}b}" for part in self.parts]
            self._find()

    def images(self) -> dict[int, tuple[int, ...]]:
        """Each part's image under each element of the group."""
        if not self.generators:
            return {}
        group = orbit(tuple(range(len(self.parts))), self.generators)
        renamed = zip(*(itemgetter(*g)(self.parts) for g in group), strict=True)
        return dict(zip(self.parts, renamed, strict=True))

    def _find(self) -> None:
        base: list[int] = []
        stages = [[part.bit_count() for part in self.parts]]
        while len(set(stages[-1])) < len(self.parts):
            if len(base) == MAX_BASE:
                return
            # The smallest set of parts that look alike is the likeliest to be one orbit.
            _, colour = min((n, colour) for colour, n in Counter(stages[-1]).items() if n > 1)
            base.append(stages[-1].index(colour))
            stages.append(self._fixing(stages[-1], base[-1]))
        rows = self._rows(range(len(self.parts)))
        for level in reversed(range(len(base))):
            reached, failed = {base[level]}, 0
            for other in _alike(stages[level], stages[level][base[level]]):
                if other in reached or failed == MAX_TRIES or self.fixings > MAX_FIXINGS:
                    continue
                guess = self._guess(base[level:], stages[level:], other)
                fits = guess and len(orbit(tuple(base), [*self.generators, guess])) <= MAX_ORDER
                if guess and fits and self._keeps_splits(guess) and self._rows(guess) == rows:
                    self.generators.append(guess)
                    reached = {part for [part] in orbit((base[level],), self.generators)}
                else:
                    failed += 1

    def _fixing(self, colours: list[int], fixed: int) -> list[int]:
        self.poll()
        self.fixings += 1
        overlaps = map(int.bit_count, map(self.parts[fixed].__and__, self.parts))
        return list(map(hash, zip(colours, overlaps, strict=True)))

    def _guess(self, base: list[int], stages: list[list[int]], first: int) -> Permutation | None:
        colours = stages[0]
        for fixed, (stage, wanted) in zip(base, pairwise(stages), strict=True):
            tries = [first] if stage is stages[0] else _alike(colours, stage[fixed])[:MAX_TRIES]
            finer, total = map(partial(self._fixing, colours), tries), sum(wanted)
            if not (colours := next((each for each in finer if sum(each) == total), [])):
                return None
        place = {colour: number for number, colour in enumerate(colours)}
        return tuple(map(place.__getitem__, stages[-1])) if place.keys() == {*stages[-1]} else None

    def _keeps_splits(self, guess: Permutation) -> bool:
        image = dict(zip(self.parts, itemgetter(*guess)(self.parts), strict=True))
        return all(frozenset(map(image.__getitem__, split)) in self.splits for split in self.splits)

    def _rows(self, order: Iterable[int]) -> set[str]:
        """Each function, as which of the parts it is in."""
        table = "".join([self.digits[number] for number in order])
        return {table[f :: self.functions] for f in range(self.functions)}


def _alike(colours: list[int], colour: int) -> list[int]:
    return [part for part, each in enumerate(colours) if each == colour]


def orbit(start: tuple[int, ...], generators: Sequence[Permutation]) -> list[tuple[int, ...]]:
    """The images of a tuple, or somewhat more than MAX_ORDER of them."""
    found, seen = [start], {start}
    for numbers in found:
        for generator in generators if len(found) <= MAX_ORDER else ():
            if (image := tuple([generator[number] for number in numbers])) not in seen:
                seen.add(image)
                found.append(image)
    return found
