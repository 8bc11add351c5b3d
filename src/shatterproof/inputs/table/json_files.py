"""The rows of a table in JSON, as objects, lists of cells or records."""

from shatterproof.inputs.table.csv_files import CORNERS, Rows
from shatterproof.inputs.text import counted, fault, tidy
from shatterproof_model.errors import InputError, brief
from shatterproof_model.strict_json import parse_json
from shatterproof_model.terms import Json


def json_rows(path: str, text: str) -> Rows:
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
