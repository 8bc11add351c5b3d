"""`wiring:PATH`: a diagram's nodes and weighted edges, in the format that its ending names."""

import re
from pathlib import PurePath

from shatterproof.inputs import text as texts
from shatterproof.inputs.text import Place, fault, flaw
from shatterproof.inputs.wiring import edge_lists, thresholds
from shatterproof.inputs.wiring.graphml import graphml_edges
from shatterproof.inputs.wiring.node_lists import adjacency_edges, sif_edges
from shatterproof.inputs.wiring.sheets import Edge, Sheet
from shatterproof.inputs.wiring.weights import UNSIGNED, read_weight
from shatterproof.numerals import counted
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.keys import MAX_NODES
from shatterproof_model.terms import Json, Poll

KEYS = ("format", "source", "target", "weight", "ignore", "thresholds", "ties")
MAX_BYTES = 4 << 20
FORMATS = ("edges", "matrix", "sif", "adjlist", "graphml")
RULES = {"bnet": "BoolNet's .bnet", "aeon": "AEON", "sbml": "SBML"}
RULES_OPENING = re.compile(r"(?im)^(?P<bnet>targets, *factors)|<(?P<sbml>sbml)\b")
UNREAD = ("dot", "gv", "gml", "gexf", "xgmml", "xml", "json", "mtx")


def read(path: str, poll: Poll = lambda: None, **keys: str) -> tuple[Json, str]:
    """The class's description, and what was read."""
    form = keys.get("format", PurePath(path).suffix[1:]).lower()
    if "format" in keys and form not in FORMATS:
        raise InputError(f"format must be one of {', '.join(FORMATS)}, not {brief(form)}")
    text = texts.read_text(path, MAX_BYTES)
    opening = None if form in FORMATS else RULES_OPENING.search(text, 0, 2000)
    if rules := RULES.get((opening and opening.lastgroup) or form):
        raise InputError(f"{path} is in {rules} format, which holds rules; use network:{path}")
    if form in UNREAD:
        raise InputError(
            f"{path}: the format .{form} is unsupported; save it as an edge list or GraphML"
        )
    if form in ("sif", "adjlist") and keys.keys() & {"source", "target", "weight"}:
        raise InputError(f"{path} has no headings for source=, target= or weight= to name")
    sheet, note = Sheet(path, text, keys, poll), ""
    if form == "graphml":
        edges = graphml_edges(sheet, text)
    elif form in ("sif", "adjlist"):
        edges = list(sif_edges(sheet) if form == "sif" else adjacency_edges(sheet))
    else:
        edges, note = edge_lists.read(sheet, form)
    sheet.check_ignored()
    nodes: dict[str, Place] = {}
    for edge in edges:
        for node in (edge.source, edge.target):
            if node is not None and node not in nodes:
                if cause := flaw(node):
                    raise fault(path, edge.place, f"a node's name is {cause}")
                nodes[node] = edge.place
    if len(nodes) > MAX_NODES:
        raise TooLarge(f"{path} has {len(nodes)} nodes, past the limit of {MAX_NODES}")
    if texts.EXACT_NAMES not in text:
        texts.check_distinct(path, nodes)
    if form != "graphml":
        sheet.check_comments(nodes)
    listed = _weighted(path, [edge for edge in edges if edge.target is not None], poll)
    reading = f"{counted(len(nodes), 'node')} and {counted(len(listed), 'edge')}{note}"
    if sheet.ignored:
        reading += f", ignoring {', '.join(map(brief, dict.fromkeys(sheet.ignored)))}"
    description: Json = {"family": "wiring", "nodes": list(nodes), "edges": listed}
    if "thresholds" in keys:
        given = thresholds.read(keys["thresholds"], nodes, poll)
        stated = {node: given[node] for node in nodes if given.get(node, "0") != "0"}
        description |= {"thresholds": stated} if stated else {}
        reading += f", with {counted(len(stated), 'threshold')} other than 0"
    return description | ({"ties": keys["ties"].lower()} if "ties" in keys else {}), reading


def _weighted(path: str, edges: list[Edge], poll: Poll) -> list[list[Json]]:
    """Each edge once, with its exact weight."""
    if not edges:
        raise InputError(f"{path} has no edges")
    spellings = {edge.weight: edge.place for edge in edges}
    exact = dict.fromkeys(spellings, "1") if all(map(UNSIGNED.fullmatch, spellings)) else {}
    first: dict[tuple[str, str | None], tuple[str, Place]] = {}
    for place, source, target, spelling in edges:
        poll()
        try:
            weight = exact[spelling] = exact.get(spelling) or read_weight(spelling)
        except InputError as error:
            raise fault(path, place, str(error)) from None
        earlier, line = first.setdefault((source, target), (weight, place))
        if earlier != weight:
            cause = f"the edge {brief(source)} -> {brief(target)} has weight {weight} here"
            where = f"on line {line}" if isinstance(line, int) else "elsewhere"
            raise fault(path, place, f"{cause} and {earlier} {where}")
    commas, points = ([w for w in spellings if mark in w] for mark in ",.")
    if commas and points:
        marks = f"the weights {brief(commas[0])} and {brief(points[0])} use different decimal marks"
        raise fault(path, spellings[commas[0]], marks)
    return [[*ends, weight] for ends, (weight, _) in first.items()]
