from typing import Annotated

import typer

from shatterproof.cli import options
from shatterproof.commands.lean import check_in_lean
from shatterproof.inputs.names import get_class
from shatterproof_verify.checker import check_file
from shatterproof_verify.report import report


def command(
    files: Annotated[list[str], typer.Argument(metavar="FILE")],
    only: Annotated[str | None, typer.Option(metavar="SIDE", help="lower or upper.")] = None,
    timeout: Annotated[float | None, options.timeout("Then stop, and exit 3.")] = None,
    name: Annotated[
        str | None, typer.Option("--class", metavar="CLASS", help="What the files must be about.")
    ] = None,
    jobs: options.Jobs = None,
    lean: Annotated[bool, typer.Option("--lean", help="Use the checker proved in Lean.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Check certificates and files of streams."""
    checker = check_in_lean if lean else check_file
    about = None if name is None else get_class(name, labels=True)
    raise typer.Exit(report(files, only, as_json, timeout, jobs, checker, about))
