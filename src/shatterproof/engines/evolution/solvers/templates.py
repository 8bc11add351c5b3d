"""A wiring's template, by SAT. Its formula grows with the rounds, where a tree's doubles.

The clauses are the rules of docs/reference/proofs.md, with each edge absent, fixed, or free and
shown once.
"""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from shatterproof.engines.evolution.solvers.cadical import SLICE, Cadical, value_of
from shatterproof.engines.evolution.solvers.worker import SolverBound
from shatterproof_encodings.formula import Formula
from shatterproof_model.circuits.arithmetic import positive
from shatterproof_model.circuits.circuit import FALSE, TRUE
from shatterproof_model.problem import Problem
from shatterproof_model.terms import vector

MAX_ROUNDS = 32
MAX_CELLS = 1 << 14  # edges times rounds


class TemplateFormula(Formula):
    def __init__(self, rows: Sequence[Mapping[int, int]], problem: Problem, rounds: int) -> None:
        super().__init__()
        self.rows, edges = rows, [(i, j) for i, row in enumerate(rows) for j in row]
        given = problem.start
        self.start = [self.input() for _ in rows] if given is None else list(vector(given))
        self.fixed = {edge: self.input() for edge in edges}
        self.shown = [{edge: self.input() for edge in edges} for _ in range(rounds)]
        self.forks = [self._one_of(list(shown.values())) for shown in self.shown]
        self.present = {
            edge: self._one_of([self.fixed[edge], *(shown[edge] for shown in self.shown)])
            for edge in edges
        }
        unshown = {edge: self.all([self.present[edge], self.fixed[edge] ^ 1]) for edge in edges}
        on, not_off = self.start, self.start
        for shown in self.shown:
            unshown = {edge: self.all([unshown[edge], shown[edge] ^ 1]) for edge in edges}
            nodes = [self._node(i, on, not_off, shown, unshown) for i in range(len(rows))]
            on, not_off = map(list, zip(*nodes, strict=True))

    def above(self, terms: Sequence[tuple[int, int]], level: int) -> int:
        """Whether the weights of the true literals sum to more than `level`."""
        total = Counter({TRUE: -level})
        for literal, weight in terms:
            total[literal] += weight
        return positive(self, total)

    def _one_of(self, literals: list[int]) -> int:
        """Require at most one, and return whether there is one."""
        some = FALSE
        for literal in literals:
            self.require(some ^ 1, literal ^ 1)
            some = self.any([some, literal])
        return some

    def _node(
        self,
        i: int,
        on: list[int],
        not_off: list[int],
        shown: Mapping[tuple[int, int], int],
        unshown: Mapping[tuple[int, int], int],
    ) -> tuple[int, int]:
        """Whether node i is on next, and whether it is on or open."""
        least, most = [], []
        for j, weight in self.rows[i].items():
            surely = self.all([self.fixed[i, j], on[j]]), weight
            maybe = self.all([self.present[i, j], not_off[j]]), weight
            least.append(surely if weight > 0 else maybe)
            most.append(maybe if weight > 0 else surely)
        is_on, may_be_on = self.above(least, 0), self.above(most, 0)
        for j, weight in self.rows[i].items():
            self.require(unshown[i, j] ^ 1, not_off[j] ^ 1, is_on, may_be_on ^ 1)
            for need in on[j], self.above(most, abs(weight)) ^ 1, self.above(least, -abs(weight)):
                self.require(shown[i, j] ^ 1, need)
        return is_on, may_be_on


def templates(problem: Problem, lower: int, upper: int) -> Iterator[SolverBound]:
    """Ever better templates, while each takes a short search."""
    rows = problem.cls.weights.edges if problem.cls.weights else None
    if not rows or lower >= upper:
        return
    rounds = min(MAX_ROUNDS, problem.horizon or MAX_ROUNDS, MAX_CELLS // sum(map(len, rows)))
    formula, solver = TemplateFormula(rows, problem, rounds), Cadical()
    while lower < upper:
        formula.require(formula.above([(fork, 1) for fork in formula.forks], lower))
        solver.add(range(0), formula.clauses)
        formula.clauses.clear()
        if not solver.solve(SLICE):
            return
        holds = partial(value_of, solver.model())
        free = [
            [t, i, j, rows[i][j]]
            for t, shown in enumerate(formula.shown, 1)
            for i, j in itertools.compress(shown, map(holds, shown.values()))
        ]
        fixed = [[i, j, rows[i][j]] for (i, j), literal in formula.fixed.items() if holds(literal)]
        start, lower = list(map(holds, formula.start)), len(free)
        proof = {"kind": "template", "start": start, "fixed": fixed, "free": free}
        yield SolverBound("lower", lower, proof)
