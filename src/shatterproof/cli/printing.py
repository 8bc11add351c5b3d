"""Print the results of `solve` and `hunt`."""

import json
from collections.abc import Iterable

import typer

from shatterproof.results import Interrupted, Result, Results


def print_results(results: Iterable[Result], ranged: bool, as_json: bool) -> Results:
    """Print results as they come, or a range as one table. Ctrl-C prints them and exits 130."""
    done, interrupted = Results(), False

    def record(result: Result) -> None:
        done.append(result)
        if as_json:
            print(json.dumps(result.to_json()), flush=True)

    try:
        for result in results:
            record(result)
    except KeyboardInterrupt as interrupt:
        interrupted = True
        if isinstance(interrupt, Interrupted):
            record(interrupt.result)
    if done and not as_json:
        print(done if ranged else done[0])
    if interrupted:
        raise typer.Exit(130)
    return done
