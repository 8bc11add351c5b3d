"""A class laid out for the search of trees: at each point, the functions that give each label."""

import itertools
import operator
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

from shatterproof.engines.limits import capacity
from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.spaces import Space, VersionSpaces, set_bits
from shatterproof_model.terms import Poll, State

MAX_TRANSPOSED_CELLS = 1 << 27
MAX_ROW_BYTES = 1 << 13  # with more cells, dropping the points that split alike gains more
FEW_POINTS = 64
LARGE = re.compile(b"\x40")

T = TypeVar("T")
Column = tuple[State, tuple[State, ...], tuple[Space, ...]]  # a point, its labels and their parts


class Splits(NamedTuple):
    """How some points split a version space. A point's parts lie together, so `map` takes all."""

    points: Sequence[int]
    parts: tuple[Space, ...]
    spans: list[slice]

    @staticmethod
    def of(points: Sequence[int], splits: Collection[tuple[Space, ...]]) -> "Splits":
        ends = list(itertools.accumulate(map(len, splits), initial=0))
        parts = tuple(itertools.chain.from_iterable(splits))
        return Splits(points, parts, list(map(slice, ends, ends[1:])))

    def by_point(self, entries: Sequence[T]) -> Iterator[Sequence[T]]:
        """Group a sequence that has an entry for each part."""
        return map(entries.__getitem__, self.spans)


NO_SPLITS = Splits((), (), [])


class Columns:
    """The splits of the whole class. A cell is a part's number there, and so names an example.

    Points at which all functions agree are left out.
    """

    def __init__(self, cls: FunctionClass, spaces: VersionSpaces, poll: Poll) -> None:
        room = capacity(spaces.everything) // 2
        self.listed = type(spaces.everything) is int  # otherwise a space is a mask for each node
        self.meet: Callable[[Any, Any], Space] = operator.and_ if self.listed else _meet_by_node
        self.count: Callable[[Any], int] = int.bit_count if self.listed else spaces.count
        self.points: list[State] = []
        self.labels: list[State] = []  # of each cell
        splits = []
        for x, labels, parts in _columns(cls, spaces, poll):
            if len(parts) > 1:
                self.points.append(x)
                self.labels += labels
                splits.append(parts)
                if len(self.labels) > room:
                    raise TooLarge(f"the search needs more than {room} version spaces")
        self.whole = Splits.of(range(len(splits)), splits)
        self.binary = len(self.labels) == 2 * len(splits)
        few = self.listed and self.binary and len(splits) <= FEW_POINTS
        self._pairs = splits if few else []
        self._halves = [(p, half) for p, (half, _) in enumerate(self._pairs)]  # give both sizes

    def examples(self) -> Iterator[tuple[State, State]]:
        """One for each cell."""
        for x, labels in zip(self.points, self.whole.by_point(self.labels), strict=True):
            yield from ((x, y) for y in labels)

    def crowded(self, space: Space, least: int) -> Splits | None:
        """The splits at the points where two parts are that large, or None if that is not quick.

        A space with few functions is counted by adding their rows, which have a byte for each cell.
        """
        size, cells = self.count(space), len(self.labels)
        if self._halves:
            most = size - least
            points = [p for p, half in self._halves if least <= (space & half).bit_count() <= most]
            parts = tuple([space & part for p in points for part in self._pairs[p]])
            return Splits(points, parts, self.whole.spans[: len(points)]) if points else NO_SPLITS
        if not self.listed or size > 127 or size * (2 + cells // 256) > cells or not self._bytes:
            return None
        row, owners, ones, firsts, stops = self._bytes
        total = sum(map(row, set_bits(space)), ones * (128 - least))
        large = total >> 1 & ones << 6
        # In each point's bytes, the subtraction clears the first large cell.
        if not (others := large & (large | stops) - firsts):
            return NO_SPLITS
        matches = LARGE.finditer(others.to_bytes(cells, "little"))
        points = list({owners[match.start()]: 0 for match in matches})
        whole = self.whole
        splits = [tuple(map(space.__and__, whole.parts[whole.spans[p]])) for p in points]
        return Splits.of(points, splits)

    @cached_property
    def _bytes(self) -> tuple[Callable[[int], int], list[int], int, int, int] | None:
        """Each function's row, each cell's point, and three masks of the bytes."""
        spans, lanes = self.whole.spans, max(self.whole.parts).bit_length()
        if len(self.labels) > min(MAX_ROW_BYTES, MAX_TRANSPOSED_CELLS // lanes):
            return None
        table = b"".join(f"{part:0{lanes}b}".encode()[::-1] for part in self.whole.parts)
        ones = int.from_bytes(b"\1" * len(self.labels))
        row = cache(lambda f: int.from_bytes(table[f::lanes], "little") & ones)
        owners = [p for p, span in enumerate(spans) for _ in range(span.start, span.stop)]
        marks = b"".join(b"\1".ljust(span.stop - span.start, b"\0") for span in spans)
        firsts = int.from_bytes(marks, "little")
        return row, owners, ones, firsts, firsts >> 1 | 1 << 8 * len(self.labels) - 1


def _meet_by_node(space: tuple[int, ...], other: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(operator.and_, space, other))


def _columns(cls: FunctionClass, spaces: VersionSpaces, poll: Poll) -> Iterator[Column]:
    everything, circuit = spaces.everything, cls.circuit
    if circuit and circuit.classifier and everything & everything + 1 == 0:
        functions, points = spaces.count(everything), 1 << circuit.state_bits
        if functions < points <= MAX_TRANSPOSED_CELLS // functions:
            for x, ones in zip(cls.states(), _ones(circuit, spaces, poll), strict=True):
                yield x, (0, 1), (everything ^ ones, ones) if 0 < ones < everything else ()
            return
    for x in cls.states():
        poll()
        labels, parts = zip(*spaces.successors(everything, x), strict=True)
        yield x, labels, parts


def _ones(circuit: Circuit, spaces: VersionSpaces, poll: Poll) -> Iterator[int]:
    """Run the circuit once for each function, on all points side by side, and then transpose."""
    points = 1 << circuit.state_bits
    lanes, runs = (1 << points) - 1, (1 << bit for bit in range(circuit.state_bits))
    state = [int(("0" * run + "1" * run) * (points // run // 2), 2) for run in runs]
    rows = []
    for function in spaces.members(spaces.everything):
        poll()
        [row] = circuit.evaluate(circuit.outputs, [lanes * bit for bit in function], state, lanes)
        rows.append(f"{row:0{points}b}")
    table = "".join(reversed(rows))
    return map(int, (table[x::points] for x in range(points)), itertools.repeat(2))
