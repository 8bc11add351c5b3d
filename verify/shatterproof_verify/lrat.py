"""Check an LRAT refutation whose steps all follow by unit propagation.

A step reads `number literals 0 hints 0`. Steps are numbered consecutively, after the formula's
clauses. With the step's literals false, each hinted clause in turn must force one more literal,
and the last must be false altogether. The last step must be the empty clause.
"""

import contextlib
import json
import re

from shatterproof_model.terms import Json, Poll
from shatterproof_verify.rejection import Rejected, require

Clause = list[int]

NUMBERS = re.compile(r"[-0-9 ]+")


def check_refutation(formula: list[Clause], steps: list[Json], poll: Poll) -> None:
    clauses: list[Clause] = [[], *formula]  # numbered from 1
    for step in steps:
        poll()
        place = f"step {len(clauses)}"
        literals, hints = _read(step, len(clauses))
        false = set(literals)
        derived = list(false)
        *units, conflict = hints
        require(min(hints) > 0, "hint", f"{place} cites a clause below 1")
        require(max(hints) < len(clauses), "hint", f"{place} cites a clause that is not yet there")
        for hint in units:
            free = [literal for literal in clauses[hint] if literal not in false]
            if len(free) != 1:
                raise Rejected("hint", f"in {place}, clause {hint} is not a unit")
            false.add(-free[0])
        if not false.issuperset(clauses[conflict]):
            raise Rejected("hint", f"in {place}, clause {conflict} is not a conflict")
        clauses.append(derived)
    require(steps and not clauses[-1], "refutation", "it ends before the empty clause")


def _read(step: Json, number: int) -> tuple[list[int], list[int]]:
    """A step's literals and hints. As in JSON, a number has no leading zero."""
    if type(step) is str and NUMBERS.fullmatch(step) and "-0" not in step:
        with contextlib.suppress(ValueError):
            first, *rest, last = json.loads(f"[{step.replace(' ', ',')}]")
            end = rest.index(0)
            if (first, last) == (number, 0) and rest[end + 1 :]:
                return rest[:end], rest[end + 1 :]
    raise Rejected("refutation", f"step {number} must read '{number} literals 0 hints 0'")
