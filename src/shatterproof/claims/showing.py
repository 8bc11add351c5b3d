"""An interval as a table's cell, a plot's heights, or a sentence."""

import math
from fractions import Fraction

from shatterproof.claims.intervals import Exact, Interval
from shatterproof.report.tables import Between, Cell


def as_number(end: Exact) -> Fraction | float | None:
    """An end for display: exact if it is short, else approximate. None if it is infinite."""
    if not end.is_Rational:
        return None
    if max(abs(end.p), end.q) < 10**30:
        return Fraction(end.p, end.q)
    if abs(end.p) < end.q * 10**300:
        return float(end.p / end.q)
    return math.inf if end > 0 else -math.inf


def as_heights(value: Interval | None) -> tuple[float, float | None]:
    lower, upper = (as_number(value.lower), as_number(value.upper)) if value else (None, None)
    return math.nan if lower is None else float(lower), None if upper is None else float(upper)


def as_cell(value: Interval) -> Cell:
    lower, upper = as_number(value.lower), as_number(value.upper)
    if isinstance(lower, Fraction) and not isinstance(upper, float):
        if upper is not None and 0 < upper - lower < 1e-8:  # a float, give or take its rounding
            return float((lower + upper) / 2)
        return Between(lower, upper)
    if isinstance(lower, float) and lower == upper and abs(lower) < 1e15:
        return lower
    return "..".join(dict.fromkeys(map(_roughly, (value.lower, value.upper))))


def _roughly(end: Exact) -> str:
    """sympy's own conversion to decimals takes minutes on a number as long as `size` can be."""
    number, sign = as_number(end), "-" if end < 0 else ""
    if number is None:
        return f"{sign}infinity"
    if math.isinf(number):
        return f"{sign}2^{math.log2(abs(end.p)) - math.log2(end.q):.1f}"
    return f"{float(number):.6g}"


def as_fact(text: str, value: Interval | None) -> str:
    if value is None:
        return f"{text} is not known"
    cell = as_cell(value)
    if isinstance(cell, Between) and cell.lower != cell.upper:
        return f"{text} {cell}" if cell.upper is None else f"{cell.lower} <= {text} <= {cell.upper}"
    return f"{text} is about {cell:.6g}" if isinstance(cell, float) else f"{text} = {cell}"
