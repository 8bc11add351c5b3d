"""A small SVG canvas. It uses plain attributes only, which every converter to PDF understands."""

import html
import math
import textwrap
import unicodedata
from collections.abc import Iterable

from shatterproof.report.tables import printable

# Distinct for colour-blind readers, and in grey print.
INK, MUTED, FAINT, PAPER = "#1f2937", "#6b7280", "#d1d5db", "#ffffff"
FORK, FORK_TINT, BLUE = "#d55e00", "#fbe3d0", "#0072b2"
FONT_SIZE, MARGIN = 12, 14

Point = tuple[float, float]


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """A generous estimate, since the reader's font is not known."""

    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%":
            return 0.95
        return 0.3 if character in " .,:;/'()ijlft" else 0.72 if character.isupper() else 0.57

    return size * sum(map(ems, text))


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "\N{HORIZONTAL ELLIPSIS}"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


class Canvas:
    """It grows right and down to hold what is drawn."""

    def __init__(self, title: str = "") -> None:
        self.title, self.parts = title, list[str]()
        self.width = self.height = 0.0
        self.caption: list[str] = []  # paragraphs

    def add(self, tag: str, corner: Point, content: str = "", **attributes: str | float) -> None:
        """`corner` is the element's bottom right. `content` is text, and is escaped."""
        self.width, self.height = max(self.width, corner[0]), max(self.height, corner[1])
        pairs = "".join(
            f' {name.replace("_", "-")}="{_value(value)}"' for name, value in attributes.items()
        )
        ending = f">{html.escape(printable(content))}</{tag}>" if content else "/>"
        self.parts.append(f"<{tag}{pairs}{ending}")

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
        """`y` is the middle of the line."""
        reach = text_width(text, size) * {"start": 1.05, "middle": 0.5, "end": 0}[anchor]
        style |= {"text_anchor": anchor, "font_size": size, "fill": fill}
        self.add("text", (x + reach, y + size / 2), text, x=x, y=y + 0.35 * size, **style)

    def rect(self, x: float, y: float, width: float, height: float, **style: str | float) -> None:
        self.add("rect", (x + width, y + height), "", x=x, y=y, width=width, height=height, **style)

    def circle(self, x: float, y: float, radius: float, **style: str | float) -> None:
        self.add("circle", (x + radius, y + radius), "", cx=x, cy=y, r=radius, **style)

    def path(self, commands: str, points: list[Point], **style: str | float) -> None:
        """One letter per point. A space goes on with the command before it."""
        steps = (f"{c}{_value(x)},{_value(y)}" for c, (x, y) in zip(commands, points, strict=True))
        corner = max(x for x, _ in points), max(y for _, y in points)
        self.add("path", corner, "", d="".join(steps), **{"fill": "none", **style})

    def link(self, start: Point, end: Point, colour: str, **style: str | float) -> None:
        """A curve that leaves and arrives level."""
        middle = (start[0] + end[0]) / 2
        points = [start, (middle, start[1]), (middle, end[1]), end]
        self.path("MC  ", points, stroke=colour, stroke_width=1.3, **style)

    def arrowhead(self, tail: Point, tip: Point, colour: str, bar: bool = False) -> None:
        angle = math.atan2(tip[1] - tail[1], tip[0] - tail[0])
        spread, length = (math.pi / 2, 4.5) if bar else (0.4, 7)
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
        steps = "".join(f"M{x},{y}h{length}v1h-{length}z" for y, x, length in runs)
        place = f"translate({origin[0]:.2f},{origin[1]:.2f}) scale({size[0]:.5g},{size[1]:.5g})"
        self.add("path", origin, d=steps, transform=place, fill=fill)

    def place(self, other: "Canvas", x: float, y: float) -> None:
        self.width = max(self.width, x + other.width)
        self.height = max(self.height, y + other.height)
        self.parts += [f'<g transform="translate({_value(x)},{_value(y)})">', *other.parts, "</g>"]

    def captioned(self) -> "Canvas":
        """This picture with its title above, and its caption below, wrapped to its width."""
        whole = Canvas(self.title)
        whole.text(0, 8, shorten(self.title, 110), size=14, font_weight="bold")
        whole.place(self, 0, 32)
        whole.height += 10
        columns = int(max(whole.width, 400) / 5.4)
        for paragraph in self.caption:
            for line in textwrap.wrap(paragraph, columns, break_on_hyphens=False):
                whole.text(0, whole.height + 9.5, line, size=11, fill=MUTED)
        return whole

    def svg(self) -> str:
        width, height = (math.ceil(side) + 2 * MARGIN for side in (self.width, self.height))
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" '
                'role="img" class="tex2jax_ignore mathjax_ignore">',
                f"<title>{html.escape(printable(self.title))}</title>",
                f'<rect width="{width}" height="{height}" fill="{PAPER}"/>',
                f'<g transform="translate({MARGIN},{MARGIN})">',
                *self.parts,
                "</g></svg>\n",
            ]
        )


def _value(value: str | float) -> str:
    return html.escape(value) if isinstance(value, str) else f"{value:.2f}".rstrip("0").rstrip(".")
