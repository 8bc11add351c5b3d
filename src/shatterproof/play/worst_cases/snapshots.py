"""Snapshots of a learner, so that a search can branch from it and see when it meets it again."""

import io
import pickle
import types
from typing import Any

from shatterproof.play.learners import Learner
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import VersionSpaces

CONSTANTS = (Problem, FunctionClass, VersionSpaces, type, types.ModuleType, types.FunctionType)


class Uncopyable(Exception):
    """The learner holds something that a snapshot would lose, such as a closure or a generator."""


class Snapshots:
    """Pickles, in which code and the problem stand as references. They never leave the process."""

    def __init__(self) -> None:
        self.constants: dict[int, Any] = {}
        constants = self.constants

        class Pickler(pickle.Pickler):
            def reducer_override(self, value: Any) -> Any:
                if value is _constant or not isinstance(value, CONSTANTS):
                    return NotImplemented
                if isinstance(value, types.FunctionType) and value.__closure__:
                    raise Uncopyable
                constants[id(value)] = value
                return _constant, (id(value),)

        class Unpickler(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                ours = module == __name__
                return constants.__getitem__ if ours else super().find_class(module, name)

        self._pickler, self._unpickler = Pickler, Unpickler

    def take(self, learner: Learner) -> bytes:
        file = io.BytesIO()
        try:
            self._pickler(file, protocol=4).dump(learner)
        except Exception as error:
            raise Uncopyable from error
        return file.getvalue()

    def restore(self, snapshot: bytes) -> Any:
        try:
            return self._unpickler(io.BytesIO(snapshot)).load()
        except Exception as error:
            raise Uncopyable from error


def _constant(identity: int) -> Any:
    """A name for the pickle to call. The unpickler puts its own look-up in this one's place."""
