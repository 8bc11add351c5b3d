"""`table:PATH`: a header of states, then a row of images per function. CSV, TSV or JSON."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from shatterproof.inputs import text as texts
from shatterproof.inputs.text import fault, likeness, tidy
from shatterproof_model.classes.table import MAX_CELLS
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.strict_json import parse_json
from shatterproof_model.terms import Json

MAX_BYTES = 64 << 20
HEADER_LINES = 100  # the header is looked for this far down
CORNERS = ("function", "functions")
OTHER_CORNERS = ("", "name", "hypothesis", "classifier")  # too common to look for below a title
NOTES = re.compile(r"(note|remark|comment|description)s?", re.IGNORECASE)
MISSING = re.compile(r"|nan|#n/a|#(div/0|value|ref|num)!|#name\?", re.IGNORECASE)

Places = dict[str, int | str]  # where each name first appears


@dataclass(frozen=True)
class Row:
    """The header or a function. `place` is a line number, or words for a JSON file."""

    place: int | str
    name: str
    cells: list[str]


def read(path: str, labels: bool = False) -> dict[str, Json]:
    """With `labels`, the cells need not be states."""
    text = texts.read_text(path, MAX_BYTES)
    is_json = path.lower().endswith(".json") or re.match(r'\s*(\{\s*"|\[\s*[\[{])', text)
    rows = _json_rows(path, text) if is_json else _csv_rows(path, text)
    header = next(rows)
    states = _read_states(path, header)
    functions: dict[str, list[str]] = {}
    images: Places = {}
    for row in rows:
        if not row.name:
            raise fault(path, row.place, "the function has no name")
        if row.name in functions:
            raise fault(path, row.place, f"the function {brief(row.name)} is listed twice")
        if len(row.cells) != len(states):
            counts = f"{len(row.cells)} images, but the header has {len(states)} states"
            raise fault(path, row.place, f"{brief(row.name)} has {counts}")
        if (len(functions) + 1) * len(states) > MAX_CELLS:
            raise TooLarge(f"{path} is past the limit of {MAX_CELLS} cells")
        texts.check_printable(path, {row.name: row.place})
        if set(row.cells).difference(images):
            for image in row.cells:
                images.setdefault(image, row.place)
        functions[row.name] = row.cells
    if not functions:
        raise fault(path, header.place, "no function follows the header")
    texts.check_printable(path, {**states, **images})
    exact = texts.EXACT_NAMES in text
    if not (labels or exact):
        states = _in_case_of_cells(states, images)
    for image, place in images.items():
        if image not in states and (cause := _bad_image(image, states, labels)):
            name, cells = next(item for item in functions.items() if image in item[1])
            where = f"{brief(name)} at {brief(list(states)[cells.index(image)])}"
            raise fault(path, place, f"the image of {where} is {cause}")
    if not exact:
        texts.check_distinct(path, images, declared=states)
    return {
        "family": "table",
        "states": list(states),
        "names": list(functions),
        "rows": list(functions.values()),
    }


def _read_states(path: str, header: Row) -> Places:
    states: Places = {}
    for state in header.cells:
        if not state:
            raise fault(path, header.place, "a state has no name")
        if state in states:
            raise fault(path, header.place, f"the state {brief(state)} is listed twice")
        states[state] = header.place
    if not states:
        raise fault(path, header.place, "there are no states")
    return states


def _in_case_of_cells(states: Places, images: Places) -> Places:
    """Respell a header that is in one letter case throughout, above cells that are in another."""
    spelling = {image.lower(): image for image in images}
    shared = [image for image in images if image in states and image.lower() != image.upper()]
    if shared or len({state.lower() for state in states}) < len(states):
        return states
    return {spelling.get(state.lower(), state): place for state, place in states.items()}


def _bad_image(image: str, states: Places, labels: bool) -> str | None:
    """What is wrong with an image that is not a state, if anything."""
    if MISSING.fullmatch(image):
        return f"missing ({image})" if image else "missing"
    if labels:
        return None
    key = likeness(image)
    twin = next((state for state in states if likeness(state) == key), None)
    hint = (
        "only littlestone and ds take other labels"
        if twin is None
        else f"it has {brief(twin)}, and letter case and spelling count"
    )
    return f"{brief(image)}, a state that the header lacks; {hint}"


def _csv_rows(path: str, text: str) -> Iterator[Row]:
    below = (line[0] for line in re.finditer(r".*\n|.+", text))
    lines = list(itertools.islice(below, HEADER_LINES))
    top, separator, header = _find_header(path, lines)
    corner = next((i for i, cell in enumerate(header) if cell.lower() in CORNERS), 0)
    named = [i for i, cell in enumerate(header) if cell and i != corner]
    columns = [i for i in named if not NOTES.fullmatch(header[i])]
    unnamed = [i for i, cell in enumerate(header) if not cell and i != corner]

    def is_full(cells: list[str]) -> bool:
        return all(i < len(cells) and cells[i] for i in columns)

    for number, line in enumerate(lines[:top], 1):
        if is_full(_split(line, separator)) and not line.startswith(("#", separator)):
            raise fault(path, number, "a full row is above the header; if it is a title, add a #")
    yield Row(top + 1, "", [header[i] for i in columns])

    for number, cells in _records(
        path, itertools.chain(lines[top + 1 :], below), top + 1, separator
    ):
        if cells[0].startswith(("#", "```")):
            if is_full(cells):
                cause = "may be a comment or a function; delete the line or the #"
                raise fault(path, number, f"{brief(cells[0])} {cause}")
            continue
        name = cells[corner] if corner < len(cells) else ""
        if cells == header[: len(cells)] and is_full(cells):
            raise fault(path, number, "this is a second header; a file holds one table")
        if stray := [cells[i] for i in unnamed if i < len(cells) and cells[i]]:
            raise fault(path, number, f"{brief(stray[0])} is in a column that has no state")
        yield Row(
            number, name, [cells[i] for i in columns if i < len(cells)] + cells[len(header) :]
        )


def _records(
    path: str, lines: Iterable[str], first: int, separator: str
) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, by line number, less the empty cells at their ends."""
    # A quotation mark in a comment must not swallow the rows below it.
    body = (line.replace('"', "") if line.startswith("#") else line for line in lines)
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True)
    tidied: dict[str, str] = {}  # a large table repeats a few names
    number = first + 1
    try:
        for raw in reader:
            tidied.update((cell, tidy(cell)) for cell in set(raw).difference(tidied))
            if reader.line_num + first > number and any(separator in cell for cell in raw):
                raise fault(path, number, "a quotation mark is not closed on this line")
            cells = list(map(tidied.__getitem__, raw))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield number, cells
            number = first + reader.line_num + 1
    except csv.Error as error:
        raise fault(path, number, f"this is not CSV: {error}") from None


