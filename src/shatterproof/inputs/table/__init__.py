"""`table:PATH`: a header of states, then a row of images per function. CSV, TSV or JSON."""

import contextlib
import gc
import re
from collections.abc import Iterator

from shatterproof.inputs import text as texts
from shatterproof.inputs.table.csv_files import csv_grid
from shatterproof.inputs.table.grid import functions
from shatterproof.inputs.table.json_files import json_grid
from shatterproof.inputs.text import Place, fault, flaw, likeness
from shatterproof.numerals import counted
from shatterproof_model.errors import brief
from shatterproof_model.terms import Json, Poll

MAX_BYTES = 64 << 20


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
    grid = json_grid(path, text, poll) if is_json else csv_grid(path, text, poll)
    states, names, rows, remark = functions(grid)
    if cause := next(filter(None, map(flaw, states)), None):
        raise fault(path, grid.top, f"a state is {cause}")
    for place, name in zip(grid.places, names, strict=True):
        if cause := flaw(name):
            raise fault(path, place, f"a function's name is {cause}")
    images: dict[str, Place] = {}  # each with the first row that has it
    seen: set[str] = set()
    for place, row in zip(grid.places, rows, strict=True):
        if not seen.issuperset(row):
            poll()
            images |= {image: place for image in row if image not in seen}
            seen.update(row)
    exact = texts.EXACT_NAMES in text
    if not (labels or exact):
        states = _in_case_of_cells(states, images)
    declared = dict.fromkeys(states)
    for image, place in images.items():
        poll()
        if image not in declared and (cause := _bad_image(image, states, labels)):
            k = grid.places.index(place)
            where = f"{brief(names[k])} at {brief(states[rows[k].index(image)])}"
            raise fault(path, place, f"the image of {where} is {cause}")
    if not exact:
        texts.check_distinct(path, images, declared)
    reading = f"{counted(len(states), 'state')} and {counted(len(rows), 'function')}{remark}"
    if not labels and images.keys() <= {"0", "1"}:
        reading = f"a dynamical system with {reading}; the 0s and 1s are states, not labels"
    return {"family": "table", "states": states, "names": list(names), "rows": rows}, reading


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
