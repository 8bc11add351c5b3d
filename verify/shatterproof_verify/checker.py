"""Check a certificate or a file of streams, and say what was proved."""

import itertools
import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from shatterproof_model.captions import Captions, text
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, printable
from shatterproof_model.games.tables import Tabulated
from shatterproof_model.problem import Problem, statement
from shatterproof_model.resources import Stop, alarm
from shatterproof_model.terms import Json, Value
from shatterproof_verify.certificate import SIDES, Certificate
from shatterproof_verify.files import reading
from shatterproof_verify.flat import Effort
from shatterproof_verify.labels import contradicted, summary, wear
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rejection import Rejected, require
from shatterproof_verify.shell.checkpoint import read_checkpoint
from shatterproof_verify.shell.stream_files import Record, find_records
from shatterproof_verify.shell.streams import Tally, check_streams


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
    timed_out: bool = False  # then the file is neither verified nor rejected
    labels: Captions = field(default_factory=Captions)  # not vouched for
    compiled: bool = False  # whether numba's code did some of the checking
    resumed: bool = False  # whether a checkpoint vouched for some of it

    def __bool__(self) -> bool:
        return self.verified

    def to_json(self) -> dict[str, Json]:
        if self.problem is None:
            late = {"timed_out": True} if self.timed_out else {}
            return {"verified": False, "lower": None, "upper": None, "reason": self.reason, **late}
        return {
            "verified": True,
            **self.problem.named_json(),
            "lower": self.problem.spell(self.lower),
            "upper": self.problem.spell(self.upper),
            "proofs": self.proofs,
            **({"compiled": True} if self.compiled else {}),
            **({"resumed": True} if self.resumed else {}),
            **self._about(self.problem.cls),
            **({} if self.streams is None else self.streams.to_json()),
        }

    def __str__(self) -> str:
        if self.problem is None:
            return printable(f"{'UNDECIDED' if self.timed_out else 'REJECTED'}: {self.reason}")
        kinds = ", ".join(f"{side} by {kind}" for side, kind in self.proofs.items())
        kinds += "; compiled by numba" if self.compiled else ""
        kinds += "; resumed from a checkpoint" if self.resumed else ""
        head = printable(f"verified: {statement(self.problem, self.lower, self.upper)} ({kinds})")
        lines = [head if self.streams is None else f"{head}, with {self.streams}"]
        if self.problem.cls.is_data:
            lines.append(f"  digest of the class    {self.problem.cls.digest}")
            if label := summary(self.labels):
                lines.append(f"  label, not vouched for {printable(label)}")
            start = self.problem.start
            if start is not None and self.labels.values and not self.problem.cls.captions.values:
                named = printable(",".join(map(text, self.labels.own(start))))
                lines.append(f"  the start is given by its values' places; it is labelled {named}")
        for name, tables in self.problem.options:
            if isinstance(tables, Tabulated):
                lines.append(f"  digest of --{name:<11}{tables.digest}")
                if not tables.source and tables.raw.get("name"):
                    lines.append(f"  label, not vouched for {printable(tables.raw['name'][:300])}")
        return "\n".join(lines)

    def _about(self, cls: FunctionClass) -> dict[str, Json]:
        said = self.labels.to_json()
        labels = {part: said[part] for part in ("name", "keys", "description") if part in said}
        return {"digest": cls.digest, "unchecked_labels": labels} if cls.is_data else {}


@dataclass
class Watch:
    """The time and the cores that a check has, what it is doing, and what it expects."""

    deadline: float = math.inf  # on the clock of time.monotonic
    jobs: int = 1
    doing: str = "reading the file"
    about: FunctionClass | None = None  # the class that the file must be about
    confirm: Callable[[Certificate], None] = lambda certificate: None  # that it is about some game
    compile: bool | None = None  # as in Effort
    checkpoint: Path | None = None
    effort: Effort = field(default_factory=Effort)  # of the check that is under way

    def poll(self) -> None:
        if time.monotonic() > self.deadline:
            raise Stop


