"""The cells of a table in JSON, as objects, lists of cells or records."""

import re

from shatterproof.inputs import text as texts
from shatterproof.inputs.table.grid import CORNER, NAMING, Grid
from shatterproof.inputs.text import NOTES, fault, tidy
from shatterproof.numerals import counted
from shatterproof_model.errors import InputError, brief
from shatterproof_model.strict_json import parse_json
from shatterproof_model.terms import Json, Poll

HARMLESS = re.compile(rf"(?i){NOTES.pattern}|name|title|author|date|source|version|\$schema")
EXAMPLE = '{"states": ["a", "b"], "functions": {"f": ["b", "a"]}}'


def json_grid(path: str, text: str, poll: Poll) -> Grid:
    tidied = texts.Tidied()
    unquoted: dict[str, str] = {}  # each number or truth value in a cell, with its place

    def words(values: list[Json], place: str) -> list[str]:
        kinds = set(map(type, values))
        if kinds - {str, int, float, bool}:
            odd = next(v for v in values if type(v) not in (str, int, float, bool))
            raise fault(path, place, f"{brief(odd)} is not a name or a number")
        if kinds == {str}:
            return list(map(tidied.__getitem__, values))
        return [tidied[v] if type(v) is str else str(v).lower() for v in values]

    header, records, declared = _layout(path, parse_json(text, path))
    header = words(header, "the states")
    rows, places = [], [f"function {number}" for number in range(1, len(records) + 1)]
    quoted: set[str] = set()
    for place, (name, images) in zip(places, records, strict=True):
        poll()
        keys = header[len(name) :]
        if type(images) is dict:
            by_state = {tidied[state]: image for state, image in images.items()}
            if extra := sorted(by_state.keys() - set(keys)):
                raise fault(path, place, f"{brief(extra[0])} is not one of the states")
            if len(by_state) < len(images):
                raise fault(path, place, "a state is listed twice")
            images = [by_state.get(state, "") for state in keys]
        if type(images) is not list or len(images) != len(keys):
            raise fault(path, place, f"it needs {counted(len(keys), 'image')}, one per state")
        rows.append(words(name + images, place))
        for image in set(images):
            if type(image) is str:
                quoted.add(image)
            else:
                unquoted.setdefault(str(image).lower(), place)
    for label in sorted((quoted & unquoted.keys()) - set(header)):
        cause = f'{label} and "{label}" may be one label or two; write them alike, or rename one'
        raise fault(path, unquoted[label], cause)
    return Grid(path, "the states", header, rows, places, declared=declared)


def _layout(path: str, data: Json) -> tuple[list[Json], list[tuple[list[Json], Json]], bool]:
    """The header; each row's name, if it stands apart, and cells; whether states are declared."""
    if type(data) is dict:
        return _object_layout(path, data)
    if type(data) is list and data:
        if all(type(row) is list and row for row in data) and _has_corner(data[0][:2]):
            return data[0], [(row[:1], row[1:]) for row in data[1:]], False
        if all(type(row) is dict for row in data) and _has_corner(data[0]):
            header = list(dict.fromkeys(tidy(key) for row in data for key in row))
            return header, [([], row) for row in data], False
    raise InputError(f"{path} is not a table such as {EXAMPLE}")


def _object_layout(
    path: str, data: dict[str, Json]
) -> tuple[list[Json], list[tuple[list[Json], Json]], bool]:
    def take(field: str, kind: type) -> Json:
        keys = [key for key in data if tidy(key).lower() == field and type(data[key]) is kind]
        if keys[1:]:
            raise InputError(f'{path} has the field "{field}" twice')
        return data.pop(keys[0]) if keys else None

    states, functions = take("states", list), take("functions", dict)
    if functions is None:
        functions = data
    elif unknown := [key for key in data if not HARMLESS.fullmatch(tidy(key))]:
        cause = f'the field {brief(unknown[0])} is unsupported; delete it, or call it "comment"'
        raise InputError(f"{path}: {cause}")
    first: Json = next(iter(functions.values()), None)
    if states is None and type(first) is not dict:
        raise InputError(f'{path} needs a list of "states", as in {EXAMPLE}')
    records = [([name], images) for name, images in functions.items()]
    return ["function", *(first if states is None else states)], records, states is not None


def _has_corner(keys: Json) -> bool:
    headings = [tidy(key) for key in keys if type(key) is str]
    return any(CORNER.fullmatch(word) or NAMING.fullmatch(word) for word in headings)
