"""How many functions a class has, and how many images a state can have."""

import itertools
import math
from collections.abc import Iterator

from shatterproof.classes import ClassLike, get_class
from shatterproof_encodings.errors import TooLarge
from shatterproof_verify.classes.base import FunctionClass
from shatterproof_verify.classes.linear import Matrices
from shatterproof_verify.classes.networks import ThresholdNetworks, WiredNetworks
from shatterproof_verify.classes.table import TableClass
from shatterproof_verify.problem import Problem
from shatterproof_verify.rules import Poll

MAX_COMPARED_BITS = 1 << 30
MAX_WIRED_INPUTS = 12


def listing_obstacle(problem: Problem) -> str | None:
    """Why the class's states and version spaces cannot be listed, or None if they can."""
    try:
        problem.cls.states(), problem.cls.spaces
    except TooLarge as error:
        return str(error)
    return None


def size(name: ClassLike, poll: Poll = lambda: None) -> int | None:
    """The number of distinct functions, or None if it is infinite."""
    cls = get_class(name, labels=True)
    if isinstance(cls, Matrices):
        return _matrices(cls)
    if isinstance(cls, TableClass):
        return len(set(map(tuple, cls.table.rows)))
    if isinstance(cls, WiredNetworks):
        return math.prod(_wired_rules(list(inputs.values()), poll) for inputs in cls.inputs)
    if isinstance(cls, ThresholdNetworks) and not cls.symmetric:
        # Rows with no positive entry never fire. Any other two differ on some e_i or e_i + e_j.
        signs = (2**d - 1 if cls.signed else 1 for d in range(1, cls.degree + 1))
        return int((1 + sum(math.comb(cls.n, d) * s for d, s in enumerate(signs, 1))) ** cls.n)
    if isinstance(cls, ThresholdNetworks) and not cls.signed and cls.degree == cls.n:
        return 1 << math.comb(cls.n + 1, 2)
    return _distinct(cls, poll)


def largest_projection(name: ClassLike, poll: Poll = lambda: None) -> int | None:
    """K, the most images that the class gives one state, or None if it is infinite."""
    cls = get_class(name, labels=True)
    if isinstance(cls, Matrices):
        return cls.state_count if cls.rank else 1
    # With every node on, each node that may have a positive input can be made to fire or not.
    if isinstance(cls, ThresholdNetworks):
        return cls.state_count if cls.degree else 1
    if isinstance(cls, WiredNetworks):
        return 1 << sum(max(inputs.values(), default=0) > 0 for inputs in cls.inputs)
    return max(map(len, _partitions(cls, poll)))


def _matrices(cls: Matrices) -> int | None:
    n, q = cls.n, cls.base
    if q is None:
        return None if cls.rank else 1
    if cls.rank == n:
        return int(q ** (n * n))
    total = of_rank = 1
    for r in range(cls.rank):
        of_rank = of_rank * (q ** (n - r) - 1) ** 2 * q**r // (q ** (r + 1) - 1)
        total += of_rank
    return total


def _wired_rules(weights: list[int], poll: Poll) -> int:
    """The distinct Boolean functions of one node, over the subsets of its edges."""
    if len(weights) > MAX_WIRED_INPUTS:
        raise TooLarge(f"size needs every node to have at most {MAX_WIRED_INPUTS} inputs")
    sums = [0]
    for weight in weights:
        sums += [total + weight for total in sums]
    subsets, rules = range(len(sums)), set()
    for present in subsets:
        poll()
        rules.add(bytes([sums[present & on] > 0 for on in subsets]))
    return len(rules)


def _partitions(cls: FunctionClass, poll: Poll) -> Iterator[list[int]]:
    """For each state, the functions that give each of its images, as bit masks."""
    for x in cls.states():
        poll()
        yield [part for _, part in cls.spaces.successors(cls.spaces.everything, x)]


def _distinct(cls: FunctionClass, poll: Poll) -> int:
    """Members are the same function if they lie in the same part at every state."""
    everything = cls.spaces.everything
    width = everything.bit_length()
    members = [digit == "1" for digit in f"{everything:b}"]
    groups = [0] * everything.bit_count()
    compared = 0
    for parts in _partitions(cls, poll):
        for part in parts[1:]:
            poll()
            if (compared := compared + width) > MAX_COMPARED_BITS:
                raise TooLarge(f"{cls.name} is too large to count its distinct functions")
            inside = itertools.compress(f"{part:0{width}b}", members)
            numbers: dict[tuple[int, str], int] = {}
            pairs = zip(groups, inside, strict=True)
            groups = [numbers.setdefault(pair, len(numbers)) for pair in pairs]
            if len(numbers) == len(groups):
                return len(groups)
    return max(groups) + 1
