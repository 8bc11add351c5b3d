"""Refuse a problem whose formula would not fit in memory, before any of it is built."""

import math

from shatterproof_encodings.forks import MAX_CLAUSES, clause_bound
from shatterproof_encodings.integers import MAX_PRODUCTS, product_bound
from shatterproof_model.classes.linear import IntegerMatrices, Matrices
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_verify.proofs.lemma import LEMMAS
from shatterproof_verify.proofs.refutation import rounds_that_matter


def size_obstacle(problem: Problem, mistakes: int, rounds: int) -> str | None:
    """Why the whole tree for so many mistakes and rounds cannot be written down, or None."""
    cls, lines = problem.cls, 1 << mistakes
    if isinstance(cls, IntegerMatrices):
        size, limit, unit = product_bound(cls.n, lines, rounds), MAX_PRODUCTS, "products"
    else:
        size, limit, unit = clause_bound(cls.coding.split, lines, rounds), MAX_CLAUSES, "clauses"
    if size <= limit:
        return None
    amount = f"{size:,}" if size < 10**12 else f"10^{math.log10(size):.0f}"
    better = "linear" if isinstance(cls, Matrices) else "search"
    advice = "give a horizon" if problem.horizon is None else "shorten the horizon"
    return (
        f"the formula for {mistakes} mistakes would have about {amount} {unit}, "
        f"past the limit of {limit:,}; {advice}, or solve with --engine {better}"
    )


def likely_obstacle(problem: Problem) -> str | None:
    """The tree's depth is unknown beforehand: with n^2 parameter bits, take it to be n + 1."""
    mistakes = min(bound for lemma in LEMMAS.values() if (bound := lemma(problem)) is not None)
    if isinstance(problem.cls, IntegerMatrices):
        return size_obstacle(problem, mistakes, mistakes)
    try:
        likely = math.isqrt(problem.cls.coding.circuit.parameter_bits) + 1
    except TooLarge as error:
        better = "linear" if isinstance(problem.cls, Matrices) else "search"
        return f"{error}; solve with --engine {better}"
    return size_obstacle(problem, min(mistakes, likely), rounds_that_matter(problem))
