"""The checker, on a file, a result or a certificate in memory."""

import json
import os
from pathlib import Path

from shatterproof.inputs.names import ClassLike
from shatterproof.planner.reading import read_class
from shatterproof.report.results import Result
from shatterproof.runtime.output import PathLike
from shatterproof_model.resources import deadline_after, job_count
from shatterproof_model.terms import Json
from shatterproof_verify import checker
from shatterproof_verify.files import read_json

CertificateLike = PathLike | Result | dict[str, Json]


def certificate_data(certificate: CertificateLike) -> Json:
    """The certificate as plain JSON data."""
    if isinstance(certificate, str | os.PathLike):
        return read_json(Path(certificate))
    if isinstance(certificate, Result):
        return certificate.certificate
    return json.loads(json.dumps(certificate))


def verify(
    certificate: CertificateLike,
    only: str | None = None,
    *,
    cls: ClassLike | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
) -> checker.Verdict:
    """Check a certificate. The verdict is true only if the whole claim, or side `only`, holds.

    With `cls`, the certificate must also be about that class.
    """
    deadline = deadline_after(timeout)
    about = None if cls is None else read_class(deadline, cls)
    watch = checker.Watch(deadline, job_count(jobs), about=about)
    if isinstance(certificate, str | os.PathLike):
        return checker.check_file(certificate, only, watch)
    return checker.check(certificate_data(certificate), only, watch)
