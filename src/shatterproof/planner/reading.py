"""Read a range within a timeout, so that a class that is slow to read loses none before it."""

import math
import warnings
from collections.abc import Iterator, Sequence
from typing import Any

from shatterproof.inputs.adversary import AdversaryLike, Maker, load_maker
from shatterproof.inputs.names import (
    ClassLike,
    HorizonLike,
    MeasureLike,
    get_class,
    get_problems,
    parts_of,
)
from shatterproof.inputs.ranges import check_case_count
from shatterproof.report.results import Result, Results
from shatterproof.runtime.foreign import foreign_code
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem


def read_problems(
    deadline: float,
    cls: ClassLike,
    measure: MeasureLike,
    horizon: HorizonLike,
    start: Any = None,
    **game: Any,
) -> list[Problem]:
    with foreign_code(deadline) as poll:
        problems = get_problems(cls, measure, horizon, start, poll, **game)
        for problem in problems:
            if deadline < math.inf and problem.cls.is_data:
                _ = problem.cls.digest  # every result has it, and a large table's takes a second
    return problems


def read_class(deadline: float, cls: ClassLike) -> FunctionClass:
    with foreign_code(deadline):
        return get_class(cls, labels=True)


def read_adversary(deadline: float, adversary: AdversaryLike | None) -> Maker | None:
    if adversary is None:
        return None
    with foreign_code(deadline, "the adversary was being read"):
        return load_maker(adversary)


def problems_in_turn(
    deadline: float, cls: ClassLike, *question: Any, **game: Any
) -> Iterator[tuple[Problem, int]]:
    """Each problem, and about how many come after it. The arguments are as for `read_problems`.

    With a timeout, a class is read when its turn comes. Without, bad input is refused at once.
    """
    parts, count = parts_of(cls) if deadline < math.inf else [cls], 0
    for parts_read, part in enumerate(parts, 1):
        try:
            problems = read_problems(deadline, part, *question, **game)
        except TimeoutError:
            if parts_read == 1:
                raise
            raise TimeoutError(left_out(parts, parts_read - 1)) from None
        check_case_count(count := count + len(problems))
        unread = (len(parts) - parts_read) * len(problems)
        for taken, problem in enumerate(problems, 1):
            yield problem, len(problems) - taken + unread


def left_out(parts: Sequence[object], read: int) -> str:
    first = parts[read] if isinstance(parts[read], str) else f"number {read + 1} of {len(parts)}"
    return f"the time ran out while a class was being read: the range is left out from {first} on"


def gathered(cases: Iterator[Result], ranged: bool) -> Result | Results:
    """The result of a single case, or those that a range reached."""
    results = Results()
    try:
        for result in cases:
            results.append(result)
    except TimeoutError as error:
        if not results:
            raise
        warnings.warn(str(error), stacklevel=3)
    return results if ranged else results[0]
