"""A wiring as rows of cells: an edge to a line, with or without a header, or a matrix."""

import itertools
import re

from shatterproof.inputs import text as texts
from shatterproof.inputs.text import Place, fault, split
from shatterproof.inputs.wiring.columns import Row, attributed_edges
from shatterproof.inputs.wiring.matrices import is_matrix, matrix_edges
from shatterproof.inputs.wiring.sheets import ROLES, Edge, Sheet, role_of
from shatterproof.inputs.wiring.weights import is_number, is_relation, is_weight
from shatterproof_model.errors import brief

SAMPLE_LINES = 100  # the separator and the header are told from this many lines
# networkx ends a line with a dictionary. It is matched as text, and never evaluated.
ATTRIBUTE = re.compile(r"'([^']*)': (?:'([^']*)'|(?:np\.\w+\()?([^,'(){}]*)\)?)(?:, |$)")
ATTRIBUTED = re.compile(r"\s*(\S+)\s+(\S+)\s+\{(.*)\}\s*")


def read(sheet: Sheet, form: str) -> tuple[list[Edge], str]:
    """The edges, and a remark on how they were read."""
    sample = dict(itertools.islice(sheet.lines.items(), SAMPLE_LINES))
    if not sample:
        return [], ""
    if ATTRIBUTED.fullmatch(sample[min(sample)]):
        return _networkx_edges(sheet), ""

    def fit(separator: str) -> tuple[bool, int, int]:
        """How well a separator explains the lines: a header, edges and weights, any cells."""
        rows = [split(line, separator) for line in sample.values()]
        if separator == " ":
            rows = [row for row in rows if not re.search("[,;]", "".join(row[:2]))]
        if header := next(filter(sheet.is_header, rows), None):
            fitting = sum((len(row) == len(header)) + (1 < len(row) <= len(header)) for row in rows)
            return True, fitting, len(header)
        edges = sum(2 * is_weight(row[2]) if len(row) > 2 else len(row) == 2 for row in rows)
        return is_matrix(rows), edges, sum(map(len, rows))

    rows = sheet.split(max(texts.SEPARATORS, key=fit))
    if form == "matrix" or ("format" not in sheet.keys and is_matrix(list(rows.values()))):
        return matrix_edges(sheet)
    if top := next((number for number in sample if sheet.is_header(rows[number])), None):
        return _edges_below_header(sheet, top), ""
    if named := [f"{role}={sheet.keys[role]}" for role in ROLES if role in sheet.keys]:
        cause = f"no header has a source and a target to go with {brief(','.join(named))}"
        raise fault(sheet.path, min(rows), f"{cause}; this line has {brief(rows[min(rows)])}")
    return _edges_without_header(sheet), ""


def _edges_below_header(sheet: Sheet, top: int) -> list[Edge]:
    header, path = sheet.rows[top], sheet.path
    ends = [sheet.roles(header).index(role) for role in ("source", "target")]
    rows: dict[Place, Row] = {}
    # As pandas writes it, a first column with no heading counts the rows.
    headings = [h or ("Unnamed: 0" if i == 0 else f"column {i + 1}") for i, h in enumerate(header)]
    for number, row in sheet.rows.items():
        sheet.poll()
        if number > top:
            if not max(ends) < len(row) <= len(header):
                raise fault(path, number, texts.width_cause(row, len(header), sheet.separator))
            if all(row[i] == header[i] for i in ends) and not any(map(is_weight, row)):
                raise fault(path, number, "this is a second header; a file holds one network")
            cells = row if rows else row + [""] * (len(header) - len(row))  # empty columns count
            others = {headings[i]: cell for i, cell in enumerate(cells) if i not in ends}
            rows[number] = Row(row[ends[0]], row[ends[1]], others)
    nodes = {node for row in rows.values() for node in row[:2]}
    for number, row in sheet.rows.items():
        if number <= top and len(row) == len(header) and {row[i] for i in ends} & nodes:
            raise fault(path, number, "this may be an edge, but it is not below the header")
    if len(set(headings)) < len(headings):
        raise fault(path, top, "two columns have the same heading")
    return attributed_edges(sheet, rows)


