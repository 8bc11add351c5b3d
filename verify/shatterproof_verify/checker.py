"""Check a certificate, and say what was proved."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from shatterproof_encodings.errors import InputError
from shatterproof_verify.certificate import SIDES, Certificate
from shatterproof_verify.files import read_json
from shatterproof_verify.problem import MEASURES, Problem, Value
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rules import Json, Poll, Rejected, require


@dataclass(frozen=True)
class Verdict:
    """`lower` and `upper` are as proved, and `proofs` names the kind of proof behind each."""

    verified: bool
    problem: Problem | None = None
    lower: Value | None = None
    upper: Value | None = None
    proofs: dict[str, str] = field(default_factory=dict)
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.verified

    def to_json(self) -> dict[str, Json]:
        if self.problem is None:
            return {"verified": False, "lower": None, "upper": None, "reason": self.reason}
        return {
            "verified": True,
            **self.problem.to_json(),
            "class": self.problem.cls.name,
            "lower": self.problem.spell(self.lower),
            "upper": self.problem.spell(self.upper),
            "proofs": self.proofs,
        }

    def __str__(self) -> str:
        if self.problem is None:
            return f"REJECTED: {self.reason}"
        kinds = ", ".join(f"{side} by {kind}" for side, kind in self.proofs.items())
        return f"verified: {statement(self.problem, self.lower, self.upper)} ({kinds})"


def statement(problem: Problem, lower: Value | None, upper: Value | None) -> str:
    """Such as "C_6 = 5 for threshold:n=4"."""
    symbol = MEASURES[problem.measure].symbol
    symbol += "" if problem.horizon is None else f"_{problem.horizon}"
    symbol += "" if problem.gamma is None else f"({problem.gamma})"
    if lower == upper:
        relation = f"{symbol} = {lower}"
    elif upper is None:
        relation = f"{symbol} >= {lower}"
    else:
        relation = f"{symbol} <= {upper}" if lower is None else f"{lower} <= {symbol} <= {upper}"
    start = "" if problem.start is None else f" from {problem.cls.show(problem.start)}"
    return f"{relation} for {problem.cls.name}{start}"


def check(raw: Json, only: str | None = None, poll: Poll = lambda: None) -> Verdict:
    """Check every side that the certificate claims, or just the side `only`."""
    if only not in (None, *SIDES):
        raise InputError("only must be lower or upper")
    try:
        certificate = Certificate.from_json(raw)
        problem = certificate.problem
        bounds = {side: b for side, b in certificate.bounds.items() if only in (None, side)}
        require(bounds, "missing proof", f"the certificate claims no {only} bound")
        kinds = {
            side: check_side(problem, side, bound, certificate.proofs[side], poll)
            for side, bound in bounds.items()
        }
    except Rejected as rejection:
        return Verdict(False, reason=str(rejection))
    return Verdict(True, problem, bounds.get("lower"), bounds.get("upper"), kinds)


def verify(path: str | os.PathLike[str], only: str | None = None) -> Verdict:
    """Check a certificate file. Raises InputError if it cannot be read."""
    return check(read_json(Path(path)), only)
