import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from shatterproof.cli import options
from shatterproof.cli.printing import Format, Plot, check_printing, print_results
from shatterproof.cli.progress import showing_progress
from shatterproof.inputs.names import given_options, is_range
from shatterproof_model.errors import InputError


@options.with_game_options
def command(
    name: options.Class,
    measure: Annotated[str | None, Option(metavar="M", help="As for solve.")] = None,
    horizon: options.Horizon = None,
    start: options.Start = None,
    adversary: options.Adversary = None,
    extend: Annotated[
        Path | None,
        Option(metavar="CERTIFICATE", help="A result for a smaller class to begin from."),
    ] = None,
    maximize: Annotated[
        str | None, Option(metavar="EXPRESSION", help='Over all:, the class with the most "L - C".')
    ] = None,
    where: options.Where = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    checkpoint: options.Checkpoint = None,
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

    check_printing(as_json, format, plot, name if maximize else "")
    shared: dict[str, Any] = {"timeout": timeout, "budget": budget, "seed": seed, "output": output}
    survey: dict[str, Any] = {
        "where": where,
        "jobs": jobs,
        "scheduler": scheduler,
        "checkpoint": checkpoint,
    }
    single: dict[str, Any] = {"start": start, "adversary": adversary, "extend": extend}
    shared |= game
    if maximize is not None:
        if measure is not None:
            raise InputError("--maximize names its own measures, so it takes no --measure")
        for option in given_options(single):
            raise InputError(f"--maximize takes no --{option}")
        from shatterproof.commands.maximize import maximize_each

        with showing_progress():
            maxima = maximize_each(name, maximize, horizon, **survey, **shared)
            _print_maxima(maxima, as_json, format)
        return
    single["jobs"] = survey.pop("jobs")
    for option in given_options(survey):
        raise InputError(f"hunt takes --{option} only with --maximize")
    shared |= single
    with showing_progress() as progress:
        cases = hunt_each(name, horizon=horizon, progress=progress, measure=measure, **shared)
        print_results(cases, is_range(name, horizon, measure, **game), as_json, format, plot)


def _print_maxima(maxima: Iterable[Any], as_json: bool, format: str) -> None:
    from shatterproof.claims.all_classes.maxima import Maxima

    done = Maxima()
    try:
        for maximum in maxima:
            done.append(maximum)
            if as_json:
                print(json.dumps(maximum.to_json()), flush=True)
    finally:  # an error or Ctrl-C must not lose the sizes before it
        if done and not as_json:
            print(done.render(format), flush=True)
