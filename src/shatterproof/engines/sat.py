"""The `sat` engine: the trajectory tree as a CNF, solved by CaDiCaL."""

from collections.abc import Iterator

from shatterproof.engines.solvers.sizes import likely_obstacle
from shatterproof.engines.solvers.worker import Finding, improve
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.problem import Problem


def obstacle(problem: Problem) -> str | None:
    if problem.cls.state_count is None:
        return "the class is infinite; solve with --engine smt or --engine linear"
    return likely_obstacle(problem)


def solve(bounds: Bounds, run: Run) -> None:
    if not bounds.exact:
        improve(bounds, run, findings)


def findings(problem: Problem, lower: int, upper: int, proof_limit: int) -> Iterator[Finding]:
    from shatterproof.engines.solvers.cadical import Cadical
    from shatterproof.engines.solvers.race import race

    return race(problem, lower, upper, proof_limit, Cadical)
