"""Synthesis of templates by local search, in threshold networks and in any circuit."""

import itertools
import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol, Self

from shatterproof.runtime.background import Background, affordable_threads
from shatterproof.runtime.compiling import prepare
from shatterproof.runtime.run import Run
from shatterproof_model.terms import Json

TEMPERATURES = (0.12, 0.17, 0.24)
MAX_FAILURES = 3
SHIFT_SECONDS = 0.25  # for which another core goes on unasked


class Walk(Protocol):
    @property
    def forks(self) -> int:
        """Of the best template that it has met."""

    def proof(self) -> Json: ...

    def call(self, temperature: float) -> tuple[Any, ...]:
        """A kernel and its arguments, which take one step."""

    def again(self, rng: random.Random) -> Self:
        """A new walk from that template."""


Beginner = Callable[[int, random.Random], Walk]  # of the so-manieth fresh walk


class Annealer:
    """Walks of ever greater length. Every other one goes on from the best template so far."""

    def __init__(self, begin: Beginner, rng: random.Random) -> None:
        self.begin, self.rng, self.numbers = begin, rng, itertools.count()
        self.best = self.walk = self._next_walk()

    def _next_walk(self) -> Walk:
        number, rng = next(self.numbers), self.rng
        walk = self.best.again(rng) if number % 2 else self.begin(number // 2, rng)
        self.call, self.steps_left = walk.call(rng.choice(TEMPERATURES)), 2 + number // 4
        return walk

    def step(self) -> None:
        if not self.steps_left:
            self.walk = self._next_walk()
        kernel, *arguments = self.call
        kernel(*arguments)
        self.steps_left -= 1
        if self.walk.forks >= self.best.forks:
            self.best = self.walk

    def work_a_shift(self, deadline: float) -> None:
        end = min(deadline, time.monotonic() + SHIFT_SECONDS)
        while time.monotonic() < end:
            self.step()


class Crew:
    """The further cores, which all the annealers of a hunt share."""

    def __init__(self, jobs: int) -> None:
        self.size = affordable_threads(jobs) - 1
        self.threads = ThreadPoolExecutor(self.size or 1, "shatterproof")


def steps(
    begin: Beginner, report: Callable[[Walk], bool], run: Run, seed: int, crew: Crew
) -> Iterator[object]:
    """Report each better template, and end if a few are of no use.

    Each of the crew anneals by itself, and so with any crew the results depend on the clock.
    """
    own, call = Annealer(begin, random.Random(seed)), Background(run)
    yield prepare(own.call)
    others = [Annealer(begin, random.Random(f"{seed} {job}")) for job in range(crew.size)]
    shifts: dict[Annealer, Future[None]] = {}
    reported = failures = 0
    while failures < MAX_FAILURES:
        call(own.step)
        resting = [other for other in others if other not in shifts or shifts[other].done()]
        best = max((annealer.best for annealer in [own, *resting]), key=lambda walk: walk.forks)
        if best.forks > reported:
            reported = best.forks
            failures += not report(best)
        for other in resting:
            if other in shifts:
                shifts[other].result()  # raises what the shift raised
            shifts[other] = crew.threads.submit(other.work_a_shift, run.deadline)
        yield None
