"""`wiring:PATH`: an edge list `source target weight`, or SIF, `source relation target...`."""

import csv
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from shatterproof.inputs import text as texts
from shatterproof.inputs.text import fault, likeness, tidy
from shatterproof.inputs.weights import is_number, is_unsigned, is_weight, read_weight
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.keys import MAX_NODES
from shatterproof_model.terms import Json

MAX_BYTES = 4 << 20
MAX_LINE = 100_000
SAMPLE_LINES = 100  # the separator and the header are told from this many lines
COMMENT = re.compile(r"^\s*(#|%|//|```|sep=.$).*|\s#(\s.*|[^\s,;]*)$")
PROSE = re.compile(r"\b[^\W\d_]{4,}\b")
ROLES = {
    "source": re.compile(r"source|src|from|regulator|node1"),
    "target": re.compile(r"target|tgt|dst|dest|destination|to|node2"),
    "weight": re.compile(r"weights?|w|sign|strength|value|effect|interaction|relation"),
}


@dataclass(frozen=True)
class Edge:
    """`weight` is as written. A node of a SIF file may stand alone, with no target."""

    line: int
    source: str
    target: str | None
    weight: str = "1"


Lines = dict[int, str]
Rows = dict[int, list[str]]


def read(path: str) -> dict[str, Json]:
    text = texts.read_text(path, MAX_BYTES)
    written = dict(enumerate(text.split("\n"), 1))
    lines: Lines = {}
    for number, line in written.items():
        if len(line) > MAX_LINE:
            raise TooLarge(f"{path}, line {number}: past the limit of {MAX_LINE} characters")
        if re.search(r"[^\s,;\"]", content := COMMENT.sub("", line)):
            lines[number] = content
    if not lines:
        raise InputError(f"{path} has no edges")
    if path.lower().endswith(".sif"):
        edges = list(_sif_edges(path, lines))
    else:
        edges = _listed_edges(path, lines, written[min(lines) - 1] if min(lines) > 1 else "")
    nodes: dict[str, int] = {}
    for edge in edges:
        for node in (edge.source, edge.target):
            if node == "":
                raise fault(path, edge.line, "a node has no name")
            if node is not None:
                nodes.setdefault(node, edge.line)
    if len(nodes) > MAX_NODES:
        raise TooLarge(f"{path} has {len(nodes)} nodes, past the limit of {MAX_NODES}")
    texts.check_printable(path, nodes)
    if texts.EXACT_NAMES not in text:
        texts.check_distinct(path, nodes)
    return {"family": "wiring", "nodes": list(nodes), "edges": _weighted(path, edges)}


def _weighted(path: str, edges: list[Edge]) -> list[list[str]]:
    """Each edge once, with its exact weight."""
    spellings = {edge.weight: edge.line for edge in reversed(edges) if edge.target is not None}
    if not spellings:
        raise InputError(f"{path} has no edges")
    unsigned = all(map(is_unsigned, spellings))
    exact = {}
    for spelling, line in sorted(spellings.items(), key=lambda item: item[1]):
        try:
            exact[spelling] = "1" if unsigned else read_weight(spelling)
        except InputError as error:
            raise fault(path, line, str(error)) from None
    commas, points = ([w for w in spellings if mark in w] for mark in ",.")
    if commas and points:
        marks = f"the weights {brief(commas[0])} and {brief(points[0])} use different decimal marks"
        raise fault(path, spellings[commas[0]], marks)
    first: dict[tuple[str, str], Edge] = {}
    for edge in edges:
        if edge.target is not None:
            earlier = first.setdefault((edge.source, edge.target), edge)
            if exact[earlier.weight] != exact[edge.weight]:
                raise fault(
                    path,
                    edge.line,
                    f"the edge {brief(edge.source)} -> {brief(edge.target)} has weight "
                    f"{exact[edge.weight]} here and {exact[earlier.weight]} on line {earlier.line}",
                )
    return [[*ends, exact[edge.weight]] for ends, edge in first.items()]


def _sif_edges(path: str, lines: Lines) -> Iterator[Edge]:
    """In SIF, tabs separate the fields if there are any, and then names may hold spaces."""
    separator = "\t" if any("\t" in line.strip() for line in lines.values()) else " "
    for number, line in lines.items():
        source, *rest = list(filter(None, _split(line, separator))) or [line]
        if len(rest) == 1 or (not rest and " " in source):
            raise fault(path, number, "a line of SIF is a node alone, or source relation target")
        if not rest:
            yield Edge(number, source, None)
        elif len(rest) > 2 and is_number(rest[-1]) and not is_number(source):
            cause = "may be a target or a weight; in SIF the weight goes in the middle"
            raise fault(path, number, f"{brief(rest[-1])} {cause}")
        elif (_role(source), _role(rest[-1])) != ("source", "target") or is_weight(rest[0]):
            yield from (Edge(number, source, target, rest[0]) for target in rest[1:])


