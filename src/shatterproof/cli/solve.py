from typing import Annotated, Any

import typer
from typer import Option

from shatterproof.cli import options
from shatterproof.cli.printing import Format, Plot, print_results
from shatterproof.cli.progress import showing_progress
from shatterproof.inputs.names import is_range
from shatterproof_model.games import MEASURES


@options.with_game_options
def command(
    name: options.Class,
    measure: Annotated[
        str | None, Option(metavar="M", help=f"One or more of {', '.join(MEASURES)}.")
    ] = None,
    horizon: options.Horizon = None,
    start: options.Start = None,
    adversary: options.Adversary = None,
    engine: Annotated[
        str, Option(metavar="E", help="auto, search, sat, smt, linear or minimax.")
    ] = "auto",
    timeout: options.Timeout = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    checkpoint: options.Checkpoint = None,
    proof_limit: Annotated[
        int | None,
        Option(metavar="N", help="Check a proof of up to N positions, however long it takes."),
    ] = None,
    output: options.Output = None,
    as_json: options.AsJson = False,
    format: Format = "text",
    plot: Plot = None,
    **game: Any,
) -> None:
    """Compute a measure exactly, and certify it."""
    from shatterproof.commands.solve import solve_each

    with showing_progress() as progress:
        cases = solve_each(
            name,
            measure=measure,
            horizon=horizon,
            start=start,
            adversary=adversary,
            engine=engine,
            timeout=timeout,
            jobs=jobs,
            output=output,
            scheduler=scheduler,
            checkpoint=checkpoint,
            proof_limit=proof_limit,
            progress=progress,
            **game,
        )
        results = print_results(
            cases, is_range(name, horizon, measure, **game), as_json, format, plot
        )
    raise typer.Exit(0 if all(result.exact for result in results) else 3)
