"""The one reader of tables, from a file or from memory: which column holds what.

Each column is a state, names the rows, or holds notes. Cells are compared as Python compares them.
"""

import itertools
import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any, NamedTuple

from shatterproof.inputs.text import NOTES, NUMERAL, Place, fault
from shatterproof_model.classes.table import MAX_CELLS
from shatterproof_model.errors import InputError, TooLarge, brief

CORNER = re.compile(r"(?i)functions?")  # heads the names, in any column
BLANK = re.compile(r"|Unnamed: [0-9]+")  # pandas gives an empty heading the second form
NAMING = re.compile(r"(?i)id|index|(name|classifier|concept|rule|map|model)s?|hypothes[ie]s")
# These begin a table that is turned on its side, or a file of another kind.
NOT_NAMING = re.compile(r"(?i)x|from|(point|state|input|instance|example|source|target)s?")
TOTAL = re.compile(r"(?i)(grand )?totals?:?|sums?:?")
NO_HEADER = (
    "has no header function,STATE,STATE,...: a table has one function to a row, "
    "its name first, with commas, semicolons or tabs between the cells"
)


@dataclass
class Grid:
    """Rows as wide as the header. If no column names them, they go by their `numbers`, if any."""

    source: str
    top: Place
    header: list[Any]
    rows: list[list[Any]]
    places: Sequence[Place]
    numbers: Sequence[Any] | None = None
    declared: bool = False  # the first column is known to be the names, and the rest the states

    def column(self, i: int) -> list[Any]:
        return [row[i] for row in self.rows]

    def cells(self, columns: Sequence[int]) -> Iterator[Hashable]:
        wanted = list(map(set(columns).__contains__, range(len(self.header))))
        return itertools.chain.from_iterable(itertools.compress(row, wanted) for row in self.rows)

    def heads(self, i: int, words: re.Pattern[str]) -> bool:
        return isinstance(self.header[i], str) and bool(words.fullmatch(self.header[i]))


class Functions(NamedTuple):
    states: list[Any]
    names: Sequence[Any]
    rows: list[list[Any]]
    remark: str  # for a column that was taken for the names by its cells alone


def limit_cells(source: str, cells: int) -> None:
    if cells > MAX_CELLS:
        raise TooLarge(f"{source} is past the limit of {MAX_CELLS} cells")


def functions(grid: Grid) -> Functions:
    """The grid's rows are cut down in place."""
    if not grid.rows:
        raise fault(grid.source, grid.top, "no function follows the header")
    every = range(len(grid.header))
    naming, columns, remark = (0, list(every[1:]), "") if grid.declared else _layout(grid)
    states = [grid.header[i] for i in columns]
    limit_cells(grid.source, len(states) * len(grid.rows))
    if not states:
        raise fault(grid.source, grid.top, "the header has no state")
    for i in columns:
        if grid.heads(i, BLANK):
            filled = (k for k, cell in enumerate(grid.column(i)) if cell != "")
            row = next(filled, 0)
            cause = f"{brief(grid.rows[row][i])} is in a column that has no state"
            raise fault(grid.source, grid.places[row], cause)
    if (twice := _repeat(states)) is not None:
        cause = f"a state is {brief(states[twice])}, which is listed twice"
        raise fault(grid.source, grid.top, cause)
    names = (grid.numbers or ()) if naming is None else grid.column(naming)
    if "" in names:
        raise fault(grid.source, grid.places[names.index("")], "a function's name is empty")
    if naming is not None and (twice := _repeat(names)) is not None:
        cause = f"a function's name is {brief(names[twice])}, which is listed twice"
        raise fault(grid.source, grid.places[twice], cause)
    for i in sorted(set(every) - set(columns), reverse=True):
        for cells in grid.rows:
            del cells[i]
    if _is_total(names[-1], grid.rows):
        cause = f"{brief(names[-1])} may be a function or the sums above it; delete or rename it"
        raise fault(grid.source, grid.places[-1], cause)
    return Functions(states, names, grid.rows, remark)


