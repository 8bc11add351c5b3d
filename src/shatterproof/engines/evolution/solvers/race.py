"""Settle C_T >= k for one k after another, by a race between two solvers.

The *builder* looks for a tree. It adds one level of forks for each k, keeping what it has learnt,
and allows forced rounds only once it has shown that they are needed. The *refuter* allows them all,
and takes the leftmost forks first: a few of them are often unsatisfiable already. Either one can
end up with the whole formula. Turns are counted in conflicts, so the outcome repeats exactly.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Protocol

from shatterproof.engines.evolution.solvers.cadical import (
    SLICE,
    Cadical,
    Satisfiable,
    refutation_steps,
    value_of,
)
from shatterproof.engines.evolution.solvers.last_fork import find_last_fork
from shatterproof.engines.evolution.solvers.orbits import tree_finding
from shatterproof.engines.evolution.solvers.sizes import (
    BRIEF_CONFLICTS,
    likely_obstacle,
    rounds_that_matter,
    standard_start,
)
from shatterproof.engines.evolution.solvers.templates import templates
from shatterproof.engines.evolution.solvers.worker import SolverBound
from shatterproof_encodings import plain_forks
from shatterproof_encodings.forks import MAX_CLAUSES, ForkFormula, clause_bound
from shatterproof_encodings.formula import Clause
from shatterproof_encodings.shapes import leftmost_first, level
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json

FIRST_TURN, GLANCE = 2000, 3000  # conflicts
GLANCE_DEPTH, GLANCE_CLAUSES = 5, 4_000_000
POSITIONS_PER_CONFLICT = CLAUSES_PER_CONFLICT = 50  # of about equal cost


class Solver(Protocol):
    def add(self, variables: range, clauses: list[Clause]) -> None: ...

    def solve(self, conflicts: int) -> bool | None:
        """Whether the clauses are satisfiable, or None if that takes more conflicts."""

    def conflicts(self) -> int:
        """The number spent so far."""

    def model(self) -> Callable[[int], bool]:
        """Whether a variable is true in the last solution."""


class Attempt:
    """A solver that takes one group of forks after another, as long as it can satisfy them."""

    def __init__(
        self, problem: Problem, slack: int, solver: Solver, room: float = MAX_CLAUSES
    ) -> None:
        self.problem, self.slack, self.solver, self.room = problem, slack, solver, room
        self.formula = ForkFormula(problem.cls.coding, slack, standard_start(problem))
        self.groups = self.variables = self.depth = 0
        self.satisfied = True
        self.too_large = False

    @property
    def forks(self) -> list[str]:
        return list(self.formula.together)

    def fits(self, k: int) -> bool:
        """Whether the whole tree of k forks on every path does."""
        return clause_bound(self.formula.coding.split, 1 << k, k + self.slack) <= self.room

    def advance(self, group: Callable[[int], Iterable[str]], k: int, turn: int) -> bool | None:
        """Whether the first k groups can be satisfied, or None if the turn ends first."""
        end = self.solver.conflicts() + turn
        while not self.satisfied or self.groups < k:
            left = end - self.solver.conflicts()
            if left <= 0 or (self.satisfied and not self._add(list(group(self.groups)))):
                return None
            answer = self.solver.solve(min(left, SLICE))
            if answer is False:
                return False
            self.satisfied = bool(answer)
        return True

    def refute(self, k: int, turn: int) -> bool | None:
        """Advance through the tree of k forks on every path, in the refuter's order."""
        return self.advance(partial(leftmost_first, k), k + 1, turn)

    def _add(self, forks: list[str]) -> bool:
        forks = [fork for fork in forks if fork not in self.formula.together]
        formula, depth = self.formula, max([self.depth, *map(len, forks)])
        lines, rounds = len(formula.lines) + len(forks), depth + 1 + self.slack
        self.too_large = clause_bound(formula.coding.split, lines, rounds) > self.room
        if self.too_large:
            return False
        for fork in forks:
            formula.fork(fork)
        self.solver.add(range(self.variables + 1, formula.last_wire + 1), formula.clauses)
        formula.clauses.clear()
        self.groups, self.variables, self.depth = self.groups + 1, formula.last_wire, depth
        self.satisfied = False
        return True

    def tree(self) -> SolverBound:
        coding, is_true = self.formula.coding, self.solver.model()

        def values(literals: list[int]) -> list[int]:
            return [value_of(is_true, literal) for literal in literals]

        lines = self.formula.lines
        functions = (coding.function(values(line.function.parameters)) for line in lines.values())
        start = coding.state(values(lines[""].states[0]))
        return tree_finding(self.problem, start, functions, self.depth + 1 + self.slack)


def race(
    problem: Problem,
    lower: int,
    upper: int,
    conflicts_allowed: int,
    new_solver: Callable[[], Solver],
    effort: float = math.inf,
) -> Iterator[SolverBound]:
    """With a finite effort, give up in silence after about so many conflicts."""
    if last := find_last_fork(problem, int(min(SLICE, effort / 16)), max(1, conflicts_allowed)):
        problem = replace(problem, horizon=last.round)
        yield SolverBound("upper", last.round, last.extend({"kind": "lemma", "name": "horizon"}))
        upper = min(upper, last.round)
    if effort <= BRIEF_CONFLICTS:
        for found in templates(problem, lower, upper):
            yield found
            lower = found.bound
    if problem.horizon is None and lower < upper and (reason := likely_obstacle(problem, False)):
        if effort == math.inf:
            raise TooLarge(f"no last fork was found, and {reason}")
        return
    for found in _climb(problem, lower, upper, conflicts_allowed, new_solver, effort):
        if last and found.side == "upper":
            found = found._replace(proof=last.extend(found.proof))
        yield found


