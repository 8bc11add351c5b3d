"""The shape and size of a problem's formula, known before any of it is built."""

import math

from shatterproof.engines.evolution import lemmas
from shatterproof_encodings.forks import MAX_CLAUSES, clause_bound
from shatterproof_encodings.integers import MAX_PRODUCTS, product_bound
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import State, vector

BRIEF_CONFLICTS = 30_000


def rounds_that_matter(problem: Problem) -> int:
    """After as many rounds as there are states, a stream has repeated one and forks no more."""
    if problem.horizon is None:
        return problem.cls.state_count or 0
    return min(problem.horizon, problem.cls.state_count or problem.horizon)


def standard_start(problem: Problem) -> State | None:
    """A change of basis takes any start of a linear class but zero to the first unit vector."""
    if problem.start is None or not problem.cls.linear or not any(vector(problem.start)):
        return problem.start
    return tuple(int(i == 0) for i in range(problem.cls.n))


def size_obstacle(problem: Problem, mistakes: int, rounds: int) -> str | None:
    """Why the whole tree for so many mistakes and rounds cannot be written down, or None."""
    cls, lines = problem.cls, 1 << mistakes
    if cls.state_count is None:
        size, limit, unit = product_bound(cls.n, lines, rounds), MAX_PRODUCTS, "products"
    else:
        size, limit, unit = clause_bound(cls.coding.split, lines, rounds), MAX_CLAUSES, "clauses"
    if size <= limit:
        return None
    amount = f"{size:,}" if size < 10**12 else f"10^{math.log10(size):.0f}"
    better = "linear" if cls.linear else "search"
    advice = "give a horizon" if problem.horizon is None else "shorten the horizon"
    return (
        f"the formula for {mistakes} mistakes would have about {amount} {unit}, "
        f"past the limit of {limit:,}; {advice}, or solve with --engine {better}"
    )


def likely_obstacle(problem: Problem, hopeful: bool = True) -> str | None:
    """The tree's depth is unknown beforehand: with n^2 parameter bits, take it to be n + 1.

    With no horizon, the hope is that the last fork comes as early as that depth allows.
    """
    mistakes = min(bound for _, bound in lemmas.ceilings(problem))
    if problem.cls.state_count is None:
        return size_obstacle(problem, mistakes, mistakes)
    try:
        likely = math.isqrt(problem.cls.coding.circuit.parameter_bits) + 1
    except TooLarge as error:
        better = "linear" if problem.cls.linear else "search"
        return f"{error}; solve with --engine {better}"
    mistakes = min(mistakes, likely)
    early = hopeful and problem.horizon is None
    return size_obstacle(problem, mistakes, mistakes if early else rounds_that_matter(problem))
