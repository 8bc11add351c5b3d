"""A wiring as GraphML: one directed graph, with any that are nested in its nodes."""

import re
from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from shatterproof.inputs import xml_files
from shatterproof.inputs.text import Place, fault, tidy, unsupported
from shatterproof.inputs.wiring.columns import HARMLESS, Row, attributed_edges
from shatterproof.inputs.wiring.sheets import Edge, Sheet, word_of
from shatterproof_model.errors import InputError, brief

# What each element may hold: its children, and its attributes. A port only says where to draw.
CONTENTS = {
    "graphml": ("desc key data graph", "schemaLocation"),
    "graph": ("desc data node edge", "id edgedefault"),
    "node": ("desc data port graph", "id yfiles.foldertype"),
    "edge": ("desc data", "id source target directed sourceport targetport"),
}
LOOKS = re.compile(r"colou?r|size|shape|[xyzrgb]")  # of a node; an edge's may show its weight
DRAWINGS = ("nodegraphics", "edgegraphics", "resources")  # yEd's keys
ARROWHEADS = ("standard", "delta", "white_delta", "plain", "short", "concave", "convex")
SERIAL_ID = re.compile(r"n?[0-9]+(::n[0-9]+)*")  # made by a program, which keeps the name apart


def graphml_edges(sheet: Sheet, text: str) -> list[Edge]:
    return _GraphmlFile(sheet, xml_files.parse(sheet.path, text, "graphml")).edges()


