"""A journal of finished subgames, to resume a killed search. See docs/reference/search.md."""

from pathlib import Path

from shatterproof.engines.evolution.search.outcomes import Outcome, Subgame
from shatterproof.runtime.journal import Journal
from shatterproof_model.problem import Problem

FORMAT = 1


class Checkpoint(Journal):
    def __init__(self, path: Path | None, problem: Problem) -> None:
        super().__init__(path, path and {"checkpoint": FORMAT, "problem": problem.to_json()})
        self.outcomes = {
            (Subgame(first, last, tuple(answers), need), budget): Outcome(*outcome)
            for first, last, answers, need, budget, *outcome in self.records
        }
        self.records.clear()

    def record(self, task: tuple[Subgame, int], outcome: Outcome) -> None:
        self.append([*task[0], task[1], *outcome])
