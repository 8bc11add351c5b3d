"""A grid's lines, and the ticks and names on its axes."""

from collections.abc import Sequence

from shatterproof.pictures.canvas import FAINT, MUTED, Canvas, shorten, text_width
from shatterproof.pictures.shapes import Point

CELL, LEAST_RULED = 18, 7  # the most for a cell's side, and the least that gets lines
LABEL_HEIGHT, MOST_NAMED = 12, 250


def node_rows(n: int, names: Sequence[str] | None, room: float) -> tuple[list[str], float]:
    """A label for each node, and a row's height. A reader can count to a number, but not a name."""
    height = min(CELL, room / n)
    if not names:
        return list(map(str, range(n))), height
    return [f"{name} ({i})" for i, name in enumerate(names)], (
        max(height, LABEL_HEIGHT) if n <= MOST_NAMED else height
    )


def label_axes(
    canvas: Canvas, cell: Point, rows: Sequence[str], columns: int, down: str, across: str
) -> float:
    """Return the left edge of the grid, whose top is at 0."""
    (width, height), bottom = cell, cell[1] * len(rows)
    labels = {i: _short(rows[i]) for i in range(0, len(rows), _tick_step(height, LABEL_HEIGHT))}
    left = max(text_width(label, 10) for label in labels.values()) + 20
    canvas.text(7, bottom / 2, down, "middle", 10, MUTED, up=True)
    for i, label in labels.items():
        canvas.text(left - 5, (i + 0.5) * height, label, "end", 10, MUTED)
    for j in range(0, columns, _tick_step(width, 24)):
        canvas.text(left + (j + 0.5) * width, bottom + 10, str(j), "middle", 10, MUTED)
    canvas.text(left + columns * width / 2, bottom + 25, across, "middle", 10, MUTED)
    return left


def rule_grid(canvas: Canvas, left: float, cell: Point, rows: int, columns: int) -> None:
    right, bottom = left + columns * cell[0], rows * cell[1]
    if min(cell) >= LEAST_RULED:
        ends = [(left + j * cell[0], y) for j in range(columns) for y in (0, bottom)]
        ends += [(x, i * cell[1]) for i in range(rows) for x in (left, right)]
        canvas.path("ML" * (len(ends) // 2), ends, stroke=FAINT, stroke_width=0.5)
    canvas.rect(left, 0, right - left, bottom, fill="none", stroke=FAINT)


def _short(label: str) -> str:
    """A long label keeps its end, which has its number."""
    return label if len(label) <= 40 else shorten(label, 28) + label[-12:]


def _tick_step(cell: float, room: float) -> int:
    return next(step for step in (1, 2, 5, 10, 20, 50, 100, 200, 500) if step * cell >= room)
