"""The cells of a table in CSV or TSV, as a spreadsheet saves it or a person types it."""

import csv
import itertools
import re

from shatterproof.inputs import text as texts
from shatterproof.inputs.table.grid import CORNER, NO_HEADER, Grid, limit_cells
from shatterproof.inputs.text import Place, fault, split, tidy
from shatterproof_model.errors import InputError, brief
from shatterproof_model.terms import Poll

HEADER_LINES = 100  # the header is looked for this far down
COMMENT_MARKS = ("#", "```")
OTHER_COLUMNS = 2  # an index and the names, which do not count towards the limit of cells


def csv_grid(path: str, text: str, poll: Poll) -> Grid:
    below = (line[0] for line in re.finditer(r".*\n|.+", text))
    lines = list(itertools.islice(below, HEADER_LINES))
    top, separator, header = _find_header(path, lines)
    wanted = [bool(cell) and not texts.NOTES.fullmatch(cell) for cell in header]
    least = max((i + 1 for i, is_wanted in enumerate(wanted) if is_wanted), default=1)
    width, states = len(header), sum(wanted) - OTHER_COLUMNS

    def is_full(cells: list[str]) -> bool:
        return len(cells) >= least and all(map(tidy, itertools.compress(cells, wanted)))

    for number, line in enumerate(lines[: top - 1], 1):
        if is_full(split(line, separator)) and not line.startswith(("#", separator)):
            raise fault(path, number, "a full row is above the header; move it below, or delete it")
    # A quotation mark in a comment must not swallow the rows below it.
    body = (s.replace('"', "") if s[0] == "#" else s for s in itertools.chain(lines[top:], below))
    reader, end = csv.reader(body, delimiter=separator, skipinitialspace=True), top
    tidied, rows, places = texts.Tidied().__getitem__, list[list[str]](), list[Place]()
    try:
        for cells in reader:
            poll()
            number, end = end + 1, top + reader.line_num
            if end > number and any(separator in cell for cell in cells):
                raise fault(path, number, "a quotation mark is not closed on this line")
            if not any(cells := list(map(tidied, cells))):
                continue
            if cells[0].startswith(COMMENT_MARKS) and not texts.ERROR_VALUE.match(cells[0]):
                if is_full(cells):
                    cause = "may be a comment or a function; delete the line or the #"
                    raise fault(path, number, f"{brief(cells[0])} {cause}")
                continue
            if len(cells) != width:
                if len(cells) < least or any(cells[width:]):
                    raise fault(path, number, texts.width_cause(cells, width, separator))
                cells = cells[:width] + [""] * (width - len(cells))
            if cells == header:
                raise fault(path, number, "this is a second header; a file holds one table")
            rows.append(cells)
            places.append(number)
            limit_cells(path, states * len(rows))
    except csv.Error as error:
        raise fault(path, end + 1, f"this is not CSV: {error}") from None
    return Grid(path, top, header, rows, places)


def _find_header(path: str, lines: list[str]) -> tuple[int, str, list[str]]:
    """The line with a cell `function`, or else the first that has several cells."""
    found: dict[str, list[tuple[int, str, list[str]]]] = {mark: [] for mark in "\t;,"}
    for number, line in enumerate(lines, 1):
        for mark in found if not line.startswith(COMMENT_MARKS) else ():
            cells = split(line, mark)
            if sum(map(bool, cells)) > 1 and any(map(CORNER.fullmatch, cells)):
                return number, mark, cells
            if len(cells) > 1:
                found[mark].append((number, mark, cells))
    if rows := max(found.values(), key=len):
        return rows[0]
    raise InputError(f"{path} {NO_HEADER}")
