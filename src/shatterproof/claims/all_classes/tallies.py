"""The tallies of a range's batches, in order, from threads, a cluster or a checkpoint."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

from shatterproof.claims.all_classes.goal import Goal
from shatterproof.engines.all_classes.listing import BATCH_CELLS, ClassBatch, batches
from shatterproof.engines.all_classes.sizes import MAX_LISTED_POINTS, Size, as_rows
from shatterproof.planner.vectors import Tally, tally
from shatterproof.runtime.cluster import stopping_on_failure, tasks_in_flight
from shatterproof.runtime.journal import Journal
from shatterproof.runtime.run import POLL_SECONDS, Run
from shatterproof_model.errors import InputError
from shatterproof_model.spelling import read_value

PLANNED_BATCH = 1 << 11  # candidates, if each class goes through the planner


def tallies(
    goal: Goal, sizes: Sequence[Size], run: Run, journal: Journal
) -> Generator[tuple[Size, Tally], None, None]:
    """While waiting it yields empty tallies, so that the caller can do other work or stop."""
    saved = {
        ClassBatch(Size(*size), tuple(prefix), first, end): record
        for size, prefix, first, end, record in journal.records
    }
    stop, threads = bytearray(1), ThreadPoolExecutor(run.jobs, "shatterproof")
    running: deque[tuple[ClassBatch, Future[Tally]]] = deque()

    def collect(keep: int) -> Iterator[tuple[Size, Tally]]:
        while len(running) > keep:
            while wait([running[0][1]], POLL_SECONDS).not_done:
                yield running[0][0].size, []
            batch, future = running.popleft()
            found = future.result()
            journal.append([*batch, [[list(map(str, v)), count, rows] for v, count, rows in found]])
            yield batch.size, found

    try:
        with stopping_on_failure(run, "listing", InputError):
            for size in (size for size in sizes if size.points <= MAX_LISTED_POINTS):
                sized = goal.at(size)
                if not size.is_tiny:
                    await_kernels(run)
                for batch in batches(size, BATCH_CELLS if sized.compiled else PLANNED_BATCH):
                    if (record := saved.pop(batch, None)) is not None:
                        yield from collect(0)
                        yield (
                            size,
                            [(tuple(map(read_value, v)), n, as_rows(r)) for v, n, r in record],
                        )
                    else:
                        future = (run.executor or threads).submit(tally, batch, sized.probes, stop)
                        running.append((batch, future))
                        yield from collect(0 if size.is_tiny else tasks_in_flight(run))
            yield from collect(0)
    finally:
        stop[0] = 1
        for _, future in running:
            future.cancel()
        threads.shutdown(wait=False)


def await_kernels(run: Run) -> None:
    from shatterproof.engines.all_classes.compiled import load, ready  # loads numba

    run.wait(ready())
    load()
