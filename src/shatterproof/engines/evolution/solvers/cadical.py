"""CaDiCaL, through python-sat: as an incremental solver, and as a source of LRAT proofs."""

import bisect
import os
import tempfile
from collections.abc import Callable, Iterable

import pysolvers
from pysat.solvers import Cadical195

from shatterproof.runtime.bounds import EngineFault
from shatterproof_encodings.formula import Clause

SLICE = 20_000  # conflicts; between slices, the process notices that its parent has gone
# Sparse functions first, and few restarts: trees are found in a fraction of the conflicts.
OPTIONS = {"stabilizeonly": 1, "phase": 0, "chrono": 0, "inprocessing": 0, "lucky": 0, "walk": 0}
MAX_TRACE_BYTES = 1 << 30


class Satisfiable(EngineFault):
    """Clauses that were to be refuted have a solution."""


class Cadical:
    def __init__(self) -> None:
        self.solver = Cadical195()
        self.solver.configure(OPTIONS)

    def add(self, variables: range, clauses: list[Clause]) -> None:
        for clause in clauses:
            self.solver.add_clause(clause)

    def solve(self, conflicts: int) -> bool | None:
        self.solver.conf_budget(conflicts)
        answer: bool | None = self.solver.solve_limited()
        return answer

    def conflicts(self) -> int:
        return int(self.solver.accum_stats()["conflicts"])

    def model(self) -> Callable[[int], bool]:
        return set(self.solver.get_model()).__contains__


def value_of(model: Callable[[int], bool], literal: int) -> int:
    """A circuit's literal, 0 or 1, in a solver's model."""
    return (literal > 1 and model(literal >> 1)) ^ literal & 1


def refutation_steps(clauses: list[Clause], conflicts: int) -> list[str] | None:
    """An LRAT proof that the clauses are unsatisfiable, or None if it takes more conflicts."""
    if [] in clauses:
        return [f"{len(clauses) + 1} 0 {clauses.index([]) + 1} 0"]
    cadical = Cadical()
    with tempfile.TemporaryFile() as trace, cadical.solver as solver:
        # python-sat offers only DRAT, so LRAT takes its private calls.
        solver.configure({"lrat": 1, "binary": 0})
        stream = pysolvers.cadical195_tracepr(solver.cadical, trace)
        solver.prfile = trace
        cadical.add(range(0), clauses)
        while (satisfiable := cadical.solve(min(SLICE, conflicts))) is None:
            too_long = os.fstat(trace.fileno()).st_size > MAX_TRACE_BYTES
            if too_long or cadical.conflicts() >= conflicts:
                return None
        if satisfiable:
            raise Satisfiable("two solvers disagree on whether a formula is satisfiable")
        pysolvers.flushpr(stream)
        trace.seek(0)
        return _trimmed(trace, len(clauses))


def _trimmed(trace: Iterable[bytes], inputs: int) -> list[str]:
    """The steps that the empty clause rests on, renumbered to follow the input clauses."""
    steps: dict[int, bytes] = {}
    for line in trace:
        number, rest = line.split(b" ", 1)
        if not rest.startswith(b"d"):
            steps[int(number)] = b" " + rest
            if rest.startswith(b"0"):
                break
    else:
        raise OSError("the solver's proof was cut short, perhaps for lack of disk space")

    derived, used, kept = list(steps), {int(number)}, []
    for step in reversed(derived):
        text = steps.pop(step)
        if step in used:
            literals, hints = text.split(b" 0 ", 1)
            used.update(map(int, hints.split()))
            kept.append((step, literals, hints))
    kept.reverse()

    # CaDiCaL derives clauses while it reads. The inputs are the numbers that no step defines.
    names = {b"%d" % old: str(old - bisect.bisect(derived, old)) for old in used}
    names.update((b"%d" % old, str(new)) for new, (old, _, _) in enumerate(kept, inputs + 1))
    return [
        f"{new}{literals.decode()} 0 {' '.join([names[hint] for hint in hints.split()])}"
        for new, (_, literals, hints) in enumerate(kept, inputs + 1)
    ]
