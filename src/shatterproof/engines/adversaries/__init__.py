"""A user's construction: playing it, finding its flaws, and making a proof of it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from shatterproof_model.classes.places import Filling
from shatterproof_model.terms import Function, State

Path = tuple[int, ...]


class Flaw(Exception):
    """The construction is wrong. The message names the paths."""


class Script(NamedTuple):
    """What the adversary does on one path."""

    witness: Function  # a circuit's has not yet been held to the class's requirements
    points: Sequence[State | None] | None  # where there is none, the last answer serves
    answers: Sequence[State] | None  # by default, the witness's


class Construction(Protocol):
    start: State | None
    forks: int
    is_scripted: bool  # it gives points or answers

    def script(self, path: Path) -> Script: ...

    def filling(self, path: Path) -> Filling:
        """The places of the path's witness."""


def spelled(path: Path) -> str:
    return "".join(map(str, path)) or "of no bits"
