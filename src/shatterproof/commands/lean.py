"""`verify --lean`: hand a certificate to the checker that is proved sound in Lean."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from shatterproof_model.errors import InputError, printable
from shatterproof_model.terms import Json
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.checker import Verdict, Watch, judge, sides_to_check
from shatterproof_verify.files import read_json

PROGRAM = "shatterproof-check"
BUILT = Path(__file__).parents[3] / "lean" / ".lake" / "build" / "bin"  # in a clone
VERIFIED, REJECTED = "verified: ", "REJECTED: "


@dataclass(frozen=True)
class LeanVerdict(Verdict):
    claim: str = ""  # in that checker's words, so that it does not rest on this reading of the file

    def to_json(self) -> dict[str, Json]:
        return super().to_json() | {"lean": self.claim}

    def __str__(self) -> str:
        return printable(f"verified in Lean: {self.claim}")


def find_program() -> str | None:
    return shutil.which(PROGRAM, path=BUILT) or shutil.which(PROGRAM)


def check_in_lean(path: str, only: str | None, watch: Watch) -> Verdict:
    """Raises InputError if the file cannot be read, or if that checker does not cover it."""
    if (program := find_program()) is None:
        raise InputError(
            f"--lean needs {PROGRAM}. Install Lean 4.33 and run `python3 run.py prove` in a clone; "
            "outside the clone, put its lean/.lake/build/bin on the PATH"
        )
    return judge(lambda watch: _run(program, path, only, watch), watch)


def _run(program: str, path: str, only: str | None, watch: Watch) -> Verdict:
    raw = read_json(Path(path))
    certificate = Certificate.from_json(raw)
    bounds = sides_to_check(certificate, only, watch)
    watch.doing = "checking in Lean"
    finished = subprocess.run(
        [program, "-", *(["--only", only] if only else [])],
        input=json.dumps(
            {part: raw[part] for part in ("format", "claim", "proofs")}, separators=(",", ":")
        ),
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"LEAN_NUM_THREADS": str(watch.jobs)},
        check=False,
    )
    code, line = finished.returncode, finished.stdout.removesuffix("\n")
    if code == 0 and line.startswith(VERIFIED):
        kinds = {side: certificate.proofs[side]["kind"] for side in bounds}
        lower, upper, claim = bounds.get("lower"), bounds.get("upper"), line.removeprefix(VERIFIED)
        return LeanVerdict(True, certificate.problem, lower, upper, kinds, claim=claim)
    if code == 1 and line.startswith(REJECTED):
        return Verdict(False, reason=line.removeprefix(REJECTED))
    reason = finished.stderr.strip().removeprefix("error: ") or f"{PROGRAM} ended with code {code}"
    raise InputError(f"{path}: {reason}")
