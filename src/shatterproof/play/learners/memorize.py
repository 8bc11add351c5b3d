"""The learner that only remembers."""

from typing import Any

from shatterproof.play.learners.base import Bound, BuiltIn, within_horizon
from shatterproof_model.problem import Problem
from shatterproof_model.terms import State


class Memorize(BuiltIn):
    """Repeats what it saw at a state. At a new one it guesses no change, or the first label."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.corrections: dict[State, State] = {}

    def predict(self, state: State) -> State:
        cls = self.problem.cls
        if state in self.corrections or cls.dynamical:
            return self.corrections.get(state, state)
        return min(cls.labels)

    def update(self, state: State, next_state: State) -> None:
        if self.predict(state) != next_state:
            self.corrections[state] = next_state

    def __getstate__(self) -> dict[str, Any]:
        """Sorted, so that a worst-case search merges copies that learned in different orders."""
        return {"problem": self.problem, "corrections": dict(sorted(self.corrections.items()))}

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """One mistake per state."""
        return within_horizon(problem, problem.cls.state_count)
