"""Edges with named columns or attributes. Each gives the weights, is harmless, or is refused."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from shatterproof.inputs.text import NOTES, Place, unsupported
from shatterproof.inputs.wiring.sheets import Edge, Sheet, word_of
from shatterproof.inputs.wiring.weights import UNSIGNED, is_number, is_weight, sign_of
from shatterproof_model.errors import InputError, brief

# Headings as `word_of` spells them: identifiers, and sources of knowledge.
HARMLESS = re.compile(
    rf"{NOTES.pattern}|id|key|index|suid|(shared)?name|label|title|url|annotations"
    r"|ref(erence)?s?|citations?|papers?|pmids?|pubmed(id)?s?|doi|evidence|authors?|year|date"
    r"|selected"
)
DIRECTION = re.compile(r"(is)?(un|bi)?direct(ed|ion|ional|ionality)|mutual|symmetric|reversible")
BOTH_WAYS = re.compile(r"(?i)un-?directed|bi-?direct(ed|ional)|mutual|<-+>")
YES, NO = ("true", "yes", "1", "1.0"), ("false", "no", "0", "0.0")


class Row(NamedTuple):
    source: str
    target: str
    cells: Mapping[str, str]  # by heading


def attributed_edges(sheet: Sheet, rows: Mapping[Place, Row]) -> list[Edge]:
    headings = dict.fromkeys(heading for row in rows.values() for heading in row.cells)
    columns = {h: [row.cells.get(h, "") for row in rows.values()] for h in headings}
    columns = {h: cells for h, cells in columns.items() if not sheet.ignores(h)}
    chosen = _weight_heading(sheet, columns)
    weights = ["1"] * len(rows) if chosen is None else columns.pop(chosen)
    for heading, cells in columns.items():
        for place, cell in zip(rows, cells, strict=True):
            if _denies_direction(heading, cell):
                feature = f"an edge whose {brief(heading)} is {brief(cell)}"
                raise unsupported(sheet.path, place, feature, "write each direction as an edge")
        if _is_harmless(heading, cells, weights):
            continue
        if "weight" not in sheet.keys:  # which says that no other column bears on the weights
            raise InputError(f"{sheet.path}: {_doubt(heading, cells, chosen)}")
        sheet.ignored.append(heading)
    edges = zip(rows.items(), weights, strict=True)
    return [Edge(place, row.source, row.target, weight) for (place, row), weight in edges]


def _weight_heading(sheet: Sheet, columns: Mapping[str, list[str]]) -> str | None:
    """Of the columns that may hold weights, the one that says the most. The rest must agree."""

    def detail(heading: str) -> tuple[bool, bool, bool]:
        cells = set(columns[heading])
        sized = any(is_number(cell) and cell.lstrip("+-") not in ("1", "1.0") for cell in cells)
        return sized, any(sign_of(cell) < 0 for cell in cells), any(map(is_weight, cells))

    key, roles = sheet.keys.get("weight"), sheet.roles(list(columns))
    found = [heading for heading, role in zip(columns, roles, strict=True) if role == "weight"]
    if key not in (None, "none") and not found:
        raise InputError(f"{sheet.path} has no column {brief(key)}, only {brief(list(columns))}")
    chosen = max(found, key=detail, default=None)
    if chosen and key is None and "weight" not in chosen.lower() and _are_codes(columns[chosen]):
        raise InputError(f"{sheet.path}: {_doubt(chosen, columns[chosen], None)}")
    return chosen


def _are_codes(cells: list[str]) -> bool:
    """Some tools write 1 for activation and 2 for inhibition."""
    return set(cells) - {"1"} == {"2"}


def _denies_direction(heading: str, cell: str) -> bool:
    word, value = word_of(heading), cell.lower()
    if not DIRECTION.fullmatch(word):
        return bool(BOTH_WAYS.fullmatch(cell)) and not NOTES.fullmatch(word)
    one_way = YES if word.removeprefix("is").startswith("direct") else NO
    is_sign = is_weight(cell) and word == "direction"  # to be judged as a column of signs
    return not (is_sign or value in ("", "directed", "forward", *one_way))


def _is_harmless(heading: str, cells: list[str], weights: list[str]) -> bool:
    """By its cells, if they add nothing to the weights. By its heading, unless they are signs."""
    word, pairs = word_of(heading), set(zip(cells, weights, strict=True))
    news = {cell for cell, weight in pairs if not _agrees(cell, weight)}
    if DIRECTION.fullmatch(word):
        return word != "direction" or not any(map(is_weight, news))
    if word.startswith("unnamed"):
        return all(map(str.isdigit, news))
    if not HARMLESS.fullmatch(word):
        return not news
    signs = any(sign_of(cell) and not is_number(cell) for cell in news - {"-"}) or "+" in cells
    return not (news and (signs or (word == "label" and all(map(is_weight, news)))))


def _agrees(cell: str, weight: str) -> bool:
    if cell.lower() in ("", "directed", weight.lower()) or UNSIGNED.fullmatch(cell):
        return True
    only_a_sign = not is_number(cell) or cell.lstrip("+-") in ("1", "1.0")
    return only_a_sign and sign_of(cell) != 0 and sign_of(cell) == sign_of(weight)


def _doubt(heading: str, cells: list[str], chosen: str | None) -> str:
    ignore = f"add ignore={heading} after the path"
    if chosen:
        both = f"both {brief(chosen)} and {brief(heading)} may bear on the weights"
        return f"{both}; put each signed weight in one column. If that is so already, {ignore}"
    advice = "add a column 'weight' in its place, with negative numbers for inhibition"
    if not all(map(is_weight, cells)):
        advice += f". If every edge activates, with equal strength, {ignore}"
    elif re.search("[^0-9.]", "".join(cells)):  # signs, which cannot be codes
        advice = f"add weight={heading} after the path"
    return f"the column {brief(heading)} may hold weights; {advice}"
