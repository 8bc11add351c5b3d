"""The tallies of a range's batches, in order, from threads, a cluster or a checkpoint."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Generator, Sequence

from shatterproof.claims.all_classes.goal import Goal
from shatterproof.engines.all_classes.listing import BATCH_CELLS, ClassBatch, batches
from shatterproof.engines.all_classes.sizes import MAX_LISTED_POINTS, Size, as_rows
from shatterproof.planner.vectors import Tally, tally
from shatterproof.runtime.journal import Journal
from shatterproof.runtime.run import Run
from shatterproof.runtime.workers import Flag, Workers, new_flag
from shatterproof_model.spelling import read_value

PLANNED_BATCH = 1 << 11  # candidates, if each class goes through the planner


class Listers(Workers[ClassBatch, Tally]):
    def __init__(self, goal: Goal, run: Run, journal: Journal) -> None:
        super().__init__(run)
        self.goal, self.journal = goal, journal
        for size, prefix, first, end, record in journal.records:
            found = [(tuple(map(read_value, v)), count, as_rows(rows)) for v, count, rows in record]
            self.outcomes[ClassBatch(Size(*size), tuple(prefix), first, end)] = found

    def work(self, task: ClassBatch, stop: Flag) -> Tally:
        return tally(task, self.goal.at(task.size).probes, stop)

    def portable(self, task: ClassBatch) -> Callable[[], Tally]:
        return functools.partial(tally, task, self.goal.at(task.size).probes, new_flag())

    def receive(self, task: ClassBatch, outcome: Tally) -> None:
        spelled = [[list(map(str, vector)), count, rows] for vector, count, rows in outcome]
        self.journal.append([*task, spelled])


def tallies(
    goal: Goal, sizes: Sequence[Size], run: Run, journal: Journal
) -> Generator[tuple[Size, Tally], None, None]:
    """While waiting it yields empty tallies, so that the caller can do other work or stop."""
    with contextlib.closing(Listers(goal, run, journal)) as listers:
        for size in (size for size in sizes if size.points <= MAX_LISTED_POINTS):
            if not size.is_tiny:
                await_kernels(run)
            most = BATCH_CELLS if goal.at(size).compiled else PLANNED_BATCH
            in_order, ahead = itertools.tee(batches(size, most))
            handed_out: set[ClassBatch] = set()
            with listers.expecting(batch for batch in ahead if batch not in handed_out):
                for batch in in_order:
                    handed_out.add(batch)
                    while batch not in listers.outcomes:
                        yield size, []
                        listers.advance(batch)
                    yield size, listers.outcomes.pop(batch)


def await_kernels(run: Run) -> None:
    from shatterproof.engines.all_classes.compiled import load, ready  # loads numba

    run.wait(ready())
    load()
