"""Save a certificate over an earlier one of the same problem, keeping each side's better proof."""

import contextlib
import json
import warnings
from pathlib import Path

from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.output import json_bytes, write_bytes
from shatterproof.runtime.run import Run
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.spelling import read_value
from shatterproof_model.terms import Json, Value
from shatterproof_verify.certificate import SIDES, Certificate
from shatterproof_verify.files import read_json
from shatterproof_verify.flat import Effort
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rejection import Rejected

RECHECK_SECONDS = 10.0  # at most, for the proofs that a file already has


def save_certificate(path: Path, certificate: Json, bounds: Bounds, run: Run) -> None:
    """An earlier proof that stays in the file is never reported as this run's result."""
    earlier = _earlier(path, bounds.problem)
    claim, proofs = dict(certificate["claim"]), dict(certificate["proofs"])
    run, notes = run.part(RECHECK_SECONDS), []
    for side in SIDES:
        if earlier is None or (bound := earlier.bounds.get(side)) is None:
            continue
        if claim[side] is not None and not _is_better(side, bound, read_value(claim[side])):
            continue
        try:
            standing = _recheck(earlier, side, bounds, run)
        except Rejected as rejection:
            notes.append(f"{path} claimed the {side} bound {bound}, which is dropped: {rejection}")
            continue
        notes.append(f"{path} keeps its better {side} bound, {bound}, {standing}")
        claim[side], proofs[side] = bounds.problem.spell(bound), earlier.proofs[side]
    merged = certificate | {"claim": claim, "proofs": dict(sorted(proofs.items()))}
    write_bytes(path, json_bytes(merged))
    for note in notes:
        warnings.warn(note, stacklevel=1)


def _earlier(path: Path, problem: Problem) -> Certificate | None:
    """What the file holds, if that is a certificate of this problem."""
    if path.is_file():
        with contextlib.suppress(InputError, Rejected):
            earlier = Certificate.from_json(read_json(path))
            if _identity(earlier.problem) == _identity(problem):
                return earlier
    return None


def _identity(problem: Problem) -> str:
    return json.dumps(problem.to_json() | {"class": problem.cls.digest}, sort_keys=True)


def _is_better(side: str, bound: Value, other: Value) -> bool:
    return bound > other if side == "lower" else bound < other


def _recheck(earlier: Certificate, side: str, bounds: Bounds, run: Run) -> str:
    """How far the checker got with an earlier proof, in words. Raises Rejected."""
    bound, [opposite] = earlier.bounds[side], set(SIDES) - {side}
    if opposite in bounds.proved and _is_better(side, bound, bounds.proved[opposite]):
        raise Rejected("claim", f"the {opposite} bound is {bounds.proved[opposite]}")
    with run.until_stopped(), contextlib.suppress(TooLarge, MemoryError):
        check_side(earlier.problem, side, bound, earlier.proofs[side], run.poll, Effort(run.jobs))
        return "which is verified"
    return "which was not checked in this run"
