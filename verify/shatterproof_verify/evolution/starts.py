"""The starts from which a learner must be played: rule 5 of docs/proofs/search.md."""

import itertools
from collections.abc import Iterable

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem
from shatterproof_model.terms import State, Vector, vector


def has_bit_factors(cls: FunctionClass) -> bool:
    return set(cls.values) == {2} and cls.factors is not None


def starts(problem: Problem) -> Iterable[State]:
    """The starts to try. A symmetry takes any other to one with a smaller number."""
    cls = problem.cls

    def is_needed(x: State) -> bool:
        images: Iterable[Vector] = (cls.renamed(symmetry, x) for symmetry in cls.symmetries)
        if cls.interchangeable_nodes:
            images = (tuple(sorted(image, reverse=True)) for image in images)
        return problem.start is not None or all(cls.index(y) >= cls.index(x) for y in images)

    return filter(is_needed, _sorted_starts(problem))


def _sorted_starts(problem: Problem) -> Iterable[State]:
    """If nodes are interchangeable, the greater entries come first."""
    cls = problem.cls
    if not cls.interchangeable_nodes:
        return cls.states() if problem.start is None else [problem.start]
    if problem.start is None:
        rising = itertools.combinations_with_replacement(range(cls.base or 0), cls.n)
        return [x[::-1] for x in rising]
    start = vector(problem.start)
    return [tuple(sorted(start, reverse=True)) if has_bit_factors(cls) else start]
