"""What the searches make of a class's symmetry. docs/proofs/search.md proves each rule."""

import itertools
from collections.abc import Iterable, Sequence

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Factor
from shatterproof_model.terms import State, vector

# For each node, the first that has equalled it in every state so far. Swapping two nodes of one
# kind changes no value. It is empty if no two nodes are alike.
Kinds = tuple[int, ...]


def all_alike(cls: FunctionClass) -> Kinds:
    return (0,) * cls.n if cls.interchangeable_nodes else ()


def parted(kinds: Kinds, *states: State) -> Kinds:
    """The kinds once these states have been seen too."""
    traits = list(zip(kinds, *map(vector, states), strict=True))
    return tuple(map(traits.index, traits)) if len(set(traits)) < len(traits) else ()


def orbit_of(kinds: Kinds, state: State) -> object:
    """Equal for two states if swaps within the kinds turn one into the other."""
    return tuple(sorted(zip(kinds, vector(state), strict=True))) if kinds else state


def bit_factors(cls: FunctionClass) -> Sequence[Factor] | None:
    """The factors, if every node is a bit."""
    return cls.factors if all(count == 2 for count in cls.values) else None


def uses_twins(problem: Problem) -> bool:
    return problem.cls.interchangeable_nodes and bool(bit_factors(problem.cls))


def starts(problem: Problem) -> Iterable[State]:
    """One start from each orbit, in the order of their numbers."""
    cls, start = problem.cls, problem.start
    if start is not None:
        return [tuple(sorted(vector(start))[::-1]) if uses_twins(problem) else start]
    if cls.interchangeable_nodes:
        falling = itertools.combinations_with_replacement(range(cls.base or 0)[::-1], cls.n)
        return [x for x in sorted(falling, key=cls.index) if not _has_lesser_image(cls, x)]
    return (x for x in cls.states() if not _has_lesser_image(cls, x))


def _has_lesser_image(cls: FunctionClass, state: State) -> bool:
    for symmetry in cls.symmetries:
        x = vector(state)
        tops = [(count or 0) - 1 for count in cls.values]
        image = [abs(e % 2 * top - x[e // 2]) for e, top in zip(symmetry, tops, strict=True)]
        if (sorted(image) if cls.interchangeable_nodes else image[::-1]) < list(x[::-1]):
            return True
    return False
