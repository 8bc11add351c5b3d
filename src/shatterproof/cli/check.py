import json
from pathlib import Path
from typing import Annotated, Any

import typer

from shatterproof.cli import options
from shatterproof.cli.printing import Format, Plot, check_printing
from shatterproof.cli.progress import showing_progress
from shatterproof.runtime.run import Interrupted
from shatterproof_model.errors import InputError

EXIT_CODES = {"holds": 0, "refuted": 1, "undecided": 3}


@options.with_game_options
def command(
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help='Such as "n <= C <= n^2".')],
    name: options.Class,
    horizon: options.Horizon = None,
    where: options.Where = None,
    start: options.Start = None,
    adversary: options.Adversary = None,
    timeout: Annotated[float | None, options.timeout("For all the cases; 60 by default.")] = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    checkpoint: options.Checkpoint = None,
    seed: options.Seed = 0,
    output: Annotated[
        Path | None,
        options.output(
            "FOLDER", "Save every case's certificates. By default only a counterexample's, here."
        ),
    ] = None,
    as_json: options.AsJson = False,
    format: Format = "text",
    plot: Plot = None,
    **game: Any,
) -> None:
    """Test a claim over a range of classes: it holds, is refuted, or is undecided."""
    from shatterproof.commands.check import check

    check_printing(as_json, format, plot, name)
    unsaved = None
    try:
        with showing_progress() as progress:
            result = check(
                claim,
                name,
                horizon=horizon,
                where=where,
                start=start,
                adversary=adversary,
                timeout=timeout,
                jobs=jobs,
                scheduler=scheduler,
                checkpoint=checkpoint,
                seed=seed,
                output=output,
                progress=progress,
                **game,
            )
        code = EXIT_CODES[result.verdict]
    except Interrupted as interrupt:
        result, code = interrupt.result, 130
    except InputError as error:
        if not hasattr(error, "result"):
            raise
        result, unsaved = error.result, error
    try:
        if unsaved:
            raise unsaved
        if output is None:
            result.save_counterexample()
    finally:
        print(json.dumps(result.to_json()) if as_json else result.render(format), flush=True)
    if plot is not None:
        result.plot(plot)
    raise typer.Exit(code)
