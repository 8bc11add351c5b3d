from pathlib import Path
from typing import Annotated, Any

import typer

from shatterproof.cli import options
from shatterproof.planner.certificates import game_confirmer
from shatterproof.planner.lean import check_file_in_lean
from shatterproof.planner.reading import read_class
from shatterproof_model.resources import deadline_after, job_count
from shatterproof_verify.checker import Watch, check_file
from shatterproof_verify.shell.report import report


@options.with_game_options
def command(
    files: Annotated[list[str], typer.Argument(metavar="FILE")],
    only: Annotated[str | None, typer.Option(metavar="SIDE", help="lower or upper.")] = None,
    timeout: Annotated[float | None, options.timeout("Then stop, and exit 3.")] = None,
    name: Annotated[
        str | None, typer.Option("--class", metavar="CLASS", help="What the files must be about.")
    ] = None,
    jobs: options.Jobs = None,
    lean: Annotated[bool, typer.Option("--lean", help="Use the checker proved in Lean.")] = False,
    no_compile: Annotated[
        bool, typer.Option("--no-compile", help="Check in Python alone, without numba.")
    ] = False,
    checkpoint: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a long check here, and resume it.")
    ] = None,
    as_json: options.AsJson = False,
    **game: Any,
) -> None:
    """Check certificates and files of streams. A game's options say what they must be about."""
    checker = check_file_in_lean if lean else check_file
    deadline = deadline_after(timeout)
    about = None if name is None else read_class(deadline, name)
    confirm = game_confirmer(about, game, deadline)
    watch = Watch(deadline, job_count(jobs), about=about, confirm=confirm)
    watch.compile = False if no_compile else None
    watch.checkpoint = checkpoint
    raise typer.Exit(report(files, only, as_json, watch, checker))
