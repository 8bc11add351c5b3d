"""Check a certificate or a file of streams, and say what was proved."""

import itertools
import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from shatterproof_model.errors import InputError
from shatterproof_model.problem import Problem, statement
from shatterproof_model.terms import Json, Poll, Value
from shatterproof_verify.certificate import SIDES, Certificate
from shatterproof_verify.files import finish_json, reading
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rules import Rejected, require
from shatterproof_verify.stream_files import Record, find_records
from shatterproof_verify.streams import Tally, check_streams


@dataclass(frozen=True)
class Verdict:
    """`lower` and `upper` are as proved, and `proofs` names the kind of proof behind each."""

    verified: bool
    problem: Problem | None = None
    lower: Value | None = None
    upper: Value | None = None
    proofs: dict[str, str] = field(default_factory=dict)
    reason: str | None = None
    streams: Tally | None = None  # for a file of streams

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
            **({} if self.streams is None else self.streams.to_json()),
        }

    def __str__(self) -> str:
        if self.problem is None:
            return f"REJECTED: {self.reason}"
        kinds = ", ".join(f"{side} by {kind}" for side, kind in self.proofs.items())
        text = f"verified: {statement(self.problem, self.lower, self.upper)} ({kinds})"
        return text if self.streams is None else f"{text}, with {self.streams}"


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
    """Check a certificate or a file of streams. Raises InputError if it cannot be read."""
    file = Path(path)
    with reading(file) as opened:
        head, records = find_records(opened, file)
        if records is not None:
            return _check_streams(records, only)
        raw = finish_json(head, opened, file)
    return check(raw, only)


def _check_streams(records: Iterator[Record], only: str | None) -> Verdict:
    """The first stream carries a certificate. Every stream is held to its lower bound's tree."""
    place, first = next(records)
    if "certificate" not in first:
        return Verdict(
            False, reason=f"missing proof: {place}, the first stream, has no certificate"
        )
    verdict = check(first["certificate"], only)
    if not verdict:
        return verdict
    try:
        require(verdict.lower is not None, "missing proof", "streams need a lower bound")
        certificate = Certificate.from_json(first["certificate"])
        tally = check_streams(certificate, itertools.chain([(place, first)], records))
    except Rejected as rejection:
        return Verdict(False, reason=str(rejection))
    return replace(verdict, streams=tally)
