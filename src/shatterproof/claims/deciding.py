"""Share the time among a claim's cases, so that a hard one holds up no other.

First every case gets the bounds that need no search. Then come rounds, each four times as long as
the last, in which the k-th case that stays open gets 1/k^2 of the first one's time.
"""

import contextlib
import functools
import itertools
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from shatterproof.bounds import Bounds
from shatterproof.claims.cases import Case
from shatterproof.claims.quantities import Count, Measured, Quantity
from shatterproof.run import SAVED_PROOF_LIMIT, Progress, Run, Stop

FIRST_SLICE = 0.5
LEAST_SLICE = 0.02
SHRINKING_SECONDS = 4.0  # spent on earlier cases, once there is a counterexample


def decide(cases: Sequence[Case], run: Run, progress: Progress | None = None) -> None:
    """Work until every case before the first counterexample is decided, or time runs out."""

    def watch(case: Case, quantity: Quantity, bounds: Bounds) -> None:
        if progress:
            progress(bounds)
        if quantity not in _needed(case):
            raise Stop

    with contextlib.suppress(Stop):
        for case in cases:
            for quantity in _needed(case):
                run.poll()
                if isinstance(quantity, Count):
                    quantity.narrow(run, LEAST_SLICE, lambda bounds: None)
                elif quantity in _needed(case):
                    quantity.open(run, functools.partial(watch, case, quantity))
            _certify(case, run)
        searching = replace(run)
        for seconds in (FIRST_SLICE * 4**number for number in itertools.count()):
            stuck = 0
            for case in _before_counterexample(cases, searching):
                for quantity in _unfinished(case):
                    searching.poll()
                    share = max(LEAST_SLICE, seconds / (stuck + 1) ** 2)
                    quantity.narrow(searching, share, functools.partial(watch, case, quantity))
                _certify(case, run)
                stuck += any(_unfinished(case))
            if not stuck:
                break
    found = next((case for case in cases if case.verdict == "refuted"), None)
    for measured in found.measures() if found else ():
        if found and not found.certified and run.seconds_left > 0:
            measured.prove_again(replace(run, proof_limit=SAVED_PROOF_LIMIT))


def _needed(case: Case) -> list[Quantity]:
    """Work goes on while a bound without a proof decides, since its proof may follow."""
    return case.involved("proved") if case.standing("proved").verdict == "undecided" else []


def _unfinished(case: Case) -> Iterator[Quantity]:
    for quantity in case.quantities.values():
        if case.verdict == "undecided" and quantity in case.involved() and not quantity.finished:
            yield quantity


def _before_counterexample(cases: Sequence[Case], searching: Run) -> Iterator[Case]:
    if any(case.verdict == "refuted" for case in cases):
        searching.deadline = min(searching.deadline, time.monotonic() + SHRINKING_SECONDS)
    for case in cases:
        yield case
        if case.verdict == "refuted":
            return


def _certify(case: Case, run: Run) -> None:
    if case.verdict != "undecided":
        for quantity in case.involved():
            if isinstance(quantity, Measured):
                quantity.certify(run)
