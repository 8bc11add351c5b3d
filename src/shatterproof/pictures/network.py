"""A template's network: a diagram if it is small, and otherwise its matrix."""

import math

from shatterproof.pictures.canvas import BLUE, FAINT, FORK, INK, MUTED, PAPER, Canvas, Point
from shatterproof_verify.proofs.template import Template

MOST_NODES = 20  # in a diagram
RADIUS, SPACING, BORDER, TOP, MATRIX_SIDE = 10, 38, 34, 22, 320

Edge = tuple[int, int, int, bool]  # source, target, weight, whether it is free


def draw_network(template: Template) -> tuple[Canvas, str]:
    """The picture, and a sentence on how to read it."""
    edges = [
        (j, i, entry.weight, free)
        for free, entries in ((True, template.free.values()), (False, template.fixed))
        for entry in entries
        for i, j in sorted(template.cells(entry))
    ]
    negative = any(weight < 0 for _, _, weight, _ in edges)
    if template.weights.n > MOST_NODES:
        key = "Row i of the matrix is what node i reads: black entries are fixed, orange ones free."
        return _matrix(
            template.weights.n, edges
        ), key + " Blue ones are fixed and negative." * negative
    key = "Solid edges are fixed, and each dashed edge is a free bit. Filled nodes start on."
    return _diagram(template, edges), key + " An edge that ends in a bar is negative." * negative


def _matrix(n: int, edges: list[Edge]) -> Canvas:
    canvas, layers = Canvas(), dict[str, list[tuple[int, int]]]()
    for source, target, weight, free in edges:
        layers.setdefault(FORK if free else INK if weight > 0 else BLUE, []).append(
            (target, source)
        )
    for colour, cells in layers.items():
        canvas.cells((0, 0), (MATRIX_SIDE / n, MATRIX_SIDE / n), cells, colour)
    canvas.rect(0, 0, MATRIX_SIDE, MATRIX_SIDE, fill="none", stroke=FAINT)
    return canvas


def _diagram(template: Template, edges: list[Edge]) -> Canvas:
    canvas, n = Canvas(), template.weights.n
    columns = _counter_columns(n, edges)
    places = _in_columns(columns) if columns else _on_circle(n)
    pairs = {(source, target) for source, target, _, _ in edges}
    for source, target, weight, free in edges:
        style: dict[str, str | float] = {"stroke": INK, "stroke_width": 1.2}
        if free:
            style = {"stroke": FORK, "stroke_width": 0.9, "stroke_dasharray": "3.5 2.5"}
        (x0, y0), (x1, y1) = start, end = places[source], places[target]
        if source == target:
            bends = [(x0 - 18, y0 - 32), (x0 + 18, y0 - 32)]
        elif columns and x0 == x1 and y1 < y0:  # a cycle closes on its outer side
            outside = x0 + (-42 if x0 == BORDER else 42)
            bends = [(outside, y0), (outside, y1)]
        else:
            bow = 15 / math.dist(start, end) if (target, source) in pairs and not columns else 0
            bends = [((x0 + x1) / 2 + bow * (y1 - y0), (y0 + y1) / 2 - bow * (x1 - x0))]
        tip = _rim(end, bends[-1], RADIUS + (4 if weight < 0 else 2))
        points = [_rim(start, bends[0], RADIUS), *bends, tip]
        canvas.path("MQ " if len(bends) == 1 else "MC  ", points, **style)
        canvas.arrowhead(bends[-1], tip, str(style["stroke"]), bar=weight < 0)
    for node, (x, y) in places.items():
        on = template.start[node]
        canvas.circle(x, y, RADIUS, fill=INK if on else PAPER, stroke=INK if on else MUTED)
        canvas.text(x, y, str(node), "middle", 10, PAPER if on else INK)
    return canvas


def _rim(centre: Point, towards: Point, radius: float) -> Point:
    (x, y), share = centre, radius / math.dist(centre, towards)
    return x + share * (towards[0] - x), y + share * (towards[1] - y)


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
    height = SPACING * (max(map(len, columns)) - 1)
    places: dict[int, Point] = {}
    for number, column in enumerate(columns):
        step = min(1.6 * SPACING, height / max(1, len(column) - 1))
        top = TOP + (height - step * (len(column) - 1)) / 2
        for i, node in enumerate(column):
            places[node] = BORDER + 3 * SPACING * number, top + step * i
    return places


def _on_circle(n: int) -> dict[int, Point]:
    radius, turn = max(40, 1.4 * SPACING * n / math.tau), math.tau / n
    centre = BORDER + radius
    return {
        node: (centre + radius * math.sin(node * turn), centre - radius * math.cos(node * turn))
        for node in range(n)
    }
