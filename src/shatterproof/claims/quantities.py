"""The quantities that a claim names, each narrowed a slice of time at a time."""

import contextlib
import hashlib
import math
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from shatterproof.measures import largest_projection, size
from shatterproof.planner.certifying import certified_result
from shatterproof.planner.plan import Plan
from shatterproof.planner.saving import save_certificate
from shatterproof.report.results import Result
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.output import PathLike, json_bytes
from shatterproof.runtime.run import Interrupted, Progress, Run, Stop
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Value

# What the engines found, the part of that with a proof, or the part that the checker accepted.
Trust = Literal["found", "proved", "verified"]
Limits = tuple[Value | float, Value | float | None]


class Count:
    """`size` or `K`. These are computed directly, and have no certificate."""

    result = None

    def __init__(self, name: str, cls: FunctionClass) -> None:
        self.name, self.cls = name, cls
        self.value: float | None = None
        self.obstacle: str | None = None

    def limits(self, trust: Trust = "found") -> Limits:
        return (1, None) if self.value is None else (self.value, self.value)

    @property
    def finished(self) -> bool:
        return self.value is not None or self.obstacle is not None

    def narrow(self, run: Run, seconds: float, watch: Progress, exactly: bool) -> None:
        count = size if self.name == "size" else largest_projection
        try:
            with contextlib.suppress(Stop):
                self.value = count(self.cls, run.part(seconds).poll) or math.inf
        except TooLarge as error:
            self.obstacle = str(error)


class Measured:
    """A measure of one class. `result` holds what the checker last accepted."""

    def __init__(self, problem: Problem) -> None:
        self.plan = Plan(Bounds(problem))
        self.result: Result | None = None
        self.obstacle: str | None = None
        self.seconds = 0.0  # spent on searching
        self._solved = False

    @property
    def bounds(self) -> Bounds:
        return self.plan.bounds

    @property
    def problem(self) -> Problem:
        return self.bounds.problem

    def limits(self, trust: Trust = "found") -> Limits:
        if trust == "found":
            return self.bounds.lower, self.bounds.upper
        proved = self.bounds.proved
        if trust == "verified":
            sides = self.result.certified if self.result else []
            proved = {side: getattr(self.result, side) for side in sides}
        return proved.get("lower", 0), proved.get("upper")

    @property
    def finished(self) -> bool:
        return self.bounds.exact or (self._solved and not self.plan.huntable)

    def open(self, watch: Progress) -> None:
        """The bounds that need no search."""
        self.bounds.on_change = watch
        with contextlib.suppress(Stop):
            self.plan.open()

    def narrow(self, run: Run, seconds: float, watch: Progress, exactly: bool) -> None:
        """Try to solve it `exactly`, and then hunt. `watch` raises Stop when it has seen enough."""
        enough = False

        def on_change(bounds: Bounds) -> None:
            nonlocal enough
            try:
                watch(bounds)
            except Stop:
                enough = True
                raise

        self.bounds.on_change = on_change
        with self.timed():
            if exactly and not self._solved:
                brief = run.part(seconds)
                try:
                    self.result = settled(self.plan, brief)
                    self._solved = not enough and brief.seconds_left > 0
                except InputError as error:
                    self._solved, self.obstacle = True, str(error)
                except Interrupted as interrupt:
                    self.result = interrupt.result
                    raise
            if not (enough or self.bounds.exact):
                brief = run.part(seconds)
                with contextlib.suppress(Stop):
                    self.plan.hunt(run, lambda: brief.seconds_left < 0)

    @contextlib.contextmanager
    def timed(self) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        finally:
            self.seconds += time.monotonic() - began

    def certify(self, run: Run) -> None:
        """Have the checker judge the proofs in hand, unless it has accepted them already."""
        if self.result is None or self.limits("verified") != self.limits("proved"):
            self.result = certified_result(self.plan, lambda: None, run)

    def prove_again(self, run: Run) -> None:
        """Solve afresh, for a proof that the limit on proofs kept out before."""
        again = Plan(Bounds(self.problem))
        with contextlib.suppress(InputError):
            result = settled(again, run)
            if result.exact:
                self.plan, self.result = again, result

    def save(self, path: Path, run: Run) -> None:
        if self.result is not None:
            save_certificate(path, self.result.certificate, self.bounds, run)
            self.result = replace(self.result, path=path)

    def save_apart(self, folder: PathLike, stem: str) -> None:
        """A digest in the file's name keeps it from replacing another result."""
        if self.result is not None:
            digest = hashlib.sha256(json_bytes(self.result.certificate)).hexdigest()[:8]
            self.save(Path(folder, f"{stem}-{digest}.json"), Run())


Quantity = Count | Measured


def settled(plan: Plan, run: Run) -> Result:
    return certified_result(plan, lambda: plan.settle(run), run)