class _GraphmlFile:
    def __init__(self, sheet: Sheet, root: Element) -> None:
        self.sheet, self.path, self.root = sheet, sheet.path, root
        self.keys = {key.get("id"): key for key in root.iterfind("key")}
        if len(self.keys) < len(root.findall("key")):
            raise self.invalid("the keys", "two have the same id")
        self.defaults = [key for key in self.keys.values() if key.find("default") is not None]
        if len(graphs := root.findall("graph")) != 1:
            raise unsupported(self.path, "the top level", f"a file of {len(graphs)} graphs")
        self.labels: dict[str, str] = {}  # by the node's id
        self.groups: set[str] = set()

    def invalid(self, place: Place, cause: str) -> InputError:
        return fault(self.path, place, f"this is not valid graphml: {cause}")

    def edges(self) -> list[Edge]:
        self.described("the top level", self.root)
        found = []
        for element, graph in self.elements():
            self.sheet.poll()
            if element.tag == "edge":
                found.append((element, graph))
            elif element.tag == "node":
                self.add_node(element)
            else:
                self.described("the graph", element)
        names = _node_names(self.labels)
        rows: dict[Place, Row] = {}
        for number, (edge, graph) in enumerate(found, 1):
            self.sheet.poll()
            place = f"edge {number}"
            source, target = self.ends(place, edge, graph)
            rows[place] = Row(names[source], names[target], self.data(place, edge))
        if any(row.cells.get("arrow") == "-|" for row in rows.values()):
            rows = {p: r._replace(cells={"arrow": "->", **r.cells}) for p, r in rows.items()}
        order = {name: k for k, name in enumerate(names.values())}
        edges = sorted(attributed_edges(self.sheet, rows), key=lambda edge: order[edge.source])
        return [*(Edge("the nodes", name, None) for name in names.values()), *edges]

    def elements(self) -> Iterator[tuple[Element, Element]]:
        """The graphs, nodes and edges in the file's order, each with the graph that it is in."""
        waiting = [(graph, graph) for graph in self.root.iterfind("graph")]
        while waiting:
            element, graph = waiting.pop()
            yield element, graph
            graph = element if element.tag == "graph" else graph
            waiting += [(child, graph) for child in reversed(element) if child.tag in CONTENTS]

    def add_node(self, node: Element) -> None:
        if not (key := node.get("id")) or key in self.labels:
            raise self.invalid(f"node {brief(key)}", "each node needs an id of its own")
        data = self.described(f"node {brief(key)}", node)
        words = {word_of(heading): cell for heading, cell in data.items()}
        self.labels[key] = words.get("name") or words.get("label", "")
        if node.find("graph") is not None:
            self.groups.add(key)

    def ends(self, place: str, edge: Element, graph: Element) -> tuple[str, str]:
        source, target = edge.get("source", ""), edge.get("target", "")
        for end in source, target:
            if end not in self.labels:
                raise self.invalid(place, f"{brief(end)} is not a node")
            if end in self.groups:
                raise unsupported(self.path, place, f"an edge at the group {brief(end)}")
        directed = edge.get("directed", graph.get("edgedefault"))
        if directed in ("false", "0", "undirected"):
            advice = "write each direction as an edge"
            raise unsupported(self.path, place, "an undirected edge", advice)
        if directed not in ("true", "1", "directed"):
            raise self.invalid(place, "its graph needs an edgedefault, directed or undirected")
        return source, target

    def described(self, place: str, element: Element) -> dict[str, str]:
        """The data of anything but an edge, which can only describe it."""
        data = self.data(place, element)
        for heading in data:
            harmless = any(words.fullmatch(word_of(heading)) for words in (HARMLESS, LOOKS))
            if not (self.sheet.ignores(heading) or harmless):
                advice = f"if it has no bearing on the wiring, add ignore={heading} after the path"
                raise unsupported(self.path, place, f"the attribute {brief(heading)}", advice)
        return data

    def data(self, place: str, element: Element) -> dict[str, str]:
        """The element's values by their names, with the keys' defaults."""
        children, attributes = map(str.split, CONTENTS[element.tag])
        counts = [name for name in element.attrib if name.startswith("parse.")]
        xml_files.account(self.path, place, element, children, attributes + counts)
        own = {data.get("key"): data for data in element.iterfind("data")}
        if len(own) < len(element.findall("data")) or not own.keys() <= self.keys.keys():
            raise self.invalid(place, "each <data> needs a key of its own, which is declared")
        domains = ("all", "edge") if element.tag == "edge" else (element.tag,)
        values = {  # a default for all elements is accounted for once, with the edges
            key.get("id"): default
            for key in self.defaults
            if key.get("for", "all") in domains
            for default in key.iterfind("default")
        }
        cells: dict[str, str] = {}
        for name, value in (values | own).items():
            for heading, cell in self.cells(place, self.keys[name], value).items():
                if cell and cells.setdefault(heading, cell) != cell:
                    raise fault(self.path, place, f"it has two values for {brief(heading)}")
        return cells

    def cells(self, place: str, key: Element, value: Element) -> dict[str, str]:
        if key.get("yfiles.type") not in DRAWINGS:
            markup = "".join(f"<{child.tag}>" for child in value)
            return {_heading(key): tidy(markup or value.text or "")}
        labels = (label for label in value.iter() if label.tag in ("NodeLabel", "EdgeLabel"))
        cells = {"label": next(filter(None, (tidy(label.text or "") for label in labels)), "")}
        for arrows in value.iter("Arrows"):
            tail, head = arrows.get("source", "none"), arrows.get("target", "none")
            if tail != "none" or head not in ("t_shape", *ARROWHEADS):
                feature = f"an edge with the arrows {brief(tail)} and {brief(head)}"
                raise unsupported(self.path, place, feature, "give its target an arrow or a bar")
            cells["arrow"] = "-|" if head == "t_shape" else ""
        return cells


def _heading(key: Element) -> str:
    return tidy(key.get("attr.name") or key.get("yfiles.type") or key.get("id", ""))


def _node_names(labels: dict[str, str]) -> dict[str, str]:
    """By its id, each node's name. Nodes with one label stay apart."""
    names = {key: tidy(key) for key in labels}
    if all(map(SERIAL_ID.fullmatch, labels)):
        uses = Counter(labels.values())
        for key in filter(labels.get, labels):
            names[key] = labels[key] + (f" ({key})" if uses[labels[key]] > 1 else "")
    if len(set(names.values())) < len(names):
        return {key: key for key in labels}
    return names
