"""Run any classifier's learner on a network, one copy per node."""

from dataclasses import dataclass
from typing import Any

from shatterproof.play.learners import LearnerClass, LearnerLike, get_learner, learner_name
from shatterproof.play.learners.base import BuiltIn
from shatterproof.play.learners.classifiers import disjunction_sizes
from shatterproof_model.errors import InputError
from shatterproof_model.problem import Problem
from shatterproof_model.terms import State, vector


@dataclass(frozen=True)
class NodeProblem:
    family: str
    parameters: dict[str, Any]
    horizon: int | None


def per_node(learner: LearnerLike) -> LearnerClass:
    """A learner whose i-th copy of `learner` sees each state and predicts entry i of the next."""
    classifier = get_learner(learner)
    if isinstance(classifier, type) and issubclass(classifier, BuiltIn):
        raise InputError("a built-in learner runs on a network as it is, without per-node")

    class PerNode:
        def __init__(self, problem: Problem) -> None:
            self.copies = [classifier(node) for node in _node_problems(problem)]

        def predict(self, state: State) -> list[Any]:
            return [copy.predict(state) for copy in self.copies]

        def update(self, state: State, next_state: State) -> None:
            for copy, label in zip(self.copies, vector(next_state), strict=True):
                copy.update(state, label)

    PerNode.__name__ = f"{learner_name(learner)} per node"
    return PerNode


def _node_problems(problem: Problem) -> list[NodeProblem]:
    cls, horizon = problem.cls, problem.horizon
    if set(cls.values) != {2} or not cls.dynamical:
        raise InputError(f"one copy per node needs a network on {{0,1}}^n, not {cls.name}")
    if sizes := disjunction_sizes(problem):
        return [NodeProblem("disjunction", {"n": cls.n, "k": k}, horizon) for k in sizes]
    return [NodeProblem("boolean", {"n": cls.n}, horizon) for _ in range(cls.n)]
