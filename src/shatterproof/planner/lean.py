"""`verify --lean`: hand a certificate to the checker that is proved sound in Lean."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from shatterproof.runtime.lean_program import PROGRAM, program, seconds_until
from shatterproof_model.errors import InputError, TooLarge, printable
from shatterproof_model.problem import Problem
from shatterproof_model.resources import Stop
from shatterproof_model.terms import Json
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.checker import Verdict, Watch, judge, sides_to_check
from shatterproof_verify.files import reading
from shatterproof_verify.shell.stream_files import find_records

VERIFIED, REJECTED, SEARCHED = "verified: ", "REJECTED: ", " (upper by its own search)"
NOT_COVERED = "the Lean checker does not cover"
DATA_FAMILIES = ("table", "maps", "rules", "wiring")
THRESHOLD_KEYS = {"family", "n", "degree", "weights"}


@dataclass(frozen=True)
class LeanVerdict(Verdict):
    claim: str = ""  # in that checker's words, so that it does not rest on this reading of the file
    listed: bool = False  # whether Python listed the tables that the claim is about

    def to_json(self) -> dict[str, Json]:
        listed = {"listed_by_python": True} if self.listed else {}
        return super().to_json() | {"lean": self.claim} | listed

    def __str__(self) -> str:
        lines = [f"verified in Lean: {self.claim}"]
        if self.problem and self.listed:
            lines.append(f"  listed by Python from  {self.problem.cls.name}")
        if self.problem and self.problem.cls.is_data:
            lines.append(f"  digest of the class    {self.problem.cls.digest}")
        return "\n".join(map(printable, lines))


def check_in_lean(raw: Json, only: str | None, watch: Watch) -> Verdict:
    """Raises InputError if that checker does not cover the certificate, or cannot be built."""
    return judge(lambda watch: _check(raw, only, watch, ""), watch)


def check_file_in_lean(path: str | os.PathLike[str], only: str | None, watch: Watch) -> Verdict:
    def work(watch: Watch) -> Verdict:
        with reading(Path(path)) as source:
            head, records = find_records(source)
            raw = source.json(head) if records is None else None
        if records is not None:
            raise InputError(f"{path}: {NOT_COVERED} a file of streams")
        return _check(raw, only, watch, f"{path}: ")

    return judge(work, watch)


def _needs_listing(problem: Problem) -> bool:
    """Lean takes this question, but cannot read this class. It refuses any other by itself."""
    cls = problem.cls
    is_threshold = cls.family == "threshold" and cls.description.keys() <= THRESHOLD_KEYS
    is_read = is_threshold or cls.family in DATA_FAMILIES
    return problem.question in ("evolution", "littlestone") and not is_read


def _check(raw: Json, only: str | None, watch: Watch, place: str) -> Verdict:
    if watch.checkpoint:
        raise InputError("the Lean checker keeps no checkpoint")
    certificate = Certificate.from_json(raw)
    problem, bounds = certificate.problem, sides_to_check(certificate, only, watch)
    claim, proofs = raw["claim"], raw["proofs"]
    if listed := _needs_listing(problem):
        from shatterproof.planner.lean_tables import restated

        watch.doing = "listing the class"
        try:
            description, proofs = restated(certificate, list(bounds), watch.poll)
        except TooLarge:
            reason = f"{NOT_COVERED} {problem.cls.name}, which is too large to list"
            raise InputError(place + reason) from None
        claim = claim | {"class": description}
    finished = _run({"format": raw["format"], "claim": claim, "proofs": proofs}, only, watch)
    code, line = finished.returncode, finished.stdout.removesuffix("\n")
    if code == 0 and line.startswith(VERIFIED):
        kinds = {side: proofs[side]["kind"] for side in bounds}
        kinds |= {"upper": "search"} if line.endswith(SEARCHED) else {}
        lower, upper, said = bounds.get("lower"), bounds.get("upper"), line.removeprefix(VERIFIED)
        return LeanVerdict(
            True, problem, lower, upper, kinds, labels=certificate.labels, claim=said, listed=listed
        )
    if code == 1 and line.startswith(REJECTED):
        return Verdict(False, reason=line.removeprefix(REJECTED))
    reason = finished.stderr.strip().removeprefix("error: ") or f"{PROGRAM} ended with code {code}"
    raise InputError(place + reason)


def _run(certificate: Json, only: str | None, watch: Watch) -> subprocess.CompletedProcess[str]:
    watch.doing = "building the Lean checker"
    command = [program(watch.deadline), "-", *(["--only", only] if only else [])]
    watch.doing = "checking in Lean"
    try:
        return subprocess.run(
            command,
            input=json.dumps(certificate, separators=(",", ":")),
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"LEAN_NUM_THREADS": str(watch.jobs)},
            timeout=seconds_until(watch.deadline),
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise Stop from None
