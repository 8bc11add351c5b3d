"""A table that is already in memory: a DataFrame, an array or a list of lists."""

import itertools
from collections.abc import Hashable, Iterable
from numbers import Integral
from typing import Any

from shatterproof.inputs.listing import captioned, names_of
from shatterproof.inputs.table.grid import CORNER, Grid, functions, is_missing, limit_cells
from shatterproof.inputs.text import fault
from shatterproof.numerals import counted
from shatterproof_model.captions import text
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError

SOURCE = "the table"


def is_array(given: object) -> bool:
    """Lists of classes, as a family gives for a range, are no rows."""
    if isinstance(given, list | tuple):
        return bool(given) and all(map(_is_row, given)) and not _holds_class(given[0])
    return hasattr(given, "ndim")


def _is_row(given: object) -> bool:
    return isinstance(given, list | tuple) or getattr(given, "ndim", None) == 1


def _holds_class(cells: Iterable[Any]) -> bool:
    from shatterproof.inputs.python import Family  # which reads arrays in its turn

    return any(isinstance(cell, FunctionClass | Family) for cell in cells)


def array_class(array: Any) -> FunctionClass:
    """A DataFrame, an array or a list of lists, with one function to a row."""
    grid = _grid(array)
    try:
        states, names, rows, remark = functions(grid)
        cells = dict.fromkeys(itertools.chain.from_iterable(rows))
    except TypeError:
        raise InputError("a table's cells must be hashable, such as numbers or text") from None
    if _holds_class(cells):
        raise InputError("a class cannot be a cell of a table")
    if any(map(is_missing, cells)):
        k = next(k for k, row in enumerate(rows) if any(map(is_missing, row)))
        raise fault(SOURCE, grid.places[k], "a table may have no empty cell")
    headings, states = states, _as_in_cells(states, cells)
    spelled = _spellings([*states, *cells])
    table = {
        "family": "table",
        "states": [spelled[state] for state in states],
        "names": names_of(names),
        "rows": [list(map(spelled.__getitem__, row)) for row in rows],
    }
    answers = {} if len(spelled) == len(states) else {spelled[c]: _whole(c) for c in cells}
    own = zip(table["states"], headings if answers else states, strict=True)
    cls = captioned(table, states=dict(own), answers=answers)
    if remark:
        cls.reading = (
            f"{counted(len(states), 'state')} and {counted(len(rows), 'function')}{remark}"
        )
    return cls


def _grid(array: Any) -> Grid:
    """An index of numbers only counts the rows. Any other is their names."""
    listed = isinstance(array, list | tuple)
    if not (all(map(_is_row, array)) if listed else getattr(array, "ndim", None) == 2):
        raise InputError("a table needs two dimensions: a row of images for each function")
    if not listed and not hasattr(array, "tolist") and not hasattr(array, "index"):
        raise InputError(f"a table cannot be a {type(array).__name__}; make it a numpy array")
    if listed and len(set(map(len, array))) > 1:
        raise InputError("a table's rows must be equally long")
    height, width = (len(array), len(array[0])) if listed else array.shape
    if not height or not width:
        raise InputError("a table needs at least one row and one column")
    header = list(getattr(array, "columns", ()))
    first = None if header else next(iter(array[0]))
    headed = isinstance(first, str) and bool(CORNER.fullmatch(first))
    # Headings that are text may stand above an index and names, which are not cells.
    others = min(2, sum(isinstance(heading, str) for heading in header)) + headed
    limit_cells(SOURCE, (height - headed) * (width - others))
    places = [f"row {k}" for k in range(height)]
    if header:
        rows, index = array.to_numpy(object).tolist(), list(array.index)
        if all(isinstance(entry, Integral) for entry in index):
            return Grid(SOURCE, "the header", header, rows, places, index)
        rows = [[name, *row] for name, row in zip(names_of(index), rows, strict=True)]
        return Grid(SOURCE, "the header", ["", *header], rows, places)
    if listed and len({tuple(row.keys()) for row in array if hasattr(row, "keys")}) > 1:
        raise InputError("the rows have different indexes; join them in a DataFrame")
    rows = [_listed(row) for row in array] if listed else _listed(array)
    if headed:
        return Grid(SOURCE, "the header", rows[0], rows[1:], places[1:])
    return Grid(SOURCE, "the header", list(range(width)), rows, places, range(height))


def _listed(cells: Any) -> list[Any]:
    """A copy, with Python's numbers for numpy's."""
    return cells.tolist() if hasattr(cells, "tolist") else list(cells)


def _as_in_cells(states: list[Any], cells: Iterable[Hashable]) -> list[Any]:
    """pandas reads a file's header as text even where it reads every cell as a number."""
    if any(isinstance(c, str) for c in cells) or not all(isinstance(s, str) for s in states):
        return states
    numbers = {str(form): c for c in cells if isinstance(c, int | float) for form in (c, _whole(c))}
    respelled = [numbers.get(state, state) for state in states]
    return respelled if len(set(respelled)) == len(states) else states


def _spellings(values: Iterable[Hashable]) -> dict[Hashable, str]:
    """One name for equal values, and different names for different values."""
    names: dict[Hashable, str] = {}
    taken: set[str] = set()
    for k, value in enumerate(dict.fromkeys(values)):
        name = text(_whole(value))
        while name in taken:
            name += f" #{k}"
        names[value] = name
        taken.add(name)
    return names


def _whole(cell: Any) -> Any:
    whole = isinstance(cell, bool) or (isinstance(cell, float) and cell.is_integer())
    return int(cell) if whole else cell
