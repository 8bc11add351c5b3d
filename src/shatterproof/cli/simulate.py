import contextlib
import json
import os
import sys
from typing import Annotated, Any

import typer
from typer import Argument, Option

from shatterproof.cli import options
from shatterproof.inputs.names import given_options
from shatterproof.runtime.foreign import PLAYING, foreign_code, printing_if_stuck
from shatterproof.runtime.run import Interrupted
from shatterproof_model.errors import InputError
from shatterproof_model.resources import deadline_after


@options.with_game_options
def command(
    source: Annotated[
        str, Argument(metavar="CERTIFICATE", help="With --worst-case, a class will do.")
    ],
    learner: Annotated[
        list[str] | None,
        Option(metavar="NAME|PATH.py:CLASS", help="Who plays. Repeat it to compare learners."),
    ] = None,
    per_node: Annotated[
        bool, Option("--per-node", help="Run one copy of your classifier's learner per node.")
    ] = False,
    seed: options.Seed = 0,
    trials: Annotated[
        int | None, Option(metavar="N", help="Estimate the expected mistakes from N runs.")
    ] = None,
    worst_case: Annotated[
        bool, Option("--worst-case", help="Search every stream; all learners if none is named.")
    ] = False,
    measure: Annotated[
        str | None, Option(metavar="M", help="The game of a worst case, as for solve.")
    ] = None,
    horizon: Annotated[int | None, Option(metavar="T", help="Rounds of a worst case.")] = None,
    start: options.Start = None,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
    **game: Any,
) -> None:
    """Play a certificate's adversary against a learner, or find a learner's worst case."""
    from shatterproof.play.learners import LEARNERS, nodes

    search = {"measure": measure, "horizon": horizon, "start": start, "timeout": timeout}
    search = given_options(search | game)
    if worst_case and trials is not None:
        raise InputError("a worst case is exact, so it takes no --trials")
    if not worst_case and search:
        raise InputError(f"--{next(iter(search))} goes with --worst-case")
    if not worst_case and not learner:
        raise InputError(f"give --learner PATH.py:CLASS, or one of {', '.join(LEARNERS)}")
    results: list[Any] = []

    def unprinted() -> str:
        return f"{_shown(results, as_json, worst_case)}\n" if results else ""

    try:
        with (
            contextlib.redirect_stdout(sys.stderr),  # a learner's own prints are not results
            printing_if_stuck(unprinted),
            foreign_code(deadline_after(timeout), PLAYING),
        ):
            learners = [nodes.per_node(name) if per_node else name for name in learner or []]
            if worst_case:
                _add_worst_cases(source, learners, search, results)
            else:
                from shatterproof.play.simulation import simulate

                for each in learners:
                    results.append(simulate(source, each, seed=seed, trials=trials))
    finally:  # a learner that fails must not lose the ones before it
        print(unprinted(), end="")
    raise typer.Exit(3 if worst_case and not all(case.exact for case in results) else 0)


def _add_worst_cases(
    source: str, learners: list[Any], search: dict[str, Any], done: list[Any]
) -> None:
    from shatterproof.play.worst_cases import claimed_task, get_task, search_task
    from shatterproof.play.worst_cases.comparing import applicable_learners

    is_class = ":" in source and not os.path.isfile(source)
    task = (get_task if is_class else claimed_task)(source, **search)
    try:
        for learner in learners or applicable_learners(task):
            done.append(search_task(task, learner))
    except Interrupted as interrupt:
        done.append(interrupt.result)
        raise typer.Exit(130) from None


def _shown(results: list[Any], as_json: bool, worst_case: bool) -> str:
    if as_json:
        return "\n".join(json.dumps(result.to_json()) for result in results)
    if worst_case and len(results) > 1:
        from shatterproof.play.worst_cases.comparing import comparison

        return comparison(results)
    return "\n\n".join(map(str, results))
