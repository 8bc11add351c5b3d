"""A matrix game, solved exactly by the simplex method on integers."""

import math
from collections.abc import Sequence
from fractions import Fraction

from shatterproof_model.terms import Poll, Value

Mixture = dict[int, Value]  # probabilities above 0, by the number of the row or the column


def solve_matrix(costs: Sequence[Sequence[Value]], poll: Poll) -> tuple[Value, Mixture, Mixture]:
    """The value, and best mixtures of the rows, which pay, and of the columns, which are paid."""
    worst = list(map(max, costs))
    least = list(map(min, zip(*costs, strict=True)))
    if (value := min(worst)) == max(least):
        return value, {worst.index(value): 1}, {least.index(value): 1}

    # With the costs made positive integers: maximise the sum of x, with x . column <= 1 for each.
    unit = math.lcm(*(cost.denominator for row in costs for cost in row))
    shift = 1 - min(least)
    unit = math.lcm(unit, shift.denominator)
    rows, columns = len(costs), len(least)
    tableau = [[int((row[j] + shift) * unit) for row in costs] + [1] for j in range(columns)]
    tableau.append([-1] * rows + [0])
    free, basic = list(range(rows)), list(range(rows, rows + columns))  # the variables' numbers
    scale = 1  # the common denominator of all entries
    while gains := [i for i in range(rows) if tableau[-1][i] < 0]:
        poll()
        entering = min(gains, key=free.__getitem__)  # Bland's rule, which never cycles
        limits = (j for j in range(columns) if tableau[j][entering] > 0)
        leaving = min(
            limits, key=lambda j: (Fraction(tableau[j][-1], tableau[j][entering]), basic[j])
        )
        scale = _pivot(tableau, leaving, entering, scale)
        free[entering], basic[leaving] = basic[leaving], free[entering]

    total = tableau[-1][-1]
    moves = {v: tableau[j][-1] for j, v in enumerate(basic) if v < rows}
    choices = {v - rows: tableau[-1][i] for i, v in enumerate(free) if v >= rows}
    return Fraction(scale, total * unit) - shift, _shares(moves, total), _shares(choices, total)


def _pivot(tableau: list[list[int]], row: int, column: int, scale: int) -> int:
    """Exchange two variables, and return the new denominator. Every division is exact."""
    pivot_row = tableau[row]
    pivot = pivot_row[column]
    for j, old in enumerate(tableau):
        if j != row:
            factor = old[column]
            tableau[j] = [
                (a * pivot - b * factor) // scale for a, b in zip(old, pivot_row, strict=True)
            ]
            tableau[j][column] = -factor
    pivot_row[column] = scale
    return pivot


def _shares(weights: dict[int, int], total: int) -> Mixture:
    return {number: Fraction(weight, total) for number, weight in sorted(weights.items()) if weight}
