"""A table that is already in memory: a DataFrame, an array or a list of lists."""

import itertools
from typing import Any

from shatterproof.inputs.listing import (
    captioned,
    distinct,
    names_of,
)
from shatterproof_model.captions import text
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError


def is_array(given: object) -> bool:
    rows = isinstance(given, list | tuple) and given and all(map(_is_row, given))
    return hasattr(given, "ndim") or bool(rows)


def _is_row(given: object) -> bool:
    return isinstance(given, list | tuple) or getattr(given, "ndim", None) == 1


def array_class(array: Any) -> FunctionClass:
    """A DataFrame, an array or a list of lists, with one function to a row."""
    rows = array.to_numpy(object) if hasattr(array, "columns") else array
    rows = rows.tolist() if hasattr(rows, "tolist") else rows
    if isinstance(rows, list | tuple):
        rows = [row.tolist() if hasattr(row, "tolist") else row for row in rows]
    if not isinstance(rows, list) or not all(isinstance(row, list | tuple) for row in rows):
        raise InputError("a table needs two dimensions: a row of images for each function")
    if not rows or len(set(map(len, rows))) > 1:
        raise InputError("a table needs at least one row, and its rows must be equally long")
    own = distinct(getattr(array, "columns", range(len(rows[0]))), "columns")
    try:
        cells = {cell: _cell(cell) for cell in itertools.chain.from_iterable(rows)}
    except TypeError:
        raise InputError("a table's cells must be hashable, such as numbers or text") from None
    columns = [text(_cell(column)) for column in own]
    names = {cell: text(value) for cell, value in cells.items()}
    table = {
        "family": "table",
        "states": columns,
        "names": names_of(list(array.index if hasattr(array, "columns") else range(len(rows)))),
        "rows": [[names[cell] for cell in row] for row in rows],
    }
    answers = {} if set(names.values()) <= set(columns) else {text(v): v for v in cells.values()}
    return captioned(table, states=dict(zip(columns, own, strict=True)), answers=answers)


def _cell(cell: Any) -> Any:
    if not isinstance(cell, str) and text(cell) in ("None", "nan", "<NA>", "NaT"):
        raise InputError("a table may have no empty cell")
    whole = isinstance(cell, bool) or (isinstance(cell, float) and cell.is_integer())
    return int(cell) if whole else cell
