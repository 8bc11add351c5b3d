"""What is known about a problem so far, and how much of it has a proof."""

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Value

NO_MISTAKES = {"kind": "zero"}


class EngineFault(RuntimeError):
    """An engine contradicted itself or the checker. This is a bug, and no number is reported."""


class Tested(NamedTuple):
    """A user's adversary that has passed its tests. It proves nothing."""

    forks: int
    paths: int

    def __str__(self) -> str:
        return f"tested on {self.paths} paths, not certified"


class Bounds:
    """Engines report here as they go, so that work cut short still counts.

    `on_change` runs after each improvement, and may raise `Stop` to end the engine's work.
    """

    def __init__(self, problem: Problem, on_change: Callable[["Bounds"], None] | None = None):
        self.problem, self.on_change = problem, on_change
        self.lower: Value = 0
        self.upper: Value | None = None
        self.proved: dict[str, Value] = {"lower": 0}
        self.proofs: dict[str, Json] = {"lower": NO_MISTAKES}
        self.method = "lemma"  # the one that is reporting now
        self.methods = {"lower": self.method}  # the first to reach each side
        self.accepted: dict[str, Value] = {}  # by the checker
        self.tested: Tested | None = None
        self.checking: tuple[str, Callable[[], str]] | None = None  # a side, and how far it is
        self.unchecked: dict[str, str] = {}  # by side: how long its check would have taken
        self.judge: Callable[[str, Value, Json], None] | None = None  # sees each proof first

    @property
    def exact(self) -> bool:
        return self.lower == self.upper

    def raise_lower(self, value: Value, proof: Json = None) -> None:
        if proof is not None and value > self.proved.get("lower", -1):
            self._prove("lower", value, proof)
        if value > self.lower:
            self.lower, self.methods["lower"] = value, self.method
        self._changed()

    def cut_upper(self, value: Value, proof: Json = None) -> None:
        if proof is not None and value < self.proved.get("upper", value + 1):
            self._prove("upper", value, proof)
        if self.upper is None or value < self.upper:
            self.upper, self.methods["upper"] = value, self.method
        self._changed()

    @contextlib.contextmanager
    def reported_by(self, method: str) -> Iterator[None]:
        outer, self.method = self.method, method
        try:
            yield
        finally:
            self.method = outer

    def _prove(self, side: str, value: Value, proof: Json) -> None:
        if self.judge:
            self.judge(side, value, proof)
        self.proved[side], self.proofs[side] = value, proof

    def _changed(self) -> None:
        if self.upper is not None and self.lower > self.upper:
            raise EngineFault(f"the bounds {self.lower} and {self.upper} cross")
        if self.on_change:
            self.on_change(self)
