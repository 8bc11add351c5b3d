"""A user's construction of a lower bound, read in the terms of one class."""

import contextlib
import functools
import inspect
import itertools
import numbers
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from shatterproof.engines.adversaries import Flaw, Path, Script, spelled
from shatterproof.inputs.listing import blaming, list_of
from shatterproof.inputs.names import get_state
from shatterproof.inputs.user_code import load_object
from shatterproof.inputs.witnesses import read_weights, read_witness
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.places import Filling
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.problem import MAX_HORIZON, Problem
from shatterproof_model.terms import State

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Adversary:
    """A construction that forces `forks` mistakes. Its functions take a path: a tuple of as many
    zeros and ones, which says how the adversary answers at each fork in turn.

    `witness(path)` is a member that produces the path's stream from `start`. If the adversary picks
    the points, or resets, `points(path)` lists each round's point. If it errs, `answers(path)`
    lists each answer, and the witness may be wrong as often as the game allows.
    """

    start: Any = None
    forks: int
    witness: Callable[[Path], Any]
    points: Callable[[Path], Iterable[Any]] | None = None
    answers: Callable[[Path], Iterable[Any]] | None = None

    def __post_init__(self) -> None:
        whole = isinstance(self.forks, numbers.Integral) and not isinstance(self.forks, bool)
        if not (whole and 0 <= self.forks <= MAX_HORIZON):
            raise InputError(f"forks must be from 0 to {MAX_HORIZON}, not {brief(self.forks)}")
        for name in ("witness", "points", "answers"):
            function = getattr(self, name)
            if not callable(function) and (function is not None or name == "witness"):
                raise InputError(f"{name} must be a function of the path, not {brief(function)}")
        if self.start is None and self.points is None:
            raise InputError("an Adversary needs a start, or else points")


Maker = Adversary | Callable[..., Adversary | None]
AdversaryLike = Maker | str


def load_maker(given: AdversaryLike) -> Maker:
    """`FILE.py:NAME` names an Adversary, or a function that makes one."""
    with contextlib.redirect_stdout(sys.stderr):  # standard output is for results
        found: Maker = load_object(given) if isinstance(given, str) else given
    if not (isinstance(found, Adversary) or callable(found)):
        raise InputError(f"expected an Adversary or a function that makes one, not {brief(found)}")
    return found


def adversary_for(maker: Maker, problem: Problem) -> Adversary | None:
    """A function is given the keys that it names: the class's, T, and counts such as errors."""
    if isinstance(maker, Adversary):
        return maker
    cls, name = problem.cls, getattr(maker, "__name__", "the adversary's function")
    keys = {"T": problem.horizon, **problem.counts, **cls.parameters, **cls.user_keys}
    keys = {key: value for key, value in keys.items() if value is not None}
    given: dict[str, Any] = {}
    for key in inspect.signature(maker).parameters.values():
        if key.kind is key.VAR_KEYWORD:
            given |= {**cls.parameters, **cls.user_keys}
        elif key.name in keys:
            given[key.name] = keys[key.name]
        elif key.default is key.empty and key.kind is not key.VAR_POSITIONAL:
            raise InputError(f"{name} asks for {key.name}, which is not a key of {cls.name}")
    with blaming(lambda: name):
        made = maker(**given)
    if not (made is None or isinstance(made, Adversary)):
        raise InputError(f"{name} must return an Adversary, not {brief(made)}")
    return made


class OwnConstruction:
    """An Adversary, as the engines play it."""

    def __init__(self, adversary: Adversary, problem: Problem) -> None:
        self.adversary, self.cls, self.forks = adversary, problem.cls, int(adversary.forks)
        self.is_scripted = bool(adversary.points or adversary.answers)
        self.start = problem.start
        if adversary.start is not None:
            try:
                self.start = get_state(self.cls, adversary.start)
            except InputError as error:
                raise InputError(f"in the adversary's start, {error}") from None
        if problem.start not in (None, self.start):
            raise InputError(f"the adversary does not begin at {self.cls.show(problem.start)}")
        self._known_state = functools.lru_cache(1 << 14)(self._state)

    def script(self, path: Path) -> Script:
        witness = self._witness(path, read_witness)
        points, answers = self._listed("points", path), self._listed("answers", path)
        if points and answers and len(points) != len(answers):
            counts = f"{len(points)} points and {len(answers)} answers"
            raise InputError(f"path {spelled(path)} has {counts}")
        return Script(witness, points, answers)

    def filling(self, path: Path) -> Filling:
        if self.cls.weights:
            return self._witness(path, read_weights)
        witness = self._witness(path, read_witness)
        if self.cls.circuit:
            return dict.fromkeys(itertools.compress(itertools.count(), witness), 1)
        numbers = (known[rule] for known, rule in zip(self._rule_numbers, witness, strict=True))
        return {node: number for node, number in enumerate(numbers) if number}

    @functools.cached_property
    def _rule_numbers(self) -> list[dict[Any, int]]:
        factors = self.cls.factors or ()
        numbered = {id(f): {rule: r for r, rule in enumerate(f.rules)} for f in set(factors)}
        return [numbered[id(factor)] for factor in factors]

    def _witness(self, path: Path, read: Callable[[FunctionClass, Any], T]) -> T:
        with blaming(lambda: f"witness({brief(path)})"):
            raw = self.adversary.witness(path)
            try:
                return read(self.cls, raw)
            except TooLarge:
                raise
            except InputError as error:
                fault = error
        raise Flaw(f"the witness of path {spelled(path)} is not in the class: {fault}")

    def _listed(self, name: str, path: Path) -> Sequence[Any] | None:
        if (function := getattr(self.adversary, name)) is None:
            return None
        with blaming(lambda: f"{name}({brief(path)})"):
            given = list_of(_in_order(function(path), name), name, MAX_HORIZON)
        states = []
        for own in given:
            own = tuple(own) if type(own) is list else own
            try:
                read = self._known_state if _is_hashable(own) else self._state
                states.append(None if own is None and name == "points" else read(own, name))
            except InputError as error:
                raise InputError(f"among the {name} of path {spelled(path)}, {error}") from None
        return states

    def _state(self, own: Any, among: str) -> State:
        if among == "points" or self.cls.dynamical:
            return get_state(self.cls, own)
        label = self.cls.captions.plain(own, answer=True)
        return self.cls.label(int(label) if isinstance(label, numbers.Integral) else label)


def _in_order(given: Iterable[Any], name: str) -> Iterable[Any]:
    if isinstance(given, set | frozenset):
        raise InputError(f"the {name} come in order, so give a list and not a set")
    return given


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True
