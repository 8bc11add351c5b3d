"""How classes put themselves and their members into words.

Only pictures and explanations call `describe` and `describe_member`. No proof does, so a referee
may skip those two methods everywhere, and this whole file.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shatterproof_model.captions import text
from shatterproof_model.spaces import Factor

MOST_PATTERNS, MOST_SPELLED = 1 << 10, 16


class Description(NamedTuple):
    title: str  # such as "linear maps on GF(3)^2"
    meaning: str  # sentences on the states, the members, and how a member acts


class Line(NamedTuple):
    """One part of a member. Every member of a class has the same parts, in the same order.

    A part may list `terms`. In a matrix, line i has term j if the entry (i, j) is not 0.
    """

    text: str  # the whole line, if it has no terms
    terms: Mapping[int, str] = {}
    frame: tuple[str, str, str] = ("", "", "")  # what goes before, between and after the terms

    def __str__(self) -> str:
        before, between, after = self.frame
        return before + between.join(self.terms.values()) + after if self.terms else self.text


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def raised(number: int | str) -> str:
    return str(number).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def node_name(names: Sequence[str] | None, i: int) -> str:
    return names[i] if names else f"node {i}"


def reads(node: str, inputs: Mapping[int, str]) -> Line:
    return Line(f"{node} reads no node", inputs, (f"{node} reads ", ", ", ""))


def linear_rows(matrix: Sequence[Sequence[int]], ending: str) -> list[Line]:
    def term(j: int, entry: int) -> str:
        return f"x[{j}]" if entry == 1 else f"({entry})·x[{j}]" if entry < 0 else f"{entry}·x[{j}]"

    return [
        Line(
            f"next x[{i}] = 0",
            {j: term(j, entry) for j, entry in enumerate(row) if entry},
            (f"next x[{i}] = ", " + ", ending),
        )
        for i, row in enumerate(matrix)
    ]


def rule_of(
    factors: Sequence[Factor],
    i: int,
    rule: int,
    names: Sequence[str] | None,
    values: Sequence[Sequence[object]] = (),
) -> str:
    """A node's rule by its effect: a short formula if it is Boolean, or a short table."""
    node, factor = node_name(names, i), factors[i]
    if math.prod(factors[j].values for j in factor.inputs) > MOST_PATTERNS:
        return f"{node} follows its rule number {rule}"
    state, table = [0] * len(factors), {}
    for pattern in itertools.product(*(range(factors[j].values) for j in factor.inputs)):
        for j, value in zip(factor.inputs, pattern, strict=True):
            state[j] = value
        table[pattern] = factor.step(rule, tuple(state))

    def show(j: int, value: int) -> str:
        return text(values[j][value] if values else int(value))

    if len(set(table.values())) == 1:
        return f"{node} becomes {show(i, table.popitem()[1])}"
    inputs = [node_name(names, j) for j in factor.inputs]
    if not values and all(factors[j].values == 2 for j in (i, *factor.inputs)):
        cases = _cases(table)
        if len(cases) <= MOST_SPELLED:
            parts = [[f"{'not ' * (not v)}{inputs[k]}" for k, v in case] for case in cases]
            frame = "({})" if len(parts) > 1 else "{}"
            texts = (frame.format(" and ".join(p)) if p[1:] else p[0] for p in parts)
            return f"{node} becomes {' or '.join(texts)}"
    elif len(table) <= MOST_SPELLED:
        steps = (
            f"{','.join(map(show, factor.inputs, x))} → {show(i, y)}" for x, y in table.items()
        )
        return f"{node} reads {', '.join(inputs)}: {'; '.join(steps)}"
    return f"{node} follows its rule number {rule}"


def _cases(table: Mapping[tuple[int, ...], int]) -> list[list[tuple[int, int]]]:
    """Conjunctions of (input, value) that cover the ones, each with no condition to spare."""

    def fits(case: list[tuple[int, int]], pattern: tuple[int, ...]) -> bool:
        return all(pattern[k] == value for k, value in case)

    zeros, cases = [x for x in table if not table[x]], list[list[tuple[int, int]]]()
    for pattern in table:
        if table[pattern] and len(cases) <= MOST_SPELLED:
            if any(fits(case, pattern) for case in cases):
                continue
            case = list(enumerate(pattern))
            for condition in enumerate(pattern):
                fewer = [other for other in case if other != condition]
                case = case if any(fits(fewer, x) for x in zeros) else fewer
            cases.append(case)
    return sorted(cases)
