"""Questions about version spaces, answered by one incremental SAT solver.

The solver knows a single unknown function, and a copy of the step circuit for each state that it
was lately asked about. A version space is a list of assumptions on those copies' outputs.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence

from pysat.solvers import Minisat22

from shatterproof_encodings.formula import Formula, dimacs
from shatterproof_encodings.unknown import UnknownFunction
from shatterproof_model.circuits.circuit import TRUE
from shatterproof_model.circuits.coding import Coding, chunks
from shatterproof_model.errors import TooLarge
from shatterproof_model.terms import Function, Poll

Bits = tuple[int, ...]
Space = tuple[tuple[Bits, Bits], ...]  # the transitions that a member must make
Ties = Sequence[tuple[int, int]]

PROPAGATIONS = 500_000  # between two polls
SPARE_CLAUSES = 10_000


class Oracle:
    def __init__(self, coding: Coding, poll: Poll, patient: bool = True) -> None:
        """Unless it is `patient`, a question that is hard for its size raises TooLarge."""
        self.coding, self.poll, self.patient = coding, poll, patient
        self._forget()

    def images(self, space: Space, x: Bits, ties: Ties) -> Iterator[Bits]:
        """The images y of x that have y[i] >= y[j] for each tie (i, j)."""

        def question() -> tuple[list[int], list[int]]:
            y = self._outputs(x)
            ordered = [self.formula.any([y[i], y[j] ^ 1]) for i, j in ties]
            return self._assumptions(space) + self._signed(ordered), self._signed(y)

        return self._values(question)

    def has_members(self, space: Space, count: int) -> bool:
        """Whether at least so many assignments of the parameters lie in the space."""
        return next(itertools.islice(self.members(space), count - 1, None), None) is not None

    def witness(self, space: Space) -> Function:
        return self.coding.function(next(self.members(space)))

    def members(self, space: Space) -> Iterator[Bits]:
        return self._values(
            lambda: (self._assumptions(space), self._signed(self.function.parameters))
        )

    def _values(self, question: Callable[[], tuple[list[int], list[int]]]) -> Iterator[Bits]:
        """Each value that some literals can take under some assumptions, once.

        Every value after the first agrees with an earlier one up to a place, and differs there.
        """
        if self.size > self.room:
            self._forget()
        solver = None
        pending: list[tuple[Bits, int]] = [((), -1)]
        while pending:
            if solver is not self.solver:  # at first, and if it was replaced between two values
                assumptions, literals = question()
                solver = self._updated_solver()
            earlier, place = pending.pop()
            fixed = [
                v if bit else -v for v, bit in zip(literals, earlier[: place + 1], strict=False)
            ]
            if fixed:
                fixed[-1] = -fixed[-1]
            if self._satisfiable(assumptions + fixed):
                model = self.solver.get_model()
                value = tuple([1 if model[abs(v) - 1] == v else 0 for v in literals])
                pending += [(value, later) for later in range(place + 1, len(literals))]
                yield value

    def _satisfiable(self, assumptions: list[int]) -> bool:
        for _ in itertools.count() if self.patient else range(4 + self.size // SPARE_CLAUSES):
            self.poll()
            self.solver.prop_budget(PROPAGATIONS)
            # With `expect_interrupt`, python-sat leaves Ctrl-C to Python.
            answer: bool | None = self.solver.solve_limited(assumptions, expect_interrupt=True)
            if answer is not None:
                return answer
        raise TooLarge("the solver cannot settle the question")

    def _forget(self) -> None:
        """Every solution assigns every copy, so old copies slow the solver down."""
        self.solver, self.formula = Minisat22(), Formula()
        self.true = self.formula.input()
        self.formula.require(self.true)
        self.function = UnknownFunction(self.formula, self.coding.split)
        self.outputs: dict[Bits, list[int]] = {}
        self.pinned: dict[tuple[Bits, Bits], list[int]] = {}
        self.size = self.room = 0

    def _updated_solver(self) -> Minisat22:
        if clauses := self.formula.clauses:
            last = self.formula.last_wire  # a model leaves out variables past the last one seen
            for batch in chunks([[last, -last], *clauses], SPARE_CLAUSES):
                self.poll()
                self.solver.append_formula(batch)
            self.size += len(clauses)
            self.room = self.room or 4 * self.size + SPARE_CLAUSES
            clauses.clear()
        return self.solver

    def _outputs(self, x: Bits) -> list[int]:
        if x not in self.outputs:
            self.poll()
            self.outputs[x] = self.function(x)
        return self.outputs[x]

    def _assumptions(self, space: Space) -> list[int]:
        assumptions = []
        for step in space:
            if step not in self.pinned:
                pairs = zip(self._outputs(step[0]), step[1], strict=True)
                self.pinned[step] = self._signed([literal ^ bit ^ 1 for literal, bit in pairs])
                self.size += 1
            assumptions += self.pinned[step]
        return assumptions

    def _signed(self, literals: list[int]) -> list[int]:
        """DIMACS literals, where a variable that is always true stands for the constants."""
        return [dimacs(v if v > TRUE else self.true ^ v ^ 1) for v in literals]
