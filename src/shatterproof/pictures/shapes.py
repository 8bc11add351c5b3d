"""What a figure is made of. `svg` and `tikz` each write these out. The y axis points down."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

Point = tuple[float, float]
Style = Mapping[str, str | float]  # SVG's attributes, with _ for -


class Text(NamedTuple):
    at: Point  # on the baseline
    text: str
    style: Style


class Rect(NamedTuple):
    at: Point
    size: Point
    style: Style


class Circle(NamedTuple):
    at: Point
    radius: float
    style: Style


class Path(NamedTuple):
    commands: str  # M, L or C for each point. A space goes on with the C before it
    points: Sequence[Point]
    style: Style


class Cells(NamedTuple):
    at: Point
    size: Point  # of one cell
    runs: Sequence[Sequence[int]]  # each a row, a column and a length
    fill: str


class Group(NamedTuple):
    at: Point
    shapes: Sequence["Shape"]


Shape = Text | Rect | Circle | Path | Cells | Group


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
