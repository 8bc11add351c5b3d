"""The `smt` engine: the trajectory tree in SMT-LIB, solved by Z3."""

from collections.abc import Iterator

from shatterproof.engines.evolution import lemmas
from shatterproof.engines.evolution.solvers.sizes import likely_obstacle
from shatterproof.engines.evolution.solvers.worker import SolverBound, improve
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.problem import Problem

obstacle = likely_obstacle


def solve(bounds: Bounds, run: Run) -> None:
    if bounds.problem.cls.state_count is None:
        lemmas.solve(bounds)
    if not bounds.exact:
        improve(bounds, run, findings)


def findings(
    problem: Problem, lower: int, upper: int, conflicts_allowed: int
) -> Iterator[SolverBound]:
    from shatterproof.engines.evolution.solvers.race import race
    from shatterproof.engines.evolution.solvers.z3_solver import Z3, integer_trees

    if problem.cls.state_count is None:
        return integer_trees(problem, lower, upper)
    return race(problem, lower, upper, conflicts_allowed, Z3)
