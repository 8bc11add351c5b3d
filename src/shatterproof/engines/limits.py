"""Which classes the searches can take, and how much of them fits in memory."""

import sys

from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Space

MAX_BYTES = 2 << 30
ENTRY_BYTES = 400  # beside the bit masks, for each thing remembered


def listing_obstacle(problem: Problem) -> str | None:
    """Why the class's states and version spaces cannot be listed, or None if they can."""
    try:
        problem.cls.states(), problem.cls.spaces
    except TooLarge as error:
        return str(error)
    return None


def capacity(everything: Space) -> int:
    """How many version spaces a search may keep, if none is larger than this one."""
    masks = everything if isinstance(everything, tuple) else [everything]
    return MAX_BYTES // (ENTRY_BYTES + sum(map(sys.getsizeof, masks)))


def coding_obstacle(problem: Problem) -> str | None:
    """Why the class has no circuit, or None if it has one."""
    try:
        _ = problem.cls.coding
    except TooLarge as error:
        return str(error)
    return None
