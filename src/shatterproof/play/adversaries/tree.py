"""The adversary of a tree proof, and of the bound 0."""

from dataclasses import dataclass

from shatterproof.play.adversaries.forks import Flow
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, State


@dataclass(frozen=True)
class TreePosition:
    cls: FunctionClass
    node: Json
    step: int = 0

    @property
    def state(self) -> State:
        return self.cls.state(self.node["states"][self.step])

    def children(self) -> tuple["TreePosition", ...]:
        if self.step + 1 < len(self.node["states"]):
            return (TreePosition(self.cls, self.node, self.step + 1),)
        return tuple(TreePosition(self.cls, child) for child in self.node.get("children", ()))

    def witness(self) -> Function:
        return self.cls.function(self.node["witness"])


def root(problem: Problem, proof: Json) -> TreePosition:
    return TreePosition(problem.cls, proof["root"])


def only_leaf(problem: Problem, proof: Json) -> Flow:
    """One start, one function, and no fork."""
    cls = problem.cls
    first = (0,) * cls.n if cls.n else next(cls.states())
    return Flow(cls.some_function(), [first if problem.start is None else problem.start], 0)
