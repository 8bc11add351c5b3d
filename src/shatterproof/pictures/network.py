"""A template's network: a diagram if it is small, and otherwise its matrix."""

import math
from collections import Counter
from collections.abc import Sequence

from shatterproof.pictures.axes import label_axes, node_rows, rule_grid
from shatterproof.pictures.canvas import BLUE, FORK, INK, MUTED, PAPER, PINK, Canvas
from shatterproof.pictures.shapes import Point
from shatterproof_verify.proofs.template import Template

MOST_NODES, MOST_INPUTS = 20, 5  # in a diagram; a counter's outputs may have more inputs
RADIUS, SPACING, BORDER, TOP, MATRIX_SIDE = 11, 42, 46, 30, 320
PORT_GAP = 0.42  # radians between two arrowheads at one node
CELL_COLOURS = {  # by whether the edge is negative, and whether it is free
    (False, False): "black ones are fixed",
    (False, True): "the adversary may keep or drop each orange one",
    (True, False): "blue ones are fixed and negative",
    (True, True): "the adversary may keep or drop each pink one, which is negative",
}

Edge = tuple[int, int, int, bool]  # source, target, weight, whether it is free


def draw_network(template: Template, names: Sequence[str] | None) -> tuple[Canvas, str]:
    """The picture, and a sentence on how to read it."""
    edges = [
        (j, i, entry.weight, free)
        for free, entries in ((True, template.free.values()), (False, template.fixed))
        for entry in entries
        for i, j in sorted(template.cells(entry))
    ]
    kinds = {(weight < 0, free) for _, _, weight, free in edges}
    n, inputs = template.weights.n, Counter(target for _, target, _, _ in edges)
    crowded = max(inputs.values(), default=0) > MOST_INPUTS
    if n > MOST_NODES or (crowded and not _counter_columns(n, edges)):
        colours = (words for kind, words in CELL_COLOURS.items() if kind in kinds)
        key = f"Each cell is an edge: {'; '.join(colours)}." if kinds else "It has no edge."
        return _matrix(n, names, edges), key
    notes = [
        "Solid edges are fixed." if any(not free for _, free in kinds) else "",
        "Dashed edges are free: the adversary may keep or drop each." if template.free else "",
        "Filled nodes start on." if any(template.start) else "",
        "An edge that ends in a bar is negative." if any(negative for negative, _ in kinds) else "",
    ]
    return _diagram(template, edges), " ".join(filter(None, notes))


def _matrix(n: int, names: Sequence[str] | None, edges: list[Edge]) -> Canvas:
    canvas, layers = Canvas(), dict[str, list[tuple[int, int]]]()
    for source, target, weight, free in edges:
        colour = (FORK if free else INK) if weight > 0 else PINK if free else BLUE
        layers.setdefault(colour, []).append((target, source))
    rows, side = node_rows(n, names, MATRIX_SIDE)
    left = label_axes(canvas, (side, side), rows, n, "to node", "from node")
    for colour, cells in layers.items():
        canvas.cells((left, 0), (side, side), cells, colour)
    rule_grid(canvas, left, (side, side), n, n)
    return canvas


def _diagram(template: Template, edges: list[Edge]) -> Canvas:
    canvas, n = Canvas(), template.weights.n
    columns = _counter_columns(n, edges)
    places = _in_columns(columns) if columns else _on_circle(n)
    leaving = [_direction(places, bool(columns), a, b, True) for a, b, _, _ in edges]
    arriving = [_direction(places, bool(columns), a, b, False) for a, b, _, _ in edges]
    for node in places:
        ends = [k for k, edge in enumerate(edges) if edge[1] == node]
        for k, angle in zip(ends, _spread([arriving[k] for k in ends]), strict=True):
            arriving[k] = angle
    for (source, target, weight, free), out, into in zip(edges, leaving, arriving, strict=True):
        style: dict[str, str | float] = {"stroke": INK, "stroke_width": 1.1}
        if free:
            style = {"stroke": FORK, "stroke_width": 0.9, "stroke_dasharray": "3.5 2.5"}
        start, end = places[source], places[target]
        run = 36.0 if source == target else min(60.0, max(math.dist(start, end) / 2.5, 22.0))
        tip, bend = _towards(end, into, RADIUS + (5 if weight < 0 else 3)), _towards(end, into, run)
        points = [_towards(start, out, RADIUS), _towards(start, out, run), bend, tip]
        canvas.path("MC  ", points, **style)
        canvas.arrowhead(bend, tip, str(style["stroke"]), bar=weight < 0)
    for node, (x, y) in places.items():
        on = template.start[node]
        canvas.circle(x, y, RADIUS, fill=INK if on else PAPER, stroke=INK if on else MUTED)
        canvas.text(x, y, str(node), "middle", 10, PAPER if on else INK)
    return canvas


