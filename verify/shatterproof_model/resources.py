"""A user's timeout and number of jobs, which the engines and the checker read alike."""

import math
import os
import time

from shatterproof_model.errors import InputError

MAX_JOBS = 4096


def deadline_after(timeout: float | None) -> float:
    """A time on the clock of `time.monotonic`."""
    if timeout is not None and not timeout >= 0:
        raise InputError(f"the timeout must be a number of seconds, not {timeout}")
    return math.inf if timeout is None else time.monotonic() + timeout


def job_count(jobs: int | None = None) -> int:
    """By default, one for each core that this process may use."""
    if jobs is None:
        limited = hasattr(os, "sched_getaffinity")
        return len(os.sched_getaffinity(0)) if limited else os.cpu_count() or 1
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be from 1 to {MAX_JOBS}, not {jobs}")
    return jobs
