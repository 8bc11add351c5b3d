"""Share the time among a claim's cases, so that a hard one holds up no other.

First every case gets the bounds that need no search. Then come rounds, each four times as long as
the last, in which the k-th case that stays open gets 1/k^2 of the first one's time.
"""

import functools
import itertools
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from shatterproof.claims.cases import Case
from shatterproof.claims.quantities import Count, Quantity
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import SAVED_CONFLICTS, Progress, Run, Stop

DEFAULT_TIMEOUT = 60.0
NONE_MET = "no case meets the condition"
FIRST_SLICE = 0.5
LEAST_SLICE = 0.02
SHRINKING_SECONDS = 4.0  # for the earlier cases, once there is a counterexample
TIDYING_SECONDS = 0.5  # for the later ones, which matter only to tables and plots


def decide(cases: Sequence[Case], run: Run, progress: Progress | None = None) -> None:
    """Work until every case before the first counterexample is decided, or time runs out."""
    searching = replace(run)
    with run.until_stopped():
        for case in _up_to_counterexample(cases, searching):
            _open(case, searching, progress)
        for number in itertools.count():
            if _round(cases, searching, number, progress):
                break

    if found := next((case for case in cases if case.verdict == "refuted"), None):
        _certify(found, run)
        for measured in found.measures():
            if not found.certified and run.seconds_left > 0:
                measured.prove_again(replace(run, proof_conflicts=SAVED_CONFLICTS))
        run = run.part(TIDYING_SECONDS)
        with run.until_stopped():
            for case in cases:
                _open(case, run, None)
    for case in cases:
        if run.seconds_left > -TIDYING_SECONDS:
            _certify(case, run)


def select(conditions: Sequence[Case], run: Run, progress: Progress | None = None) -> str | None:
    """Decide every condition in half the time. Say why, if that leaves a case out or none in."""
    deciding = run.part(run.seconds_left / 2)
    with run.until_stopped():
        for case in conditions:
            _open(case, deciding, progress)
        for number in itertools.count():
            # A false condition is no counterexample, so it must not cut the others' time short.
            finished = [_round([case], replace(deciding), number, progress) for case in conditions]
            if all(finished):
                break
    for case in conditions:
        if run.seconds_left > 0:
            _certify(case, run)
    if waiting := next((case for case in conditions if case.verdict == "undecided"), None):
        return f"the condition is undecided for {waiting.name}"
    return None if any(case.verdict == "holds" for case in conditions) else NONE_MET


def _open(case: Case, run: Run, progress: Progress | None) -> None:
    for quantity in case.quantities.values():
        run.poll()
        if quantity not in _needed(case):
            continue
        watch = functools.partial(_watch, case, quantity, progress)
        if isinstance(quantity, Count):
            quantity.narrow(run, LEAST_SLICE, watch, True)
        else:
            quantity.open(watch)


def _round(cases: Sequence[Case], run: Run, number: int, progress: Progress | None) -> bool:
    """Give each open case a slice of time. Return whether there is no more to do."""
    stuck, most_states = 0, math.inf
    neighbours = dict(itertools.pairwise(cases))
    for case in _up_to_counterexample(cases, run):
        last_to_shrink = case in neighbours and neighbours[case].verdict == "refuted"
        seconds = FIRST_SLICE * 4**number / (1 if last_to_shrink else stuck + 1) ** 2
        # Even setting up an exact search takes long, far beyond a size that is already stuck.
        states = case.cls.state_count or 0
        for quantity in _unfinished(case):
            run.poll()
            watch = functools.partial(_watch, case, quantity, progress)
            quantity.narrow(run, max(LEAST_SLICE, seconds), watch, states <= most_states)
        if any(_unfinished(case)):
            stuck, most_states = stuck + 1, min(most_states, states * 4 ** (number + 1))
    return not stuck


def _watch(case: Case, quantity: Quantity, progress: Progress | None, bounds: Bounds) -> None:
    if progress:
        progress(bounds)
    if quantity not in _needed(case):
        raise Stop


def _needed(case: Case) -> list[Quantity]:
    """Work goes on while a bound without a proof decides, since its proof may follow."""
    return case.involved("proved") if case.standing("proved").verdict == "undecided" else []


def _unfinished(case: Case) -> Iterator[Quantity]:
    for quantity in case.quantities.values():
        if case.verdict == "undecided" and quantity in case.involved() and not quantity.finished:
            yield quantity


def _up_to_counterexample(cases: Sequence[Case], run: Run) -> Iterator[Case]:
    for case in cases:
        yield case
        if case.verdict == "refuted":
            run.deadline = min(run.deadline, time.monotonic() + SHRINKING_SECONDS)
            return


def _certify(case: Case, run: Run) -> None:
    for measured in case.measures() if case.decided else ():
        measured.certify(run)
