"""The adversary of the lower bound 0: one start, one function, and no fork."""

from dataclasses import dataclass

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, State


@dataclass(frozen=True)
class OnlyPosition:
    cls: FunctionClass
    state: State

    def children(self) -> tuple[()]:
        return ()

    def witness(self) -> Function:
        return self.cls.some_function()


def root(problem: Problem, bound: int, proof: Json) -> OnlyPosition:
    cls = problem.cls
    first = (0,) * cls.n if cls.n else next(cls.states())
    return OnlyPosition(cls, first if problem.start is None else problem.start)
