from typing import Annotated

import typer

from shatterproof.cli import options
from shatterproof_verify.report import report


def command(
    files: Annotated[list[str], typer.Argument(metavar="FILE")],
    only: Annotated[str | None, typer.Option(metavar="SIDE", help="lower or upper.")] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Then stop, and exit 3.")
    ] = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Check certificates and files of streams."""
    raise typer.Exit(report(files, only, as_json, timeout, jobs))