def _listed_edges(path: str, lines: Lines, comment: str) -> list[Edge]:
    """`comment` is the line above the first of `lines`."""
    sample = dict(list(lines.items())[:SAMPLE_LINES])
    separator = max(texts.SEPARATORS + " ", key=functools.partial(_fit, sample))
    rows = {number: _split(line, separator) for number, line in lines.items()}
    top = next((number for number in sample if _is_header(rows[number])), None)
    if top is not None:
        return _edges_below_header(path, rows, top)
    if separator == "\t":  # typed columns are often lined up with several tabs
        rows = {number: list(filter(None, row)) for number, row in rows.items()}
    edges = _edges_without_header(path, rows)
    noted = [role for word in re.split(r"[\s,;#%]+", comment) if (role := _role(word))]
    if noted[:2] == ["target", "source"]:
        cause = "the comment puts the target first; make it a header, by deleting the #"
        raise fault(path, min(lines) - 1, cause)
    return edges


def _fit(sample: Lines, separator: str) -> tuple[bool, int, int, int]:
    """How well a separator explains the lines: a header, the edges, their weights, any fields."""
    rows = [_split(line, separator) for line in sample.values()]
    if separator == " ":
        rows = [row for row in rows if not re.search("[,;]", "".join(row[:2]))]
    weighted = sum(len(row) > 2 and is_weight(row[2]) for row in rows)
    split = sum(len(row) == 2 or (len(row) > 2 and separator != " ") for row in rows)
    edges = split + weighted if separator == " " else split
    return any(map(_is_header, rows)), edges, weighted, sum(map(len, rows))


def _edges_below_header(path: str, rows: Rows, top: int) -> list[Edge]:
    header = rows[top]
    roles = list(map(_role, header))
    weights = [i for i, role in enumerate(roles) if role == "weight"]
    others = [name for name, role in zip(header, roles, strict=True) if name and not role]
    if len(weights) > 1:
        both = " and ".join(brief(header[i]) for i in weights[:2])
        raise fault(path, top, f"both {both} could hold the weights; rename one")
    if others and not weights:
        cause = "may hold the weights; name it weight, or delete it"
        raise fault(path, top, f"the column {brief(others[0])} {cause}")
    columns = [roles.index("source"), roles.index("target"), *weights]
    edges = []
    for number, row in rows.items():
        if number > top:
            if not max(columns) < len(row) <= len(header):
                raise fault(path, number, f"{len(row)} fields, but the header has {len(header)}")
            if _is_header(row):
                raise fault(path, number, "this is a second header; a file holds one network")
            edges.append(Edge(number, *(row[i] for i in columns)))
    nodes = {node for edge in edges for node in (edge.source, edge.target)}
    for number, row in rows.items():
        if number <= top and len(row) == len(header) and {row[i] for i in columns[:2]} & nodes:
            raise fault(path, number, "this may be an edge, but it is not below the header")
    return edges


def _edges_without_header(path: str, rows: Rows) -> list[Edge]:
    weighted = [number for number, row in rows.items() if len(row) == 3 and is_weight(row[2])]
    width = 3 if weighted else 2
    start = weighted[0] if weighted else next((n for n in rows if len(rows[n]) == 2), 0)
    body = {number: row for number, row in rows.items() if number >= start}
    nodes = {likeness(node) for node in {node for row in body.values() for node in row[:2]}}
    for number, row in rows.items():
        if len(row) == 3 and not is_weight(row[2]) and (is_weight(row[1]) or is_unsigned(row[1])):
            raise fault(path, number, "this looks like SIF; if so, end the file's name in .sif")
        if number < start and _is_title(row, nodes):
            continue
        if len(row) != width or number < start:
            form = "source target weight" if weighted or len(row) > 2 else "source target"
            cause = f"{brief(' '.join(row))} is not an edge '{form}'"
            raise fault(path, number, f"{cause}; a title or a comment should begin with #")
    edges = [Edge(number, *row) for number, row in body.items()]
    first, *rest = edges
    if rest and not (weighted and any(edge.weight == first.weight for edge in rest)):
        later = {likeness(node) for row in list(body.values())[1:] for node in row[:2]}
        headings = all(map(is_number, later)) and not any(map(is_number, body[start]))
        if headings or _is_title(body[start], later):
            cause = "this may be a title or an edge; add a # to it, or a header 'source target'"
            raise fault(path, start, f"{cause} above it")
    if not weighted and all(_ends_in_number(b) > _ends_in_number(a) for a, b in body.values()):
        raise fault(path, start, "the fields have different separators; use one kind")
    return edges


def _is_title(row: list[str], nodes: set[str]) -> bool:
    """Words, none of which is in the place of a node and names one."""
    return bool(PROSE.search(" ".join(row))) and nodes.isdisjoint(map(likeness, row[:2]))


def _ends_in_number(name: str) -> bool:
    return " " in name and is_number(name.rpartition(" ")[2])


def _is_header(row: list[str]) -> bool:
    roles = list(map(_role, row))
    return roles.count("source") == roles.count("target") == 1 and not any(map(is_weight, row))


@functools.lru_cache(4 * MAX_NODES)
def _role(cell: str) -> str | None:
    """The column that a heading such as `Source node` or `edge_weight` names."""
    word = re.sub(r"^edge|(node|gene)?(name|id)?$", "", re.sub(r"[\W_]", "", cell.lower()))
    return next((role for role, names in ROLES.items() if names.fullmatch(word)), None)


def _split(line: str, separator: str) -> list[str]:
    """A line's fields, less the empty ones at its end. A space stands for any run of blanks."""
    line = " ".join(line.split()) if separator == " " else line
    cells = list(map(tidy, next(csv.reader([line], delimiter=separator, skipinitialspace=True))))
    while cells and not cells[-1]:
        cells.pop()
    return cells
