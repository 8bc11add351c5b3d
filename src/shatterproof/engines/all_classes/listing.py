"""The classes of a size in lexicographic order, cut into batches that can be listed apart."""

import bisect
import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from shatterproof.engines.all_classes.sizes import Rows, Size, as_rows
from shatterproof.runtime.workers import Flag, new_flag

BATCH_CELLS, BATCH_STEPS = 1 << 24, 1 << 30
BLOCK = 1 << 12  # of functions that are tried at once as the next of a prefix


class ClassBatch(NamedTuple):
    """The classes that begin with these functions, and go on with one from `first` to `end` - 1."""

    size: Size
    prefix: tuple[int, ...]
    first: int
    end: int

    @property
    def candidates(self) -> int:
        """How many sets of functions those are, canonical or not."""
        maps, missing = self.size.maps, self.size.functions - len(self.prefix)
        return math.comb(maps - self.first, missing) - math.comb(maps - self.end, missing)

    def classes(self, stop: Flag) -> Any:
        """An array, or for a tiny size a list."""
        if self.size.is_tiny:
            sets = itertools.combinations(self.size.every_map(), self.size.functions)
            return [rows for rows in sets if rows == self.size.canonical(rows)]
        return self._listed(self.size.functions, self.candidates, stop)

    def next_functions(self) -> list[int]:
        """Those that keep the prefix canonical."""
        grown = self._listed(len(self.prefix) + 1, self.end - self.first, new_flag())
        places = [self.size.labels**x for x in reversed(range(self.size.points))]
        return list(map(int, grown[:, -1] @ places))

    def _listed(self, depth: int, most: int, stop: Flag) -> Any:
        from shatterproof.engines.all_classes.compiled import canonical

        room = self.size.maps - self.size.functions + 1
        spans = [*((f, f + 1) for f in self.prefix), (self.first, self.end)]
        spans += [(0, room + place) for place in range(len(spans), depth)]
        return canonical(self.size, spans, most, stop)


def batches(
    size: Size, most: int = BATCH_CELLS, prefix: tuple[int, ...] = ()
) -> Iterator[ClassBatch]:
    """Each has at `most` so many candidates, unless the size is tiny."""
    steps = size.points * math.factorial(size.points)  # to accept a class
    most = min(most, BATCH_CELLS // (size.points * size.functions), BATCH_STEPS // steps)
    first, end = prefix[-1] + 1 if prefix else 0, size.maps - size.functions + len(prefix) + 1
    if size.is_tiny:
        yield ClassBatch(size, prefix, first, end)
        return
    # The early choices leave so many ways to go on that each is cut further.
    light = bisect.bisect_left(
        range(end), True, first, key=lambda f: ClassBatch(size, prefix, f, f + 1).candidates <= most
    )
    for block in range(first, light, BLOCK):
        for f in ClassBatch(size, prefix, block, min(block + BLOCK, light)).next_functions():
            yield from batches(size, most, (*prefix, f))
    while light < end:
        batch = ClassBatch(size, prefix, light, end)
        light = bisect.bisect_right(
            range(end + 1), most, light, key=lambda f: batch._replace(end=f).candidates
        ) - 1  # fmt: skip
        yield batch._replace(end=light)


def every_class(size: Size) -> Iterator[Rows]:
    for batch in batches(size):
        yield from map(as_rows, batch.classes(new_flag()))
