"""The adversary of the lower bound 0: one start, one function, and no fork."""

from dataclasses import dataclass

from shatterproof_verify.classes.base import FunctionClass, VectorClass
from shatterproof_verify.classes.linear import Matrices
from shatterproof_verify.classes.networks import Networks
from shatterproof_verify.classes.spaces import Function, State
from shatterproof_verify.problem import Problem
from shatterproof_verify.rules import Json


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
