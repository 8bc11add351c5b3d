"""The adversary of the lower bound 0: one start, one function, and no fork."""

from dataclasses import dataclass

from shatterproof_model.classes.base import FunctionClass, VectorClass
from shatterproof_model.classes.linear import Matrices
from shatterproof_model.classes.networks import Networks
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, State


@dataclass(frozen=True)
class OnlyPosition:
    cls: FunctionClass
    state: State

    def children(self) -> tuple[()]:
        return ()

    def witness(self) -> Function:
        if isinstance(self.cls, Matrices | Networks):
            return ((0,) * self.cls.n,) * self.cls.n
        return self.cls.spaces.witness(self.cls.spaces.everything)


def root(problem: Problem, bound: int, proof: Json) -> OnlyPosition:
    cls = problem.cls
    first = (0,) * cls.n if isinstance(cls, VectorClass) else next(cls.states())
    return OnlyPosition(cls, first if problem.start is None else problem.start)
