"""The `sat` engine: the trajectory tree as a CNF, solved by CaDiCaL."""

import math
from collections.abc import Iterator
from functools import partial

from shatterproof.engines.evolution.solvers.sizes import (
    BRIEF_CONFLICTS,
    likely_obstacle,
    rounds_that_matter,
)
from shatterproof.engines.evolution.solvers.worker import SolverBound, improve
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_encodings.forks import MAX_CLAUSES, clause_bound
from shatterproof_model.problem import Problem


def obstacle(problem: Problem) -> str | None:
    if problem.cls.state_count is None:
        return "the class is infinite; solve with --engine smt or --engine linear"
    return likely_obstacle(problem)


def solve(bounds: Bounds, run: Run) -> None:
    if not bounds.exact:
        improve(bounds, run, findings)


def solve_briefly(bounds: Bounds, run: Run) -> None:
    """For about as long as another method would need to try each start, and seconds at most."""
    effort = min(bounds.problem.cls.state_count or 0, BRIEF_CONFLICTS)
    improve(bounds, run, partial(findings, effort=effort))


def solve_if_able(bounds: Bounds, run: Run) -> None:
    """Another method follows, so a formula that is too large is worth no warning."""
    improve(bounds, run, partial(findings, effort=1 << 62))


def certify(bounds: Bounds, run: Run) -> None:
    """For an exact value whose game the checker cannot play: a refutation, if one is in reach."""
    problem, forks = bounds.problem, int(bounds.lower) + 1
    rounds = min(rounds_that_matter(problem), 2 * forks)  # the last fork is often that early
    size = clause_bound(problem.cls.coding.split, forks + 1, rounds)
    if bounds.proved.get("upper") != bounds.upper and size <= min(run.proof_conflicts, MAX_CLAUSES):
        from shatterproof.engines.evolution.solvers.race import refute

        improve(bounds, run, refute)


def findings(
    problem: Problem, lower: int, upper: int, conflicts_allowed: int, effort: float = math.inf
) -> Iterator[SolverBound]:
    from shatterproof.engines.evolution.solvers.cadical import Cadical
    from shatterproof.engines.evolution.solvers.race import race

    return race(problem, lower, upper, conflicts_allowed, Cadical, effort)