def _networkx_edges(sheet: Sheet) -> list[Edge]:
    rows: dict[Place, Row] = {}
    for number, line in sheet.lines.items():
        sheet.poll()
        if not (edge := ATTRIBUTED.fullmatch(line)) or ATTRIBUTE.sub("", edge[3]):
            raise fault(sheet.path, number, "this is not an edge such as a b {'weight': 1}")
        data = {key: word or value for key, word, value in ATTRIBUTE.findall(edge[3])}
        rows[number] = Row(texts.tidy(edge[1]), texts.tidy(edge[2]), data)
    return attributed_edges(sheet, rows)


def _edges_without_header(sheet: Sheet) -> list[Edge]:
    rows, top = sheet.rows, min(sheet.rows)
    if sheet.separator == "\t":  # typed columns are often lined up with several tabs
        rows = {number: list(filter(None, row)) for number, row in rows.items()}
    if "format" not in sheet.keys and (doubt := _other_reading(sheet, list(rows.values()))):
        raise fault(sheet.path, top, f"{doubt}. If every line is an edge, add format=edges")
    width = 3 if any(len(row) > 2 for row in rows.values()) else 2
    for number, row in rows.items():
        if len(row) != width:
            raise fault(sheet.path, number, texts.width_cause(row, width, sheet.separator))
        if sheet.separator == " " and any(name.endswith((",", ";")) for name in row[:2]):
            raise fault(sheet.path, number, "the separators are mixed; use one kind")
    return [Edge(number, *row) for number, row in rows.items()]


def _other_reading(sheet: Sheet, rows: list[list[str]]) -> str | None:
    """What else lines with no header may be, if not `source target weight`."""
    first, *rest = rows
    sources, targets = ({row[i] for row in rows if len(row) > 1} for i in (0, 1))
    later = {node for row in rest for node in row[:2]}
    above = "".join([line for n, line in sheet.comments.items() if n < min(sheet.rows)][-1:])
    noted = [role for word in re.split(r"[\s,;]+", above) if (role := role_of(word))]
    if noted[:2] == ["target", "source"]:
        return "the comment above puts the target first; to make it a header, delete its #"
    square = all(len(row) == len(rows) and all(map(is_number, row[1:])) for row in rest)
    if rest and square and (all(map(is_number, first)) or first[1:] == [row[0] for row in rest]):
        keys = "format=matrix, and source=rows or source=columns"
        return f"this may be a matrix or {len(rows)} edges. For a matrix, add {keys}"
    if len(first) > 2 and is_relation(first[1]) and not is_weight(first[2]):
        return "this looks like SIF; if so, add format=sif after the path"
    if rule := next((row for row in rows if re.search(r"[&|!]", " ".join(row[1:2]))), None):
        return f"{brief(rule[1])} may be a Boolean rule, which network: reads"
    spaced = all(" " in name and is_number(name.split()[-1]) for name in targets)
    if len(first) == 2 and spaced and not any(" " in name for name in sources):
        return "the separators may be mixed; use one kind"
    numeric = [[*map(is_number, names)] for names in (sources, targets)]
    if targets and any(all(one) and not any(other) for one, other in (numeric, numeric[::-1])):
        return "one column is all names and the other all numbers, as in a list of thresholds"
    numbered = all(map(is_number, later))
    usual = numbered or (first[2:] and any(row[2:] == first[2:] for row in rest))
    unlike = numbered != all(map(is_number, first[:2])) or not usual
    if rest and later.isdisjoint(first[:2]) and unlike:
        return (
            f"{brief(' '.join(first))} may be a header or a title. For a header, add "
            "source=HEADING,target=HEADING after the path; below a title, write a header"
        )
    return None
