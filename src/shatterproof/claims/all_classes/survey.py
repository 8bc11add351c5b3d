"""List a range in order, and search what the listing will not reach in time."""

import contextlib
import itertools
import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from shatterproof.claims.all_classes.goal import Goal, Reading, Specimen
from shatterproof.claims.all_classes.tallies import await_kernels, tallies
from shatterproof.engines.all_classes.sizes import MAX_LISTED_POINTS, Size, class_count
from shatterproof.planner.vectors import Tally, Vector
from shatterproof.runtime.bounds import EngineFault
from shatterproof.runtime.journal import Journal
from shatterproof.runtime.run import Run

if TYPE_CHECKING:
    from shatterproof.claims.all_classes.searching import ClassSearch

SHRINKING_SECONDS = 10.0  # for the sizes below a counterexample, unless there is a timeout
SHRINKING_ROUNDS = 12  # of search in a row that find nothing smaller
HEAD_START = 0.5  # seconds of listing, which show its pace
SOON = 4.0  # seconds; a listing that ends within them needs no search beside it
# Seconds of search for each second of listing, if that will end in time and if it will not.
BESIDE, INSTEAD = 0.15, 4.0
MAX_TIDIED_POINTS = 6  # a class that a search found is renamed as the listing would have it


class Survey:
    def __init__(
        self, goal: Goal, sizes: Sequence[Size], run: Run, journal: Journal, seed: int = 0
    ) -> None:
        self.goal, self.sizes, self.run, self.journal, self.seed = goal, sizes, run, journal, seed
        for size in (sizes[0], sizes[-1]):
            goal.at(size)  # a bad claim is refused before any work
        self.listed: Counter[Size] = Counter()
        self.met: Counter[Size] = Counter()  # of those, the classes that meet the condition
        self.kinds: dict[tuple[Size, Vector], Specimen] = {}  # the first listed with those values
        self.tightest: dict[Size, Specimen] = {}
        self.found: Specimen | None = None  # the smallest counterexample so far
        self.open: Specimen | None = None  # the first class in which the claim has no verdict
        self.method = "listing"  # the one that found the counterexample, or the tightest class
        self.began, self.tried = time.monotonic(), 0
        self._found_at, self._found_in_round = math.inf, 0
        self._work = self._listing_seconds = self._searching_seconds = 0.0

    def is_complete(self, size: Size) -> bool:
        return size in self.listed and self.listed[size] == class_count(size)

    def all_before(self, size: Size) -> bool:
        """Whether every class with fewer points, or as many and fewer functions, was examined."""
        return all(self.is_complete(other) for other in self.sizes if other[:2] < size[:2])

    def open_sizes(self) -> list[Size]:
        """Those that could still change the answer."""
        below = (s for s in self.sizes if not self.found or s[:2] < self.found.size[:2])
        return [size for size in below if not self.is_complete(size)]

    def work(self, patience: float = math.inf, searching: bool = True) -> None:
        """Until all is settled or time runs out. `patience` limits the wait for a smaller class."""
        listing = tallies(self.goal, self.sizes, self.run, self.journal)
        with contextlib.closing(listing), self.run.until_stopped():
            while sizes := self.open_sizes():
                self.run.poll()
                left = min(self.run.seconds_left, self._found_at + patience - time.monotonic())
                needed = self._seconds_to_list(sizes) if searching else -math.inf
                if left < 0 or (needed > left and self._is_shrunk()):
                    return
                share = 0 if needed < min(SOON, left) else BESIDE if needed < left else INSTEAD
                owed = share * self._listing_seconds - self._searching_seconds
                if sizes[0].points > MAX_LISTED_POINTS or (owed > 0 and not self._is_shrunk()):
                    self.search(1)
                else:
                    self._list(listing)

    def search(self, steps: int) -> None:
        await_kernels(self.run)
        turns, began = self._turns, time.monotonic()
        try:
            for _ in itertools.islice(turns, steps):
                self.run.poll()
        finally:
            self._searching_seconds += time.monotonic() - began
            self.tried = self._search.tried

    @cached_property
    def _search(self) -> "ClassSearch":
        from shatterproof.claims.all_classes.searching import (
            ClassSearch,
        )  # loads numba and a SAT solver

        return ClassSearch(
            self.goal, self.sizes, self.run, self.seed, self._is_news, self._discover
        )

    @cached_property
    def _turns(self) -> Iterator[None]:
        return self._search.turns(self.open_sizes)

    def _list(self, listing: Iterator[tuple[Size, Tally]]) -> None:
        began = time.monotonic()
        if not (step := next(listing, None)):
            raise EngineFault("fewer classes were listed than Burnside's lemma counts")
        size, tally = step
        # A long step waited for the compiler. Neither it nor a tiny size shows the pace.
        self._listing_seconds += 0 if size.is_tiny else min(time.monotonic() - began, 0.1)
        for vector, count, rows in tally:
            specimen = Specimen(size, rows, vector, self.goal.at(size).read(vector))
            self.kinds.setdefault((size, vector), specimen)
            self.listed[size] += count
            self.met[size] += count * (specimen.reading.verdict != "excluded")
            self._work += count * size.points * size.functions
            self._consider(specimen, "listing")
        if tally and self.listed[size] > class_count(size):
            raise EngineFault(f"more classes were listed for {size} than Burnside's lemma counts")

    def _seconds_to_list(self, sizes: Sequence[Size]) -> float:
        head_start = min(HEAD_START, (self.run.deadline - self.began) / 5)
        if self._listing_seconds < head_start and sizes[0].points <= MAX_LISTED_POINTS:
            return 0
        work = 0
        for size in reversed(sizes):
            if work > 1 << 80 or size.points > MAX_LISTED_POINTS:
                return math.inf
            work += (class_count(size) - self.listed[size]) * size.points * size.functions
        return work * self._listing_seconds / (self._work + 1)

    def _is_shrunk(self) -> bool:
        searched = self.found and self.method != "listing"
        return bool(searched and self._search.rounds > self._found_in_round + SHRINKING_ROUNDS)

    def _is_news(self, size: Size, reading: Reading) -> bool:
        if reading.verdict == "refuted":
            return not self.found or size < self.found.size
        best = self.tightest.get(size)
        return reading.verdict == "holds" and (not best or reading.slack < best.reading.slack)

    def _consider(self, specimen: Specimen, method: str) -> bool:
        """Return whether it is the new counterexample."""
        size, reading = specimen.size, specimen.reading
        if reading.verdict in ("undefined", "undecided"):
            self.open = self.open or specimen
        if not self._is_news(size, reading):
            return False
        if reading.verdict == "refuted":
            self.found, self.method = specimen, method
            self._found_at = min(self._found_at, time.monotonic())
        else:
            self.tightest[size] = specimen
            self.method = self.method if self.found else method
        return reading.verdict == "refuted"

    def _discover(self, specimen: Specimen, method: str) -> None:
        def tidied(specimen: Specimen) -> Specimen:
            small = specimen.size.points <= MAX_TIDIED_POINTS
            return (
                specimen._replace(rows=specimen.size.canonical(specimen.rows))
                if small
                else specimen
            )

        if self._consider(tidied(specimen) if self.goal.maximizing else specimen, method):
            self._found_in_round = self._search.rounds
            for specimen in self._search.shrunk(specimen):  # noqa: B020
                self.found = specimen
            self.found = tidied(specimen)
