"""What `check` and `hunt --maximize` share over `all:`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from shatterproof.claims.census.goal import Goal
from shatterproof.claims.census.survey import Survey
from shatterproof.claims.census.verdicts import Census
from shatterproof.claims.verdicts import CheckInterrupted
from shatterproof.runtime.cluster import cluster_executor
from shatterproof.runtime.journal import Journal
from shatterproof.runtime.output import PathLike, writable
from shatterproof.runtime.run import Run
from shatterproof_model.errors import InputError

FORMAT = 1


@contextlib.contextmanager
def resources(
    goal: Goal, run: Run, scheduler: str | None, checkpoint: PathLike | None
) -> Iterator[Journal]:
    """Give the run its cluster, and open its checkpoint."""
    path = None if checkpoint is None else writable(checkpoint)
    with contextlib.ExitStack() as stack:
        if scheduler is not None:
            run.executor = stack.enter_context(cluster_executor(scheduler, run))
        yield stack.enter_context(
            contextlib.closing(Journal(path, {"census": FORMAT, **goal.to_json()}))
        )


def check_all(survey: Survey, patience: float, output: PathLike | None) -> Census:
    if output is not None:
        writable(Path(output, "certificate.json"))
    interrupted = False
    try:
        survey.work(patience)
    except KeyboardInterrupt:
        interrupted = True
    census = Census(survey)
    try:
        if output is not None:
            census.save_counterexample(output)
    except InputError as error:
        vars(error)["result"] = census  # so that the verdict is not lost with the file
        raise
    if interrupted:
        raise CheckInterrupted(census)
    return census
