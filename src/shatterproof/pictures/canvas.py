"""A canvas on which figures are drawn once, for both SVG and TikZ."""

import math
import textwrap
import unicodedata
from collections.abc import Iterable

from shatterproof.pictures.shapes import Cells, Circle, Group, Path, Point, Rect, Shape, Text
from shatterproof.pictures.svg import svg
from shatterproof.pictures.tikz import tikz

# Distinct for colour-blind readers, and in grey print.
INK, MUTED, FAINT, PAPER = "#1f2937", "#6b7280", "#d1d5db", "#ffffff"
FORK, FORK_TINT, BLUE, PINK = "#d55e00", "#fbe3d0", "#0072b2", "#e7a6cb"
FONT_SIZE, MARGIN = 12, 14


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """A generous estimate, since the reader's font is not known."""

    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%→…":
            return 0.95
        return 0.3 if character in " .,:;/'()ijlft" else 0.72 if character.isupper() else 0.57

    return size * sum(map(ems, text))


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "\N{HORIZONTAL ELLIPSIS}"


class Canvas:
    """It grows right and down to hold what is drawn."""

    def __init__(self, title: str = "") -> None:
        self.title, self.parts = title, list[Shape]()
        self.width = self.height = 0.0
        self.caption: list[str] = []  # paragraphs

    def add(self, shape: Shape, corner: Point) -> None:
        """`corner` is the shape's bottom right."""
        self.width, self.height = max(self.width, corner[0]), max(self.height, corner[1])
        self.parts.append(shape)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        anchor: str = "start",
        size: float = FONT_SIZE,
        fill: str = INK,
        **style: str | float,
    ) -> None:
        """`y` is the middle of the line. With `up=True` it reads upwards."""
        reach = text_width(text, size) * {"start": 1.05, "middle": 0.5, "end": 0}[anchor]
        reach *= 1.1 if "font_weight" in style else 1
        style |= {"text_anchor": anchor, "font_size": size, "fill": fill}
        self.add(Text((x, y + 0.35 * size), text, style), (x + reach, y + size / 2))

    def rect(self, x: float, y: float, width: float, height: float, **style: str | float) -> None:
        self.add(Rect((x, y), (width, height), style), (x + width, y + height))

    def circle(self, x: float, y: float, radius: float, **style: str | float) -> None:
        self.add(Circle((x, y), radius, style), (x + radius, y + radius))

    def path(self, commands: str, points: list[Point], **style: str | float) -> None:
        corner = max(x for x, _ in points), max(y for _, y in points)
        self.add(Path(commands, points, {"fill": "none", **style}), corner)

    def link(self, start: Point, end: Point, colour: str, **style: str | float) -> None:
        """A curve that leaves and arrives level."""
        middle = (start[0] + end[0]) / 2
        points = [start, (middle, start[1]), (middle, end[1]), end]
        self.path("MC  ", points, stroke=colour, stroke_width=1.3, **style)

    def arrowhead(self, tail: Point, tip: Point, colour: str, bar: bool = False) -> None:
        angle = math.atan2(tip[1] - tail[1], tip[0] - tail[0])
        spread, length = (math.pi / 2, 3) if bar else (0.36, 6)
        left, right = (
            (tip[0] - length * math.cos(angle + turn), tip[1] - length * math.sin(angle + turn))
            for turn in (-spread, spread)
        )
        self.path(
            "MLLL", [left, tip, right, left], fill=colour, stroke=colour, stroke_width=0.5 + bar
        )

    def cells(
        self, origin: Point, size: Point, cells: Iterable[tuple[int, int]], fill: str
    ) -> None:
        """Fill the (row, column) cells of a grid, as one path with a rectangle per run."""
        runs: list[list[int]] = []
        for row, column in sorted(cells):
            if runs and runs[-1][0] == row and runs[-1][1] + runs[-1][2] == column:
                runs[-1][2] += 1
            else:
                runs.append([row, column, 1])
        self.add(Cells(origin, size, runs, fill), origin)

    def place(self, other: "Canvas", x: float, y: float) -> None:
        self.add(Group((x, y), other.parts), (x + other.width, y + other.height))

    def paragraph(
        self, text: str, width: float, size: float = 11, fill: str = MUTED, **style: str
    ) -> None:
        """Write below all that is drawn, in lines of about this width."""
        columns = int(len(text) * width / (text_width(text, size) or 1))
        for line in textwrap.wrap(text, max(columns, 1), break_on_hyphens=False):
            self.text(0, self.height + 0.86 * size, line, "start", size, fill, **style)

    def captioned(self) -> "Canvas":
        """This picture with its title above, and its caption below."""
        whole, width = Canvas(self.title), max(self.width, 480)
        whole.paragraph(self.title, width, 14, INK, font_weight="bold")
        whole.place(self, 0, whole.height + 14)
        whole.height += 6
        for paragraph in self.caption:
            whole.height += 4
            whole.paragraph(paragraph, width)
        return whole

    def svg(self) -> str:
        return svg(*self._framed(MARGIN))

    def tikz(self) -> str:
        return tikz(*self._framed(2))

    def _framed(self, margin: int) -> tuple[Shape, int, int, str]:
        width, height = (math.ceil(side) + 2 * margin for side in (self.width, self.height))
        return Group((margin, margin), self.parts), width, height, self.title
