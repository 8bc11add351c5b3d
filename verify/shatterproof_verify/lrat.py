"""Check an LRAT refutation whose steps all follow by unit propagation.

A step reads `number literals 0 hints 0`. Steps are numbered consecutively, after the formula's
clauses. With the step's literals false, each hinted clause in turn must force one more literal,
and the last must be false altogether. The last step must be the empty clause.
"""

import re

from shatterproof_encodings.formula import Clause
from shatterproof_model.terms import Json, Poll
from shatterproof_verify.rules import Rejected, require

NUMBER = r"[1-9][0-9]{0,11}+"
STEP = re.compile(rf"({NUMBER})((?: -?{NUMBER})*+) 0((?: {NUMBER})++) 0")


def check_refutation(formula: list[Clause], steps: list[Json], poll: Poll) -> None:
    clauses: list[Clause] = [[], *formula]  # numbered from 1
    for step in steps:
        poll()
        place = f"step {len(clauses)}"
        parts = STEP.fullmatch(step) if type(step) is str else None
        if parts is None or int(parts[1]) != len(clauses):
            raise Rejected("refutation", f"{place} must read '{len(clauses)} literals 0 hints 0'")
        false = set(map(int, parts[2].split()))
        derived = list(false)
        *units, conflict = hints = list(map(int, parts[3].split()))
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
