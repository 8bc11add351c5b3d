"""Print the results of `solve` and `hunt`, and the options that say how."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from shatterproof.inputs.every import sizes_of
from shatterproof.report.plots import prepare_plot
from shatterproof.report.results import Result, Results
from shatterproof.report.tables import check_format
from shatterproof.runtime.foreign import printing_if_stuck
from shatterproof_model.errors import InputError

Format = Annotated[str, typer.Option("--format", metavar="F", help="text, csv or latex.")]
Plot = Annotated[
    Path | None,
    typer.Option("--plot", metavar="FILE", help="Plot the results, as .svg, .pdf or .png."),
]


def check_printing(as_json: bool, format: str, plot: Path | None, surveyed: str = "") -> None:
    """Refuse bad options before any work is at stake."""
    if plot is not None and sizes_of(surveyed):
        raise InputError("a survey of all: has no plot; --format csv gives its table")
    check_format(format)
    if as_json and format != "text":
        raise InputError(f"choose either --json or --format {format}")
    if plot is not None:
        prepare_plot(plot)


def print_results(
    results: Iterable[Result],
    ranged: bool,
    as_json: bool,
    format: str = "text",
    plot: Path | None = None,
) -> Results:
    """Print JSON as it comes, or a range as one table. Ctrl-C prints them and exits 130.

    `results` should be lazy, so that the options are checked first.
    """
    check_printing(as_json, format, plot)
    done, interrupted = Results(), False

    def record(result: Result) -> None:
        done.append(result.without_proofs())
        if as_json:
            print(json.dumps(result.to_json()), flush=True)

    def unprinted() -> str:
        if as_json or not done:
            return ""
        return f"{done.render(format) if ranged or format != 'text' else done[0]}\n"

    try:
        with printing_if_stuck(unprinted):
            for result in results:
                record(result)
    except (KeyboardInterrupt, Exception) as ending:
        if isinstance(result_so_far := getattr(ending, "result", None), Result):
            record(result_so_far)
        if not (interrupted := isinstance(ending, KeyboardInterrupt)):
            raise
    finally:  # a case that fails must not lose the ones before it
        print(unprinted(), end="", flush=True)
        if done and plot is not None:
            done.plot(plot)
    if interrupted:
        raise typer.Exit(130)
    return done
