"""`all:states=3,size=1..5`: every class of some sizes. With `rows=`, one of them."""

import re
from typing import Any

from shatterproof.engines.all_classes.listing import every_class
from shatterproof.engines.all_classes.sizes import (
    MAX_FUNCTIONS,
    MAX_LABELS,
    MAX_LISTED_POINTS,
    MAX_POINTS,
    Size,
    class_count,
)
from shatterproof.inputs import ranges
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.keys import Key, with_defaults

KEYS = {
    "states": Key(least=1, most=MAX_POINTS),
    "points": Key(least=1, most=MAX_POINTS),
    "labels": Key(least=1, most=MAX_LABELS),
    "size": Key(least=1, most=MAX_FUNCTIONS, required=True),
    "rows": Key(str),
}


def sizes_of(name: object) -> list[Size]:
    """In order, if the name stands for every class of some sizes; otherwise none."""
    family, rest = ranges.split_name(name)
    if family != "all":
        return []
    choices = _choices(rest)
    if choices[0]["rows"] is not None:
        return []
    sizes = sorted({size for size in map(_size, choices) if size.functions <= size.maps})
    if not sizes:
        raise InputError(f"{brief(name)} is empty: there are not that many different functions")
    return sizes


def classes(keys: str) -> list[FunctionClass]:
    """One by one, which only a small range allows."""
    if not (sizes := sizes_of(f"all:{keys}")):
        return [_spelled(_size(choice), choice["rows"]) for choice in _choices(keys)]
    total = 0
    for size in sizes:
        if size.points > MAX_LISTED_POINTS:
            raise TooLarge(f"classes on more than {MAX_LISTED_POINTS} states cannot be listed")
        if (total := total + class_count(size)) > ranges.MAX_CASES:
            raise TooLarge(
                f"all:{keys} has more than {ranges.MAX_CASES} classes to take one by one; "
                "check and hunt --maximize survey such a range"
            )
    return [size.table(rows) for size in sizes for rows in every_class(size)]


def _choices(keys: str) -> list[dict[str, Any]]:
    choices = ranges.combinations(keys.lower(), lambda key: KEYS.get(key, Key(str)).kind)
    return [with_defaults("all", KEYS, choice) for choice in choices]


def _size(keys: dict[str, Any]) -> Size:
    states, points, labels = keys["states"], keys["points"], keys["labels"]
    if (states and (points or labels)) or not (states or points):
        raise InputError(
            "all takes states, or else points and labels, as in all:states=3,size=1..5"
        )
    return Size(states or points, keys["size"], states or labels or 2, bool(states))


def _spelled(size: Size, text: str) -> FunctionClass:
    row = f"[{'0123456789abcdef'[: size.labels]}]{{{size.points}}}"
    rows = [part.strip() for part in text.split("+")]
    if not len(rows) == len(set(rows)) == size.functions or not all(
        re.fullmatch(row, r) for r in rows
    ):
        raise InputError(
            f"rows must be {size.functions} different words of {size.points} digits "
            f"below {size.labels}, joined by +, not {brief(text)}"
        )
    return size.table(tuple(tuple(int(digit, 16) for digit in row) for row in rows))
