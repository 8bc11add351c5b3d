"""The built-in learners, and how a learner is named.

A learner is a class with `__init__(problem)`, `predict(state)` and `update(state, next_state)`.
A randomized one may add `distribution(state)`. A built-in one also states its `bound(problem)`.
"""

import importlib
from collections.abc import Callable
from typing import Any, Protocol, cast

from shatterproof.inputs.user_code import load_object
from shatterproof_model.errors import InputError, brief
from shatterproof_model.terms import State


class Learner(Protocol):
    def predict(self, state: State) -> Any: ...

    def update(self, state: State, next_state: State) -> object: ...


LearnerClass = Callable[[Any], Learner]
LearnerLike = str | LearnerClass

LEARNERS = {
    "optimal": "optimal.Optimal",
    "randomized-optimal": "optimal.RandomizedOptimal",
    "soa": "optimal.StandardOptimal",
    "halving": "halving.Halving",
    "randomized-halving": "halving.RandomizedHalving",
    "weighted-majority": "experts.WeightedMajority",
    "exp-weights-markov": "experts.MarkovWeights",
    "exp-weights-flow": "experts.FlowWeights",
    "exp-weights-gaps": "gaps.GapWeights",
    "memorize": "memorize.Memorize",
    "elimination": "classifiers.Elimination",
    "winnow": "classifiers.Winnow",
    "decision-list": "classifiers.DecisionList",
    "span": "span.Span",
    "minimax": "minimax.Minimax",
}


def get_learner(learner: LearnerLike) -> type[Any]:
    """The class that a built-in name or `PATH.py:CLASS` stands for."""
    found: Any = learner
    if isinstance(learner, str):
        if (name := learner.strip().lower()) in LEARNERS:
            module, _, attribute = LEARNERS[name].partition(".")
            found = getattr(importlib.import_module(f"{__name__}.{module}"), attribute)
        elif ":" not in learner:
            names = ", ".join(LEARNERS)
            raise InputError(f"unknown learner {brief(learner)}; give PATH.py:CLASS or {names}")
        else:
            found = load_object(learner)
    if not callable(found):
        raise InputError(f"a learner must be a class that takes a problem, not {brief(found)}")
    return cast(type[Any], found)


def learner_name(learner: LearnerLike) -> str:
    return learner if isinstance(learner, str) else getattr(learner, "__name__", "the learner")
