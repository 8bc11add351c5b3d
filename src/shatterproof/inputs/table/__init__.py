"""`table:PATH`: a header of states, then a row of images per function. CSV, TSV or JSON."""

import contextlib
import gc
import re
from collections.abc import Iterator

from shatterproof.inputs import text as texts
from shatterproof.inputs.table.csv_files import csv_rows
from shatterproof.inputs.table.json_files import json_rows
from shatterproof.inputs.text import Place, counted, fault, flaw, likeness, tidy
from shatterproof_model.classes.table import MAX_CELLS
from shatterproof_model.errors import TooLarge, brief
from shatterproof_model.terms import Json, Poll

MAX_BYTES = 64 << 20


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
    lines = json_rows(path, text) if is_json else csv_rows(path, text)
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
