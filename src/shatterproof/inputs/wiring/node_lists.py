"""The formats that list a node's targets on its line: SIF and adjacency lists."""

import re
from collections.abc import Iterator

from shatterproof.inputs.text import SEPARATORS, fault, unsupported
from shatterproof.inputs.wiring.sheets import Edge, Sheet
from shatterproof.inputs.wiring.weights import is_number, is_weight
from shatterproof_model.errors import brief

GATE = re.compile(r"(?i)and[0-9]+|[^^]+\^[^=]+=.+")  # as CellNOpt writes them


def _rows(sheet: Sheet) -> dict[int, list[str]]:
    """Tabs separate the fields if there are any, and then names may hold spaces."""
    text = "\n".join(line.strip() for line in sheet.lines.values())
    spaced = re.search(r"[^\s,;] +[^\s,;]", re.sub(r'"[^"\n]*"', "x", text))
    marks = "\t" if spaced else "\t;,"
    separator = next((mark for mark in marks if mark in text), " ")
    rows = {n: list(filter(None, row)) for n, row in sheet.split(separator).items()}
    beside = {name for row in rows.values() if row[1:] for name in row}
    for number, row in rows.items():
        if '"' not in sheet.lines[number] and _is_mixed(row, beside):
            cause = f"the separators may be mixed, as other lines have {SEPARATORS[separator]}"
            raise fault(sheet.path, number, f"{cause}; use one kind, and quote a name that has one")
    return rows


def _is_mixed(row: list[str], names: set[str]) -> bool:
    """Whether some name may be several, with another separator between them."""
    for name in row:
        words = [word for word in re.split(r"[ ,;]", name) if word]
        if name.endswith((",", ";")) or (words[1:] and (name not in names or set(words) <= names)):
            return True
    return False


def sif_edges(sheet: Sheet) -> Iterator[Edge]:
    for number, (source, *rest) in _rows(sheet).items():
        if gate := next(filter(GATE.fullmatch, [source, *rest]), None):
            cause = "is CellNOpt's AND gate, which a wiring cannot hold; network: reads rules"
            raise fault(sheet.path, number, f"{brief(gate)} {cause}. If it is a node, rename it")
        if len(rest) == 1:
            cause = "a line of SIF is a node alone, or source relation target"
            raise fault(sheet.path, number, f"{cause}, with {SEPARATORS[sheet.separator]} between")
        if not rest:
            yield Edge(number, source, None)
        elif len(rest) > 2 and is_number(rest[-1]) and not is_number(source):
            cause = "may be a target or a weight; in SIF the weight goes in the middle"
            raise fault(sheet.path, number, f"{brief(rest[-1])} {cause}")
        elif is_weight(rest[0]) or sheet.roles([source, rest[-1]]) != ["source", "target"]:
            yield from (Edge(number, source, target, rest[0]) for target in rest[1:])


def adjacency_edges(sheet: Sheet) -> Iterator[Edge]:
    """The nodes, and then the edges in the order of their sources."""
    rows = _rows(sheet)
    leaving: dict[str, list[Edge]] = {}
    for number, row in rows.items():
        if any(name.startswith("{") for name in row):
            raise unsupported(sheet.path, number, "an adjacency list with attributes")
        if sheet.is_header(row):
            raise fault(
                sheet.path, number, "this may be a header; for an edge list, add format=edges"
            )
        for name in row:
            leaving.setdefault(name, [])
            yield Edge(number, name, None)
        leaving[row[0]] += [Edge(number, row[0], target) for target in row[1:]]
    for edges in leaving.values():
        yield from edges
