import contextlib
import json
import sys
from typing import Annotated

from typer import Option

from shatterproof.cli import options


def command(
    certificate: options.CertificateFile,
    learner: Annotated[str, Option(metavar="NAME|PATH.py:CLASS", help="Who plays.")],
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> None:
    """Play a certificate's adversary against a learner."""
    from shatterproof.simulating import simulate

    with contextlib.redirect_stdout(sys.stderr):  # a learner's own prints are not results
        result = simulate(certificate, learner, seed=seed)
    print(json.dumps(result.to_json()) if as_json else result)