def _climb(
    problem: Problem,
    lower: int,
    upper: int,
    conflicts_allowed: int,
    new_solver: Callable[[], Solver],
    effort: float,
) -> Iterator[SolverBound]:
    rounds, room = rounds_that_matter(problem), min(MAX_CLAUSES, CLAUSES_PER_CONFLICT * effort)
    attempt = partial(Attempt, problem, room=room)
    builder, spent = attempt(0, new_solver()), 0
    while lower < upper:
        k = lower + 1
        slack, turn = rounds - k, FIRST_TURN
        if builder.slack > slack:
            builder = attempt(slack, new_solver())
        # A deep level is slow to write down, and a few of its forks may be enough.
        glances = k > GLANCE_DEPTH and new_solver is Cadical and conflicts_allowed >= GLANCE
        if glances and (forks := _glance(problem, k, 2)):
            yield from _refuted(problem, lower, forks, conflicts_allowed)
            return
        refuter = attempt(slack, new_solver())
        while True:
            last, answer = builder, builder.advance(level, k, turn) if builder.fits(k) else None
            if answer is False and builder.slack < slack:
                builder = attempt(min(slack, 2 * builder.slack + 1), new_solver())
                answer = None
            if answer is None:
                # A conflict takes longer in a larger formula.
                share = max(1, min(8, builder.variables // max(1, refuter.variables)))
                last, answer = refuter, refuter.refute(k, share * turn)
            if answer is not None:
                break
            spent, turn = spent + 2 * turn, min(2 * turn, SLICE)
            if spent > effort or (refuter.too_large and not builder.fits(k)):
                yield from _descend(problem, k, upper)
                if effort < math.inf:
                    return
                raise TooLarge(f"the formula for {k} mistakes is past {MAX_CLAUSES:,} clauses")
        if answer:
            yield (found := last.tree())
            lower = found.bound
            continue
        affordable = last.solver.conflicts() <= conflicts_allowed
        yield from _refuted(
            problem, lower, last.forks, int(min(conflicts_allowed, effort)) * affordable
        )
        return


def _descend(problem: Problem, least: int, upper: int) -> Iterator[SolverBound]:
    """Where the race has stalled, the leftmost paths may still rule out the deepest trees."""
    for k in range(upper, least, -1):
        if not (forks := next(filter(None, map(partial(_glance, problem, k), (1, 2, 3))), None)):
            return
        yield from _refuted(problem, k - 1, forks, 4 * GLANCE)


def _glance(problem: Problem, k: int, groups: int) -> list[str] | None:
    """The refuter's first groups of forks, if they rule out k mistakes at once."""
    refuter = Attempt(problem, max(0, rounds_that_matter(problem) - k), Cadical(), GLANCE_CLAUSES)
    forks = dict.fromkeys(u for group in range(groups) for u in leftmost_first(k, group))
    return refuter.forks if refuter.advance(lambda _: forks, 1, GLANCE) is False else None


def _refuted(
    problem: Problem, bound: int, forks: list[str], conflicts: int
) -> Iterator[SolverBound]:
    yield SolverBound("upper", bound)
    if conflicts:
        yield SolverBound("upper", bound, refutation_proof(problem, bound, forks, conflicts))


def refute(
    problem: Problem, lower: int, upper: int, conflicts_allowed: int
) -> Iterator[SolverBound]:
    """A proof of an upper bound that was found another way, if the refuter alone gets one."""
    conflicts = conflicts_allowed // POSITIONS_PER_CONFLICT
    # The checker's clauses break no symmetry, so each round that can be spared matters.
    last = find_last_fork(problem, min(SLICE, conflicts), conflicts_allowed)
    if last and last.steps:
        problem = replace(problem, horizon=last.round)
    else:
        last = None
    rounds = rounds_that_matter(problem)
    if clause_bound(problem.cls.coding.split, upper + 2, rounds) > conflicts_allowed:
        return
    refuter = Attempt(problem, max(0, rounds - upper - 1), Cadical())
    if refuter.refute(upper + 1, conflicts) is False:
        proof = refutation_proof(problem, upper, refuter.forks, conflicts_allowed)
        yield SolverBound("upper", upper, last.extend(proof) if last else proof)
    elif refuter.satisfied and refuter.groups > upper + 1:
        yield refuter.tree()  # the bounds will cross, and report the fault


def refutation_proof(problem: Problem, bound: int, forks: list[str], conflicts: int) -> Json:
    """Refute the checker's own clauses, or give None if that takes more conflicts.

    They break no symmetry, so they may need more of the tree than the search did. If the whole
    tree fits them, the search was wrong.
    """
    coding, slack = problem.cls.coding, max(0, rounds_that_matter(problem) - bound - 1)
    formula, group = plain_forks.PlainForks(coding, slack, problem.start), 0
    while True:
        fresh = [fork for fork in forks if fork not in formula.agree]
        lines = len(formula.agree) + len(fresh) + 1
        if clause_bound(coding.split, lines, bound + 1 + slack) > MAX_CLAUSES:
            return None
        for fork in fresh:
            formula.fork(fork)
        try:
            if steps := refutation_steps(formula.clauses, conflicts) if fresh else None:
                found = {
                    "encoding": plain_forks.ENCODING,
                    "forks": [*formula.agree],
                    "steps": steps,
                }
                return {"kind": "refutation", **found}
            if fresh:
                return None
        except Satisfiable:
            if len(formula.agree) + 1 == 2 << bound:
                raise
        forks, group = list(leftmost_first(bound + 1, group)), group + 1
