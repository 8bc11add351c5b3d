"""Shapes as SVG. It uses plain attributes only, which every converter understands."""

import html
from collections.abc import Iterator

from shatterproof.pictures.shapes import Cells, Circle, Group, Path, Rect, Shape, Text, number
from shatterproof.report.tables import one_line


def svg(figure: Shape, width: int, height: int, title: str) -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" '
            'role="img" class="tex2jax_ignore mathjax_ignore">',
            _element("title", title),
            _element("rect", width=width, height=height, fill="#ffffff"),
            *_lines(figure),
            "</svg>\n",
        ]
    )


def _lines(shape: Shape) -> Iterator[str]:
    match shape:
        case Text((x, y), text, style):
            turn = {"transform": f"rotate(-90 {number(x)} {number(y)})"} if "up" in style else {}
            plain = {name: value for name, value in style.items() if name != "up"}
            yield _element("text", text, x=x, y=y, **plain, **turn)
        case Rect((x, y), (width, height), style):
            yield _element("rect", "", x=x, y=y, width=width, height=height, **style)
        case Circle((x, y), radius, style):
            yield _element("circle", "", cx=x, cy=y, r=radius, **style)
        case Path(commands, points, style):
            pairs = zip(commands, points, strict=True)
            steps = "".join(f"{c}{number(x)},{number(y)}" for c, (x, y) in pairs)
            yield _element("path", "", d=steps, **style)
        case Cells((x, y), (width, height), runs, fill):
            steps = "".join(f"M{j},{i}h{length}v1h-{length}z" for i, j, length in runs)
            place = f"translate({x:.2f},{y:.2f}) scale({width:.5g},{height:.5g})"
            yield _element("path", d=steps, transform=place, fill=fill)
        case Group((x, y), shapes):
            yield f'<g transform="translate({number(x)},{number(y)})">'
            for part in shapes:
                yield from _lines(part)
            yield "</g>"


def _element(tag: str, text: str = "", /, **attributes: str | float) -> str:
    pairs = "".join(
        f' {name.replace("_", "-")}="{html.escape(v) if isinstance(v, str) else number(v)}"'
        for name, v in attributes.items()
    )
    return f"<{tag}{pairs}" + (f">{html.escape(one_line(text))}</{tag}>" if text else "/>")
