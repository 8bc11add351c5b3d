"""A wiring as a square of weights."""

import re
from collections import Counter

from shatterproof.inputs import text as texts
from shatterproof.inputs.text import fault, likeness
from shatterproof.inputs.wiring.sheets import Edge, Sheet
from shatterproof.inputs.wiring.weights import is_weight
from shatterproof_model.errors import InputError, brief

ZERO = re.compile(r"(?i)[+-]?0+([.,]0*)?(e[+-]?[0-9]+)?")


def is_matrix(rows: list[list[str]]) -> bool:
    """Whether an empty corner has the same names beside it and below it."""
    above = set(map(likeness, rows[0][1:])) if rows[1:] and not rows[0][0] else set()
    return bool(above) and all(row[0] and likeness(row[0]) in above for row in rows[1:])


def matrix_edges(sheet: Sheet) -> tuple[list[Edge], str]:
    """A square of weights, with or without the nodes' names above it and beside it."""
    rows, sources = dict(sheet.rows), sheet.keys.get("source", "rows").lower()
    if sources not in ("rows", "columns") or sheet.keys.keys() & {"target", "weight"}:
        raise InputError(f"{sheet.path} is a matrix, which takes source=rows or source=columns")
    top = min(rows)
    if all(map(is_weight, rows[top])):
        names = list(map(str, range(len(rows))))
        rows = {n: [name, *row] for name, (n, row) in zip(names, rows.items(), strict=True)}
    else:
        header = rows.pop(top)
        names = header[1:] if not header[0] else header[-len(rows) :]
        if len(names) > len(rows) and texts.NOTES.fullmatch(names[-1]):
            names, rows = names[:-1], {number: row[: len(names)] for number, row in rows.items()}
    beside = Counter(row[0] for row in rows.values())
    spelling = {likeness(name): name for name in beside}
    names = [name if name in beside else spelling.get(likeness(name), name) for name in names]
    above = Counter(names)
    if odd := [name for name in above + beside if not above[name] == beside[name] == 1]:
        raise fault(sheet.path, top, f"{brief(odd[0])} must head one row and one column")
    edges = [Edge(top, name, None) for name in names]
    for number, (node, *cells) in rows.items():
        sheet.poll()
        if len(cells) != len(names):
            raise fault(sheet.path, number, texts.width_cause(cells, len(names), sheet.separator))
        for other, cell in zip(names, cells, strict=True):
            if not ZERO.fullmatch(cell):
                ends = (node, other) if sources == "rows" else (other, node)
                edges.append(Edge(number, *ends, cell))
    return edges, f", from a matrix whose {sources} are the sources"
