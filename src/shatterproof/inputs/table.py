"""`table:PATH`: a header of states, then a row of images per function. CSV, TSV or JSON."""

import contextlib
import csv
import gc
import itertools
import re
from collections.abc import Iterator

from shatterproof.inputs import text as texts
from shatterproof.inputs.text import Place, counted, fault, flaw, likeness, split, tidy
from shatterproof_model.classes.table import MAX_CELLS
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.strict_json import parse_json
from shatterproof_model.terms import Json, Poll

MAX_BYTES = 64 << 20
HEADER_LINES = 100  # the header is looked for this far down
CORNERS = ("function", "functions")
# These are too common to look for below a title. Any other word may be a function's name.
OTHER_CORNERS = re.compile(r"|id|(name|classifier|concept|rule|map|model)s?|hypothes[ie]s")

Rows = Iterator[tuple[Place, str, list[str]]]  # the header, then each function's name and cells


class Images(dict[str, str]):
    """Each spelling's tidy form. A large table repeats a few, which its rows then share."""

    place: Place

    def __init__(self) -> None:
        self.places: dict[str, Place] = {}

    def __missing__(self, cell: str) -> str:
        self[cell] = image = tidy(cell)
        self.places.setdefault(image, self.place)
        return image


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Rows hold no cycles, and looking for some in a million rows adds a third to the time."""
    resume = gc.enable if gc.isenabled() else gc.disable
    gc.disable()
    try:
        yield
    finally:
        resume()


@_collector_paused()
def read(path: str, labels: bool = False, poll: Poll = lambda: None) -> tuple[Json, str]:
    """The class's description, and what was read. With `labels`, the cells need not be states."""
    text = texts.read_text(path, MAX_BYTES)
    is_json = path.lower().endswith(".json") or re.match(r'\s*(\{\s*"|\[\s*[\[{])', text)
    lines = _json_rows(path, text) if is_json else _csv_rows(path, text)
    top, _, states = next(lines)
    seen: set[str] = set()
    for state in states or [""]:
        if cause := f"{brief(state)}, which is listed twice" if state in seen else flaw(state):
            raise fault(path, top, f"a state is {cause}")
        seen.add(state)
    images, rows, most = Images(), dict[str, list[str]](), MAX_CELLS // len(states)
    for images.place, name, cells in lines:
        poll()
        if cause := f"{brief(name)}, which is listed twice" if name in rows else flaw(name):
            raise fault(path, images.place, f"a function's name is {cause}")
        if len(rows) == most:
            raise TooLarge(f"{path} is past the limit of {MAX_CELLS} cells")
        cells[:] = map(images.__getitem__, cells)
        rows[name] = cells
    if not rows:
        raise fault(path, top, "no function follows the header")
    exact = texts.EXACT_NAMES in text
    if not (labels or exact):
        states = _in_case_of_cells(states, images.places)
    declared = dict.fromkeys(states)
    for image, place in images.places.items():
        poll()
        if image not in declared and (cause := _bad_image(image, states, labels)):
            name, cells = next(item for item in rows.items() if image in item[1])
            where = f"{brief(name)} at {brief(states[cells.index(image)])}"
            raise fault(path, place, f"the image of {where} is {cause}")
    if not exact:
        texts.check_distinct(path, images.places, declared)
    reading = f"{counted(len(states), 'state')} and {counted(len(rows), 'function')}"
    if not labels and images.places.keys() <= {"0", "1"}:
        reading = f"a dynamical system with {reading}; the 0s and 1s are states, not labels"
    table = {"states": states, "names": list(rows), "rows": list(rows.values())}
    return {"family": "table", **table}, reading


def _in_case_of_cells(states: list[str], images: dict[str, Place]) -> list[str]:
    """Respell a header that is in one letter case throughout, above cells that are in another."""
    spelling = {image.lower(): image for image in images}
    shared = any(state in images and state.lower() != state.upper() for state in states)
    if shared or len({state.lower() for state in states}) < len(states):
        return states
    return [spelling.get(state.lower(), state) for state in states]


def _bad_image(image: str, states: list[str], labels: bool) -> str | None:
    """What is wrong with an image that is not a state, if anything."""
    if image.lower() in ("", "nan"):
        return "missing: the cell is empty" if not image else f"missing ({image})"
    if labels or flaw(image):
        return flaw(image)
    hint = "only the measures of classifiers, such as littlestone, take other labels"
    if twin := next((state for state in states if likeness(state) == likeness(image)), None):
        hint = f"it has {brief(twin)}, and letter case and spelling count"
    return f"{brief(image)}, a state that the header lacks; {hint}"


def _csv_rows(path: str, text: str) -> Rows:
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


def _json_rows(path: str, text: str) -> Rows:
    def words(values: list[Json], place: str) -> list[str]:
        kinds = set(map(type, values))
        if kinds - {str, int, float, bool}:
            odd = next(v for v in values if type(v) not in (str, int, float, bool))
            raise fault(path, place, f"{brief(odd)} is not a name or a number")
        if bool in kinds:
            values = [str(value).lower() if type(value) is bool else value for value in values]
        return values if kinds == {str} else list(map(str, values))

    states, functions = _json_layout(path, parse_json(text, path))
    if states is None and functions and type(functions[0][1]) is dict:
        states = list(functions[0][1])
    if type(states) is not list:
        raise InputError(f'{path} needs a list of "states"')
    states = list(map(tidy, words(states, "the states")))
    yield "the states", "", states
    for number, (name, images) in enumerate(functions, 1):
        place = f"function {number}"
        if type(images) is dict:
            by_state = {tidy(state): image for state, image in images.items()}
            if extra := sorted(by_state.keys() - set(states)):
                raise fault(path, place, f"{brief(extra[0])} is not one of the states")
            if len(by_state) < len(images):
                raise fault(path, place, "a state is listed twice")
            images = [by_state.get(state, "") for state in states]
        if type(images) is not list or len(images) != len(states):
            raise fault(path, place, f"it needs {counted(len(states), 'image')}, one per state")
        yield place, tidy(words([name], place)[0]), words(images, place)


def _json_layout(path: str, data: Json) -> tuple[Json, list[tuple[Json, Json]]]:
    """The states if they are listed, and each function's name and images."""
    if type(data) is dict:
        given = {key.strip().lower(): value for key, value in data.items()}
        if type(functions := given.get("functions", data)) is dict:
            return given.get("states"), list(functions.items())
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
