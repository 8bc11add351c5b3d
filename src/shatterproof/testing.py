"""A mistake bound as one line of a test."""

import math
import numbers
from typing import Any

from shatterproof.inputs.names import ClassLike
from shatterproof.play.learners import LearnerLike
from shatterproof.play.learners.nodes import per_node
from shatterproof.play.learners.player import Loss, show
from shatterproof.play.worst_cases import get_task, search_task
from shatterproof.play.worst_cases.result import WorstCase, setting
from shatterproof.runtime.signatures import with_keywords_of
from shatterproof_model.errors import InputError, brief

__all__ = ["assert_mistake_bound", "per_node"]

ROUNDING = 1e-9  # a bound such as log(8, 2), or a sum of probabilities, may be off by this much


@with_keywords_of(get_task)
def assert_mistake_bound(
    learner: LearnerLike, cls: ClassLike, bound: Loss, **options: Any
) -> WorstCase:
    """Fail, with a shortest offending stream, if a realizable stream costs more than `bound`.

    It also fails if the search cannot finish. The options are `horizon`, `start`, `measure`,
    `timeout` and those of a game. If the bound holds, the learner's worst case is returned.
    """
    __tracebackhide__ = True
    if not isinstance(bound, numbers.Real) or not 0 <= bound < math.inf:
        raise InputError(f"the bound must be a number from 0 up, not {brief(bound)}")
    case = search_task(get_task(cls, **options), learner, bound + ROUNDING)
    subject = f"{case.learner} on {setting(case.problem)}"
    if case.mistakes > bound + ROUNDING:
        raise AssertionError(
            f"{subject} breaks the bound {bound}. {case.unit.capitalize()} on the shortest "
            f"offending stream: {show(case.mistakes)}\n{case.stream()}"
        )
    if not case.exact:
        raise AssertionError(f"the bound {bound} is undecided for {subject}: {case.cut_short}")
    return case
