"""Which classes the searches can take, and how much of them fits in memory."""

import sys
from collections.abc import Callable

from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Space

MAX_BYTES = 2 << 30
ENTRY_BYTES = 400  # beside the bit masks, for each thing remembered


def obstacle_to(attempt: Callable[[], object]) -> str | None:
    """Why it is too large, or None if it is not."""
    try:
        attempt()
    except TooLarge as error:
        return str(error)
    return None


def spaces_obstacle(problem: Problem) -> str | None:
    return obstacle_to(lambda: problem.cls.spaces)


def listing_obstacle(problem: Problem) -> str | None:
    return obstacle_to(problem.cls.states) or spaces_obstacle(problem)


def coding_obstacle(problem: Problem) -> str | None:
    return obstacle_to(lambda: problem.cls.coding)


def capacity(everything: Space) -> int:
    """How many version spaces a search may keep, if none is larger than this one."""
    masks = everything if isinstance(everything, tuple) else [everything]
    return MAX_BYTES // (ENTRY_BYTES + sum(map(sys.getsizeof, masks)))
