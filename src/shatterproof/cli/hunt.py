from typing import Annotated, Any

from typer import Option

from shatterproof.cli import options
from shatterproof.cli.printing import Format, Plot, print_results
from shatterproof.cli.progress import showing_progress
from shatterproof.inputs.names import is_range


@options.with_game_options
def command(
    name: options.Class,
    measure: Annotated[str | None, Option(metavar="M", help="As for solve.")] = None,
    horizon: options.Horizon = None,
    timeout: options.Timeout = None,
    budget: Annotated[
        int | None, Option(metavar="STEPS", help="Work per class, so that the result repeats.")
    ] = None,
    seed: options.Seed = 0,
    output: options.Output = None,
    as_json: options.AsJson = False,
    format: Format = "text",
    plot: Plot = None,
    **game: Any,
) -> None:
    """Find a certified lower bound, at sizes that solve cannot reach."""
    from shatterproof.commands.hunt import hunt_each

    with showing_progress() as progress:
        cases = hunt_each(
            name,
            horizon=horizon,
            timeout=timeout,
            budget=budget,
            seed=seed,
            output=output,
            progress=progress,
            measure=measure,
            **game,
        )
        print_results(cases, is_range(name, horizon), as_json, format, plot)
