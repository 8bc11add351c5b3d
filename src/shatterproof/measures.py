"""How many functions a class has, and how many images a state can have."""

import math

from shatterproof.inputs.names import ClassLike, get_class
from shatterproof_model.classes.circuit import CircuitClass
from shatterproof_model.classes.distinct import DistinctSpaces
from shatterproof_model.classes.linear import Matrices
from shatterproof_model.classes.networks import ThresholdNetworks, WiredNetworks
from shatterproof_model.classes.table import TableClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.terms import Poll

MAX_WIRED_INPUTS = 12
MAX_COUNT_BITS = 1 << 21  # a larger power takes seconds, and cannot be interrupted


def size(name: ClassLike, poll: Poll = lambda: None) -> int | None:
    """The number of distinct functions, or None if it is infinite."""
    cls = get_class(name, labels=True)
    if isinstance(cls, Matrices):
        return _matrices(cls)
    if isinstance(cls, TableClass):
        return len(set(map(tuple, cls.table.rows)))
    if isinstance(cls, WiredNetworks):
        return math.prod(_wired_rules(list(inputs.values()), poll) for inputs in cls.inputs)
    if isinstance(cls, ThresholdNetworks) and cls.unrestricted:
        return 1 << cls.n * cls.n
    if isinstance(cls, ThresholdNetworks) and not cls.symmetric:
        # Rows with no positive entry never fire. Any other two differ on some e_i or e_i + e_j.
        if cls.n * cls.row_count.bit_length() > MAX_COUNT_BITS:
            raise TooLarge(f"{cls.name} has more than about 2^{MAX_COUNT_BITS} functions to count")
        signs = (2**d - 1 if cls.signed else 1 for d in range(1, cls.degree + 1))
        return int((1 + sum(math.comb(cls.n, d) * s for d, s in enumerate(signs, 1))) ** cls.n)
    if isinstance(cls, ThresholdNetworks) and not cls.signed and cls.degree == cls.n:
        return 1 << math.comb(cls.n + 1, 2)
    if isinstance(cls, CircuitClass):
        return len(DistinctSpaces(cls, poll).spellings)
    states, maps = list(cls.states()), set()
    for function in cls.spaces.members(cls.spaces.everything):
        poll()
        maps.add(tuple(cls.index(cls.apply(function, x)) for x in states))
    return len(maps)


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
    largest = 1
    for x in cls.states():
        poll()
        largest = max(largest, sum(1 for _ in cls.spaces.successors(cls.spaces.everything, x)))
    return largest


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