def check(raw: Json, only: str | None = None, watch: Watch | None = None) -> Verdict:
    """Check every side that the certificate claims, or just the side `only`."""
    return judge(lambda watch: _check_sides(raw, only, watch), watch or Watch())


def check_file(
    path: str | os.PathLike[str], only: str | None = None, watch: Watch | None = None
) -> Verdict:
    """Check a certificate or a file of streams. Raises InputError if it cannot be read."""

    def work(watch: Watch) -> Verdict:
        with reading(Path(path)) as source:
            head, records = find_records(source)
            if records is not None:
                return _check_streams(records, only, watch)
            raw = source.json(head)
        return _check_sides(raw, only, watch)

    return judge(work, watch or Watch())


def judge(work: Callable[[Watch], Verdict], watch: Watch) -> Verdict:
    """Do the work until the deadline, and turn a rejection into a verdict."""
    try:
        with alarm(watch.deadline) if watch.deadline < math.inf else nullcontext():
            return work(watch)
    except Rejected as rejection:
        return Verdict(False, reason=str(rejection))
    except Stop:
        reason = f"time ran out while {watch.doing}{watch.effort.progress}"
        return Verdict(False, reason=reason, timed_out=True)


def sides_to_check(certificate: Certificate, only: str | None, watch: Watch) -> dict[str, Value]:
    if only not in (None, *SIDES):
        raise InputError("only must be lower or upper")
    if watch.about and watch.about.digest != (cls := certificate.problem.cls).digest:
        found = f"a class with the digest {cls.digest}" if cls.is_data else cls.name
        raise Rejected("class", f"the file is about {found}, not {watch.about.name}")
    if watch.about:
        part = contradicted(certificate.labels, watch.about)
        require(not part, "class", f"the labels' {part} are not those of {watch.about.name}")
        certificate.problem.cls.source = watch.about.source  # the verdict can now name it
    watch.confirm(certificate)
    bounds = {side: b for side, b in certificate.bounds.items() if only in (None, side)}
    require(bounds, "missing proof", f"the certificate claims no {only} bound")
    return bounds


def _check_sides(raw: Json, only: str | None, watch: Watch) -> Verdict:
    watch.doing = "reading the claim"
    certificate = Certificate.from_json(raw)
    problem, bounds, kinds = certificate.problem, sides_to_check(certificate, only, watch), {}
    read_checkpoint(watch.checkpoint)  # so that a wrong file is not blamed on the proof
    effort = watch.effort = Effort(watch.jobs, watch.compile, watch.checkpoint)
    for side, bound in bounds.items():
        watch.doing = f"checking the {side} bound"
        proof = certificate.proofs[side]
        kinds[side] = check_side(problem, side, bound, proof, watch.poll, effort)
    labels = certificate.labels
    if problem.cls.is_data:  # no other class has labels
        # Only the class that the user named can vouch for the values in which a start is spelled.
        values = watch.about.captions.values if watch.about else ()
        wear(problem.cls, replace(labels, values=values))
    lower, upper = bounds.get("lower"), bounds.get("upper")
    verdict = Verdict(True, problem, lower, upper, kinds, labels=labels)
    return replace(verdict, compiled=effort.was_compiled, resumed=effort.was_resumed)


def _check_streams(records: Iterator[Record], only: str | None, watch: Watch) -> Verdict:
    """The first stream carries a certificate. Every stream is held to its lower bound's tree."""
    place, first = next(records)
    carried = "certificate" in first
    require(carried, "missing proof", f"{place}, the first stream, has no certificate")
    verdict = _check_sides(first["certificate"], only, watch)
    require(verdict.lower is not None, "missing proof", "streams need a lower bound")
    watch.doing = "checking the streams"

    def watched() -> Iterator[Record]:
        for record in itertools.chain([(place, first)], records):
            watch.poll()
            yield record

    tally = check_streams(Certificate.from_json(first["certificate"]), watched(), watch.poll)
    return replace(verdict, streams=tally)
