"""The checker, on a file, a result or a certificate in memory."""

import copy
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Unpack

from shatterproof.inputs.names import ClassLike, given_options
from shatterproof.planner.carrying import KINDS
from shatterproof.planner.lean import check_file_in_lean, check_in_lean
from shatterproof.planner.reading import read_class, read_problems
from shatterproof.report.results import Result
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.output import PathLike
from shatterproof.runtime.run import Run, Stop
from shatterproof.runtime.signatures import with_game_keywords
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError
from shatterproof_model.games.options import option_json
from shatterproof_model.games.own import GameOptions
from shatterproof_model.games.tables import Tabulated
from shatterproof_model.resources import deadline_after, job_count
from shatterproof_model.terms import Json
from shatterproof_verify import checker
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.files import read_json
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rejection import require

CertificateLike = PathLike | Result | dict[str, Json]


def certificate_data(certificate: CertificateLike) -> Json:
    """The certificate as plain JSON data."""
    if isinstance(certificate, str | os.PathLike):
        return read_json(Path(certificate))
    if isinstance(certificate, Result):
        return certificate.certificate
    return json.loads(json.dumps(certificate))


def bounds_to_extend(certificate: CertificateLike, run: Run) -> Bounds:
    """The lower side of a certificate of the plain game, once the checker has accepted it."""
    read = Certificate.from_json(certificate_data(certificate))
    value, proof = read.bounds.get("lower", 0), read.proofs.get("lower")
    if (
        read.problem.question != "evolution"
        or type(proof) is not dict
        or proof.get("kind") not in KINDS
    ):
        raise InputError("only a tree or a template for the plain game can be extended")
    try:
        check_side(read.problem, "lower", value, proof, run.poll)
    except Stop:
        raise TimeoutError("the time ran out while the certificate was being checked") from None
    bounds = Bounds(read.problem)
    with bounds.reported_by("extended"):
        bounds.raise_lower(value, proof)
    return bounds


def game_confirmer(
    about: FunctionClass | None, game: Mapping[str, Any], deadline: float
) -> Callable[[Certificate], None]:
    """A test that a certificate has these options. A user's code meets the values of `about`, or
    else the certificate's labels."""
    given = given_options(game)

    def confirm(certificate: Certificate) -> None:
        if not given:
            return
        problem, stated = certificate.problem, dict(certificate.problem.options)
        cls = about or copy.copy(problem.cls)
        cls.captions = about.captions if about else certificate.labels
        options = {name: option_json(value) for name, value in stated.items()} | given
        [wanted] = read_problems(deadline, cls, problem.measure, problem.horizon, **options)
        for name in given:
            found, meant = stated.get(name), dict(wanted.options).get(name)
            require(found == meant, "game", f"the file is about {problem.symbol}, not that {name}")
            if isinstance(found, Tabulated) and isinstance(meant, Tabulated):
                found.source = meant.source  # the verdict can now name it

    return confirm


@with_game_keywords
def verify(
    certificate: CertificateLike,
    only: str | None = None,
    *,
    cls: ClassLike | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    compile: bool | None = None,
    checkpoint: PathLike | None = None,
    lean: bool = False,
    **game: Unpack[GameOptions],
) -> checker.Verdict:
    """Check a certificate. The verdict is true only if the whole claim, or side `only`, holds.

    With `cls`, the certificate must also be about that class, and likewise with each option of a
    game, such as `game` or `loss`. With `compile=False`, numba takes no part in the check. A long
    check of a learner is saved in the file `checkpoint`, and resumes from it. With `lean`, the
    checker that is proved in Lean does it.
    """
    deadline = deadline_after(timeout)
    about = None if cls is None else read_class(deadline, cls)
    watch = checker.Watch(
        deadline, job_count(jobs), about=about, confirm=game_confirmer(about, game, deadline)
    )
    watch.compile, watch.checkpoint = compile, None if checkpoint is None else Path(checkpoint)
    if isinstance(certificate, str | os.PathLike):
        return (check_file_in_lean if lean else checker.check_file)(certificate, only, watch)
    return (check_in_lean if lean else checker.check)(certificate_data(certificate), only, watch)