def _layout(grid: Grid) -> tuple[int | None, list[int], str]:
    """The column of names, the columns of states, and a remark."""
    columns = [i for i in range(len(grid.header)) if not _is_aside(grid, i)]
    corner = next((i for i in columns if grid.heads(i, CORNER)), None)
    columns = [i for i in columns if i != corner]
    naming = corner
    while columns and _names_rows(grid, columns, naming):
        column = columns.pop(0)
        naming = column if corner is None else corner
    unnamed = naming is None and grid.numbers is None
    numbered = corner is None and (naming is None or all(map(_is_number, grid.column(naming))))
    wordy = _columns_of_words(grid, columns) if unnamed or grid.rows[1:] else []
    if headed := [i for i in wordy if grid.heads(i, NAMING)]:
        return headed[0] if numbered else naming, [i for i in columns if i not in headed], ""
    if not (numbered and wordy):
        if unnamed:
            raise InputError(f"{grid.source} {NO_HEADER}")
        return naming, columns, ""
    columns.remove(first := wordy[0])
    heading, states = grid.header[first], {grid.header[i] for i in columns}
    cells, advice = set(grid.cells(columns)), "give the names a column headed 'function'"
    if grid.heads(first, NOT_NAMING) and (unnamed or heading not in ("x", "X")):
        raise InputError(
            f"{grid.source} {NO_HEADER}; {brief(heading)} seems to head something else"
        )
    if unnamed and _may_be_function(heading, states, grid.column(first), cells):
        cause = f"{brief(heading)} may begin a function or the header; {advice}"
        raise InputError(f"{grid.source} has no header for certain: {cause}")
    leads = unnamed and first < columns[0]
    if not (leads or cells <= states or all(map(_is_number, cells))):
        cause = f"the column {brief(heading)} may hold names or labels; {advice}"
        raise fault(grid.source, grid.top, cause)
    return first, columns, f", named by the column {brief(heading)}"


def _is_aside(grid: Grid, i: int) -> bool:
    """An empty column, or one of notes. A heading that is some other column's cell is a state."""
    if grid.heads(i, BLANK):
        return all(is_missing(cell) or cell == "" for cell in grid.column(i))
    if not grid.heads(i, NOTES):
        return False
    return grid.header[i] not in set(grid.cells([k for k in range(len(grid.header)) if k != i]))


def _names_rows(grid: Grid, columns: list[int], naming: int | None) -> bool:
    """Whether the leftmost column is, by its heading, one of names or an index."""
    i = columns[0]
    blank = grid.heads(i, BLANK)
    if not (blank or grid.heads(i, NAMING)):
        return False
    if naming is None and (blank or grid.numbers is None):
        return True
    own = set(grid.column(i))
    distinct = len(own) == len(grid.rows)
    if blank:
        return distinct
    others = set(grid.cells(columns[1:]))
    if grid.header[i] in own | others:  # it is a state
        return False
    return naming is None or (distinct and (i < naming or not own <= others))


def _columns_of_words(grid: Grid, columns: list[int]) -> list[int]:
    """The columns that could be names: each cell is a word that the table has nowhere else."""

    def is_word(cell: object) -> bool:
        return isinstance(cell, str) and cell != "" and not _is_number(cell)

    def has_distinct_words(i: int) -> bool:
        seen: set[str] = set()
        for row in grid.rows:
            if not is_word(row[i]) or row[i] in seen or row[i] in headings:
                return False
            seen.add(row[i])
        return True

    headings = set(grid.header)
    found = [i for i in columns if isinstance(grid.header[i], str) and has_distinct_words(i)]
    if not found or len(columns) < 2:
        return []
    uses = Counter(grid.cells(columns))
    return [
        i for i in found if not uses[grid.header[i]] and {uses[c] for c in grid.column(i)} == {1}
    ]


def _is_total(name: object, rows: list[list[Any]]) -> bool:
    """Whether the last row is a spreadsheet's sums of the others."""
    if not (isinstance(name, str) and TOTAL.fullmatch(name) and rows[2:]):
        return False
    try:
        sums = [sum(map(float, column)) for column in zip(*rows[:-1], strict=True)]
        return all(map(math.isclose, sums, map(float, rows[-1])))
    except (TypeError, ValueError, OverflowError):
        return False


def _may_be_function(corner: str, states: set[Any], names: list[str], cells: set[Any]) -> bool:
    """Whether a first line is like the lines below it."""
    stems = {name.rstrip("0123456789") for name in names}
    alike = corner.rstrip("0123456789") in stems or not states.isdisjoint(cells)
    return alike or any(map(_is_number, states))


def is_missing(cell: object) -> bool:
    """None, or a value that is not equal to itself, as NaN is. pandas' NA refuses to say."""
    try:
        return cell is None or bool(cell != cell)
    except TypeError:
        return True


def _is_number(cell: object) -> bool:
    return bool(NUMERAL.fullmatch(cell)) if isinstance(cell, str) else isinstance(cell, Number)


def _repeat(values: Sequence[Hashable]) -> int | None:
    """The place of the first value that came before."""
    first: dict[Hashable, int] = {}
    return next((k for k, value in enumerate(values) if first.setdefault(value, k) != k), None)