def _find_header(path: str, lines: list[str]) -> tuple[int, str, list[str]]:
    """The line with a cell `function`, or else a first line with an empty corner, as pandas has."""
    first: list[tuple[int, str, list[str]]] = []
    for index, line in enumerate(lines):
        if not line.startswith("#") and line.strip():
            splits = [(index, mark, _split(line, mark)) for mark in texts.SEPARATORS]
            for _, separator, cells in splits:
                if sum(map(bool, cells)) > 1 and any(cell.lower() in CORNERS for cell in cells):
                    return index, separator, cells
            first = first or splits
    for index, separator, cells in first:
        if any(cells[1:]) and cells[0].lower() in OTHER_CORNERS:
            return index, separator, cells
    raise InputError(
        f"{path} has no header: it needs a line function,STATE,STATE,... "
        "with commas, semicolons or tabs"
    )


def _split(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # one huge cell: the separator is another
        return []
    return list(map(tidy, cells))


def _json_rows(path: str, text: str) -> Iterator[Row]:
    states, functions = _json_layout(path, parse_json(text, path))

    def word(raw: Json, place: str) -> str:
        if type(raw) not in (str, int, float, bool):
            raise fault(path, place, f"{brief(raw)} is not a name or a number")
        return tidy(raw) if type(raw) is str else str(raw).lower()

    if states is None and functions and type(functions[0][1]) is dict:
        states = list(functions[0][1])
    if type(states) is not list:
        raise InputError(f'{path} needs a list of "states"')
    states = [word(state, "the states") for state in states]
    yield Row("the states", "", states)
    for number, (name, images) in enumerate(functions, 1):
        place = f"function {number}"
        if type(images) is dict:
            by_state = {tidy(state): image for state, image in images.items()}
            if extra := sorted(by_state.keys() - set(states)):
                raise fault(path, place, f"{brief(extra[0])} is not one of the states")
            if len(by_state) < len(images):
                raise fault(path, place, "a state is listed twice")
            images = [by_state.get(state, "") for state in states]
        if type(images) is not list:
            raise fault(path, place, "the images must be a list, or an object by state")
        yield Row(place, word(name, place), [word(image, place) for image in images])


def _json_layout(path: str, data: Json) -> tuple[Json, list[tuple[Json, Json]]]:
    """The states if they are listed, and each function's name and images."""
    if type(data) is dict:
        given = {key.strip().lower(): value for key, value in data.items()}
        states, functions = given.get("states"), given.get("functions", given.get("rows", data))
        if type(functions) is dict:
            return states, list(functions.items())
        if type(functions) is list:
            names = given.get("names", [f"f{number + 1}" for number in range(len(functions))])
            if type(names) is list and len(names) == len(functions):
                return states, list(zip(names, functions, strict=True))
    elif type(data) is list and data:
        if all(type(row) is list and row for row in data) and _corner(data[0][:1]):
            return data[0][1:], [(row[0], row[1:]) for row in data[1:]]
        if all(type(row) is dict and _corner(row) for row in data):
            return None, [(row.pop(_corner(row)), row) for row in data]
    raise InputError(
        f'{path} is not a table such as {{"states": ["a", "b"], "functions": {{"f": ["b", "a"]}}}}'
    )


def _corner(keys: Json) -> str | None:
    return next((key for key in keys if type(key) is str and tidy(key).lower() in CORNERS), None)
