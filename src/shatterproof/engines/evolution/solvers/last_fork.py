"""The round after which no stream forks. With it, a formula needs no horizon from the user."""

import bisect
from typing import NamedTuple

from shatterproof.engines.evolution.solvers.cadical import SLICE, Cadical, refutation_steps
from shatterproof.engines.evolution.solvers.sizes import rounds_that_matter
from shatterproof_encodings import plain_forks
from shatterproof_encodings.forks import clause_bound, late_fork
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json

MAX_ROUNDS = 64  # a tree's formula is seldom solved at a longer horizon
MAX_CLAUSES = 2_000_000


class LastFork(NamedTuple):
    round: int
    steps: list[str] | None  # None if the checker's own clauses were too hard

    def extend(self, proof: Json) -> Json:
        """From a proof for `round` rounds, one for any number."""
        if not (proof and self.steps):
            return None
        return {
            "kind": "last-fork",
            "encoding": plain_forks.ENCODING,
            **self._asdict(),
            "within": proof,
        }


def find_last_fork(
    problem: Problem, conflicts: int = SLICE, proof_conflicts: int = 4 * SLICE
) -> LastFork | None:
    """The earliest that a short search proves, if it is before the problem's own last round."""
    coding, most = problem.cls.coding, min(MAX_ROUNDS, rounds_that_matter(problem) - 1)

    def forks_after(rounds: int) -> bool | None:
        solver = Cadical()
        solver.add(range(0), late_fork(coding, rounds).clauses)
        return solver.solve(conflicts)

    least, last = 0, min(most, 8)
    while least <= most and clause_bound(coding.split, 2, last + 1) <= MAX_CLAUSES:
        if (late := forks_after(last)) is None:
            break
        if not late:
            last = bisect.bisect_left(
                range(last), True, least, key=lambda t: forks_after(t) is False
            )
            clauses = plain_forks.late_fork(coding, last).clauses
            return LastFork(last, refutation_steps(clauses, min(proof_conflicts, 4 * SLICE)))
        least, last = last + 1, min(most, 2 * last)
    return None
