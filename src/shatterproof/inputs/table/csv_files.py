"""The rows of a table in CSV or TSV, as a spreadsheet saves it or a person types it."""

import csv
import itertools
import re
from collections.abc import Iterator

from shatterproof.inputs import text as texts
from shatterproof.inputs.text import Place, fault, split, tidy
from shatterproof_model.errors import InputError, brief

HEADER_LINES = 100  # the header is looked for this far down
CORNERS = ("function", "functions")
# These are too common to look for below a title. Any other word may be a function's name.
OTHER_CORNERS = re.compile(r"|id|(name|classifier|concept|rule|map|model)s?|hypothes[ie]s")

Rows = Iterator[tuple[Place, str, list[str]]]  # the header, then each function's name and cells


def csv_rows(path: str, text: str) -> Rows:
    below = (line[0] for line in re.finditer(r".*\n|.+", text))
    lines = list(itertools.islice(below, HEADER_LINES))
    top, separator, header = _find_header(path, lines)
    corner = next((i for i, cell in enumerate(header) if cell.lower() in CORNERS), 0)
    unnamed = [i for i, cell in enumerate(header) if not cell and i != corner]
    wanted = [
        i != corner and cell and not texts.NOTES.fullmatch(cell) for i, cell in enumerate(header)
    ]
    states = list(itertools.compress(header, wanted))
    least = max(i + 1 for i, is_state in enumerate(wanted) if is_state or i == corner)
    plain = all(wanted[1:least]) and corner == 0

    def is_full(cells: list[str]) -> bool:
        return len(cells) >= least and all(map(tidy, itertools.compress(cells, wanted)))

    for number, line in enumerate(lines[: top - 1], 1):
        if is_full(split(line, separator)) and not line.startswith(("#", separator)):
            raise fault(path, number, "a full row is above the header; move it below, or delete it")
    yield top, "", states
    # A quotation mark in a comment must not swallow the rows below it.
    body = (s.replace('"', "") if s[0] == "#" else s for s in itertools.chain(lines[top:], below))
    reader, end = csv.reader(body, delimiter=separator, skipinitialspace=True), top
    try:
        for cells in reader:
            number, end = end + 1, top + reader.line_num
            if end > number and any(separator in cell for cell in cells):
                raise fault(path, number, "a quotation mark is not closed on this line")
            name = tidy(cells[corner]) if corner < len(cells) else ""
            if not name and not "".join(cells).strip():
                continue
            if cells[0].startswith(("#", "```")) and not texts.ERROR_VALUE.match(cells[0]):
                if is_full(cells):
                    cause = "may be a comment or a function; delete the line or the #"
                    raise fault(path, number, f"{brief(cells[0])} {cause}")
                continue
            if len(cells) != least and (len(cells) < least or tidy("".join(cells[len(header) :]))):
                raise fault(path, number, texts.width_cause(cells, len(header), separator))
            if unnamed and (stray := [c for i in unnamed for c in cells[i : i + 1] if tidy(c)]):
                raise fault(path, number, f"{brief(stray[0])} is in a column that has no state")
            cells = cells[1:least] if plain else list(itertools.compress(cells, wanted))
            if name == header[corner] and [*map(tidy, cells)] == states:
                raise fault(path, number, "this is a second header; a file holds one table")
            yield number, name, cells
    except csv.Error as error:
        raise fault(path, end + 1, f"this is not CSV: {error}") from None


def _find_header(path: str, lines: list[str]) -> tuple[int, str, list[str]]:
    """The line with a cell `function`, or else a first line with another corner, as pandas has."""
    first: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(lines, 1):
        if line.strip() and not line.startswith("#"):
            splits = [(number, mark, split(line, mark)) for mark in "\t;,"]
            for _, separator, cells in splits:
                if sum(map(bool, cells)) > 1 and any(cell.lower() in CORNERS for cell in cells):
                    return number, separator, cells
            first = first or splits
    for number, separator, cells in first:
        if cells[1:] and OTHER_CORNERS.fullmatch(cells[0].lower()):
            return number, separator, cells
    raise InputError(
        f"{path} has no header function,STATE,STATE,...: a table has one function to a row, "
        "its name first, with commas, semicolons or tabs between the cells"
    )
