"""Shapes as a TikZ picture, in the paper's own font. It shrinks to the line's width if need be."""

from collections.abc import Iterator

from shatterproof.pictures.shapes import (
    Cells,
    Circle,
    Group,
    Path,
    Point,
    Rect,
    Shape,
    Style,
    Text,
    number,
)
from shatterproof.report.latex import latex_text
from shatterproof.report.tables import one_line
from shatterproof_model.errors import TooLarge

POINTS_PER_PIXEL = 0.75
LONGEST_SIDE, MOST_RUNS = 16_000, 40_000  # past these, TeX runs out of numbers or of memory
ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}


def tikz(figure: Shape, width: int, height: int, title: str) -> str:
    if max(width, height) > LONGEST_SIDE:
        raise TooLarge("the figure is too large for TeX; draw less of it with --depth, or use .svg")
    natural = f"{number(width * POINTS_PER_PIXEL)}pt"
    return "\n".join(
        [
            f"% {latex_text(one_line(title))}",
            r"% Needs \usepackage{tikz}. Put it in a figure with \input.",
            rf"\noindent\resizebox{{\ifdim{natural}>\linewidth\linewidth\else{natural}\fi}}{{!}}{{%",
            r"\begin{tikzpicture}[x=1pt, y=-1pt, inner sep=0, outer sep=0,",
            r"  font=\fontsize{10}{12}\selectfont]",
            rf"\useasboundingbox (0,0) rectangle ({width},{height});",
            *_lines(figure),
            "\\end{tikzpicture}}\n",
        ]
    )


def _lines(shape: Shape) -> Iterator[str]:
    match shape:
        case Text(at, text, style):
            anchor, scale = ANCHORS[str(style["text_anchor"])], float(style["font_size"]) / 10
            options = f"anchor={anchor}, scale={number(scale)}, text={_colour(style['fill'])}"
            words = (r"\bfseries " if "font_weight" in style else "") + latex_text(one_line(text))
            words = words.replace("  ", r"\ \ ")
            yield rf"\node[{options}{', rotate=90' * ('up' in style)}] at {_point(at)} {{{words}}};"
        case Rect(at, size, style):
            yield rf"\path[{_options(style)}] {_point(at)} rectangle +{_point(size)};"
        case Circle(at, radius, style):
            yield rf"\path[{_options(style)}] {_point(at)} circle ({number(radius)}pt);"
        case Path(commands, points, style):
            joins = commands.replace("C  ", "CAB")
            join = {"M": "\n", "L": "--", "C": ".. controls ", "A": " and ", "B": " .. "}
            steps = "".join(join[c] + _point(p) for c, p in zip(joins, points, strict=True))
            yield rf"\path[{_options(style)}] {steps.lstrip()};"
        case Cells(at, (width, height), runs, fill):
            if len(runs) > MOST_RUNS:
                raise TooLarge("the figure has too many cells for TeX; use .svg")
            # Bare rules take far less of TeX's time and memory than paths do.
            yield rf"\node[anchor=base west, text={_colour(fill)}] at {_point(at)} {{\smash{{%"
            for i, j, length in runs:
                rule = rf"\rule[{-(i + 1) * height:.2f}pt]{{{length * width:.2f}pt}}"
                yield rf"\rlap{{\kern{j * width:.2f}pt{rule}{{{height:.2f}pt}}}}%"
            yield "}};"
        case Group(at, shapes):
            yield rf"\begin{{scope}}[shift={{{_point(at)}}}]"
            for part in shapes:
                yield from _lines(part)
            yield r"\end{scope}"


def _options(style: Style) -> str:
    options = [f"line width={number(float(style.get('stroke_width', 1)))}pt"]
    for name, key in (("fill", "fill"), ("stroke", "draw")):
        if style.get(name, "none") != "none":
            options.append(f"{key}={_colour(style[name])}")
    if (dashes := style.get("stroke_dasharray", "none")) != "none":
        options.append("dash pattern=on {}pt off {}pt".format(*str(dashes).split()))
    if "stroke_opacity" in style:
        options.append(f"draw opacity={style['stroke_opacity']}")
    if "rx" in style:
        options.append(f"rounded corners={style['rx']}pt")
    return ", ".join(options)


def _colour(code: str | float) -> str:
    return "{{rgb,255:red,{};green,{};blue,{}}}".format(*bytes.fromhex(str(code)[1:]))


def _point(point: Point) -> str:
    return f"({number(point[0])},{number(point[1])})"