def _direction(
    places: dict[int, Point], in_columns: bool, source: int, target: int, leaving: bool
) -> float:
    """The angle at which an edge would best leave its source, or meet its target."""
    (x0, y0), (x1, y1), turn = places[source], places[target], -1 if leaving else 1
    if source == target:  # a loop points away from the other nodes
        x, y = (sum(axis) / len(places) for axis in zip(*places.values(), strict=True))
        return (-math.pi / 2 if in_columns else math.atan2(y0 - y, x0 - x)) + turn * 0.5
    if in_columns and x0 == x1 and y1 < y0:  # a cycle closes on its outer side
        return math.pi if x0 == BORDER else 0
    angle = math.atan2(y1 - y0, x1 - x0) if leaving else math.atan2(y0 - y1, x0 - x1)
    return angle if in_columns else angle + turn * 0.15  # so that an edge and its reverse part


def _spread(angles: list[float]) -> list[float]:
    """Nearby angles in the same cyclic order, far enough apart that no two arrowheads touch."""
    order = sorted(range(len(angles)), key=lambda k: angles[k] % math.tau)
    spread, gap = [angle % math.tau for angle in angles], min(PORT_GAP, 6 / (len(angles) or 1))
    for _ in range(10 * len(angles) if angles[1:] else 0):
        for a, b in zip(order, order[1:] + order[:1], strict=True):
            lack = max(0, gap - (spread[b] - spread[a] + math.tau * (b == order[0])))
            spread[a] -= lack / 2
            spread[b] += lack / 2
    return spread


def _towards(centre: Point, angle: float, distance: float) -> Point:
    return centre[0] + distance * math.cos(angle), centre[1] + distance * math.sin(angle)


def _counter_columns(n: int, edges: list[Edge]) -> list[list[int]]:
    """A counter's selector cycles, outputs and data cycles. Empty for any other network."""
    rings = _rings(n, edges)
    outputs = sorted(set(range(n)).difference(*rings))
    if not rings or not outputs or any(source in outputs for source, _, _, _ in edges):
        return []
    read_freely = {source for source, _, _, free in edges if free}
    selectors = [node for ring in rings if read_freely.isdisjoint(ring) for node in ring]
    data = [node for ring in rings for node in ring if node not in selectors]
    return [column for column in (selectors, outputs, data) if column]


def _rings(n: int, edges: list[Edge]) -> list[list[int]]:
    """The cycles whose nodes read only the node before, each in the order in which it turns."""
    inputs = [[source for source, target, _, _ in edges if target == node] for node in range(n)]
    rings = []
    for node in range(n):
        ring = [node]
        while len(inputs[ring[-1]]) == 1 and inputs[ring[-1]][0] not in ring:
            ring += inputs[ring[-1]]
        if inputs[ring[-1]] == [node] and node == min(ring):
            rings.append([node, *ring[:0:-1]])
    return rings


def _in_columns(columns: list[list[int]]) -> dict[int, Point]:
    # The outputs need room for the arrowheads between them.
    height = SPACING * max(max(map(len, columns)) - 1, 1.35 * (len(columns[1]) - 1))
    places: dict[int, Point] = {}
    for number, column in enumerate(columns):
        step = min(1.6 * SPACING, height / max(1, len(column) - 1))
        top = TOP + (height - step * (len(column) - 1)) / 2
        for i, node in enumerate(column):
            places[node] = BORDER + 3.4 * SPACING * number, top + step * i
    return places


def _on_circle(n: int) -> dict[int, Point]:
    radius, turn = max(40, 1.4 * SPACING * n / math.tau), math.tau / n
    centre = BORDER + radius
    return {
        node: (centre + radius * math.sin(node * turn), centre - radius * math.cos(node * turn))
        for node in range(n)
    }
