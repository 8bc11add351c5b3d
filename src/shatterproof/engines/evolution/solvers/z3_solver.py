"""Z3, fed with the SMT-LIB text that `encode` writes."""

from collections.abc import Callable, Iterator

import z3

from shatterproof.engines.evolution.solvers.orbits import tree_finding
from shatterproof.engines.evolution.solvers.sizes import standard_start
from shatterproof.engines.evolution.solvers.worker import SolverBound
from shatterproof_encodings.formats import smt_lines
from shatterproof_encodings.formula import Clause
from shatterproof_encodings.integers import IntegerFormula, numeral
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import vector

# Z3's default for non-linear integers stalls even at n = 3. As bit vectors they are easy.
INTEGER_TACTICS = ("simplify", "propagate-values", "nla2bv", "simplify", "bit-blast", "sat")


class Z3:
    def __init__(self) -> None:
        # A context of its own makes a solver's answers independent of earlier work.
        self.solver = z3.SolverFor("QF_FD", ctx=z3.Context())
        self.solver.set(ctrl_c=False)

    def add(self, variables: range, clauses: list[Clause]) -> None:
        self.solver.from_string("\n".join(smt_lines(variables, clauses)))

    def solve(self, conflicts: int) -> bool | None:
        self.solver.set(max_conflicts=conflicts)
        answer = self.solver.check()
        if answer != z3.unknown:
            return bool(answer == z3.sat)
        if "conflicts" not in (reason := self.solver.reason_unknown()):
            raise TooLarge(f"Z3 gave up: {reason}")
        return None

    def conflicts(self) -> int:
        return int(dict(iter(self.solver.statistics())).get("sat conflicts", 0))

    def model(self) -> Callable[[int], bool]:
        model, context = self.solver.model(), self.solver.ctx
        return lambda variable: bool(z3.is_true(model[z3.Bool(f"v{variable}", context)]))


def integer_trees(problem: Problem, lower: int, upper: int) -> Iterator[SolverBound]:
    """Look for trees inside a box of small numbers. Finding none there proves nothing."""
    maps, start = problem.cls.linear, standard_start(problem)
    assert maps is not None
    for k in range(lower + 1, upper + 1):
        formula, context = (
            IntegerFormula(maps.n, maps.rank, k, k, vector(start) if start else None),
            z3.Context(),
        )
        solver = z3.Then(*INTEGER_TACTICS, ctx=context).solver()
        solver.from_string("\n".join([*formula.lines(), *_box(formula)]))
        if solver.check() != z3.sat:
            return
        yield _integer_tree(problem, formula, solver.model())


def _box(formula: IntegerFormula) -> Iterator[str]:
    """Numbers from -1 to 1, and streams in echelon form with entries 0 and 1."""
    ranges = dict.fromkeys(formula.unknowns, (-1, 1))
    for states in formula.states.values():
        for t, state in enumerate(states):
            for i, name in enumerate(state):
                ranges[name] = (int(i == t), int(i <= t)) if t < formula.horizon else (0, 1)
    for name in formula.unknowns:
        low, high = map(numeral, ranges[name])
        yield f"(assert (= {name} {low}))" if low == high else f"(assert (<= {low} {name} {high}))"


def _integer_tree(problem: Problem, formula: IntegerFormula, model: z3.ModelRef) -> SolverBound:
    def values(names: list[str]) -> tuple[int, ...]:
        return tuple(model.eval(z3.Int(name, model.ctx), True).as_long() for name in names)

    def matrix(factors: list[list[list[str]]]) -> tuple[tuple[int, ...], ...]:
        w = tuple(map(values, factors[0]))
        if len(factors) == 1:
            return w
        columns = list(zip(*w, strict=True))
        return tuple(vector(problem.cls.apply(columns, values(row))) for row in factors[1])

    start = standard_start(problem) or values(formula.states[""][0])
    return tree_finding(problem, start, map(matrix, formula.factors.values()), formula.horizon)
