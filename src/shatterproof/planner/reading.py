"""Read classes within a timeout, even where that runs a user's own code."""

import contextlib
import math
import time
from collections.abc import Iterator
from typing import Any

from shatterproof.inputs.names import ClassLike, HorizonLike, get_problems
from shatterproof.runtime.run import GRACE_SECONDS, Unread
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Poll
from shatterproof_verify.clock import OutOfTime, alarm


@contextlib.contextmanager
def reading_until(deadline: float) -> Iterator[Poll]:
    """The poll serves where no alarm can. With the grace, a small file is read at any timeout."""

    def poll() -> None:
        if time.monotonic() > deadline + GRACE_SECONDS:
            raise OutOfTime

    try:
        with alarm(deadline + GRACE_SECONDS):
            yield poll
    except OutOfTime:
        raise Unread("the time ran out while the class was being read") from None


def read_problems(
    deadline: float,
    cls: ClassLike,
    measure: str | None,
    horizon: HorizonLike,
    start: Any = None,
    **game: Any,
) -> list[Problem]:
    with reading_until(deadline) as poll:
        problems = get_problems(cls, measure, horizon, start, poll, **game)
        for problem in problems:
            if deadline < math.inf and problem.cls.is_data:
                _ = problem.cls.digest  # every result has it, and a large table's takes a second
    return problems
