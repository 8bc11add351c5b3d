"""Values and bounds over a range, against a key or T. Needs the `plot` extra."""

import importlib.util
import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from shatterproof.report.tables import case_columns, one_line, shared_name
from shatterproof.runtime.output import PathLike, atomic_file, writable
from shatterproof_model.errors import InputError
from shatterproof_model.games import MEASURES
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Value

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Each format's metadata, without the date, so that a plot's bytes repeat.
METADATA: dict[str, dict[str, None]] = {
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
    ".png": {},
}
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # names from a user's file stay text
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "svg.hashsalt": "shatterproof",
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
DASHES = ("--", ":", "-.")
MOST_IN_LEGEND = 16


@dataclass(frozen=True)
class Point:
    """One case. `curves` gives, by label, the value here of each curve to compare with."""

    problem: Problem
    lower: Value | float
    upper: Value | float | None
    curves: Mapping[str, Value | float | None] = field(default_factory=dict)


def prepare_plot(path: PathLike | None) -> None:
    """Refuse now, before any long work, a plot that could not be written."""
    if importlib.util.find_spec("matplotlib") is None:
        raise InputError('plots need the plot extra: pip install ".[plot]" in a clone')
    if path is not None:
        if Path(path).suffix.lower() not in METADATA:
            raise InputError(f"the name of a plot must end in {', '.join(METADATA)}, not {path}")
        writable(path)


def plot(
    points: Sequence[Point],
    path: PathLike | None = None,
    *,
    title: str | None = None,
    quantity: str | None = None,
) -> "Figure":
    """Plot against T if it varies, else the first key that does; one line for each other value.

    `quantity` names what the bounds are on, by default the measure.
    """
    prepare_plot(path)
    if not points:
        raise InputError("there are no results to plot")
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    problems = [point.problem for point in points]
    columns = case_columns(problems)
    across = "T" if "T" in columns else next(iter(columns))
    positions = columns.pop(across)
    numeric = all(type(x) is int for x in positions)
    measure = MEASURES[problems[0].measure]
    if several := len({problem.measure for problem in problems}) > 1:
        columns["measure"] = [MEASURES[problem.measure].symbol for problem in problems]
    lines: dict[str, list[tuple[Any, Point]]] = {}
    for i, (x, point) in enumerate(zip(positions, points, strict=True)):
        name = ", ".join(f"{key} = {column[i]}" for key, column in columns.items())
        case = (x if numeric else one_line(str(x)), point)
        lines.setdefault(name or quantity or measure.symbol, []).append(case)

    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure(figsize=(5.6, 3.6), layout="constrained")
        axes = figure.add_subplot()
        for number, (name, cases) in enumerate(lines.items()):
            colour = f"C{number % 10}"
            _draw_bounds(axes, name, cases, colour)
            _draw_curves(axes, cases, colour if len(lines) > 1 else "C3", labelled=number == 0)
        axes.set_title(one_line(title or shared_name(problems)), fontsize=11)
        axes.set(xlabel=across, ylabel=one_line("value" if several else quantity or measure.title))
        if numeric:
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.yaxis.set_major_locator(
            MaxNLocator(integer=not any(p.is_fractional for p in problems), min_n_ticks=1)
        )
        axes.set_ylim(bottom=0 if axes.dataLim.ymin >= 0 else None, top=_top(points))
        axes.grid(alpha=0.25)
        entries = {str(line.get_label()): line for line in axes.lines if line.get_label() != "_"}
        if 1 < len(entries) <= MOST_IN_LEGEND:
            axes.legend(entries.values(), map(one_line, entries), frameon=False, fontsize=9)
        if path is not None:
            suffix = Path(path).suffix.lower()
            with atomic_file(path) as file:
                figure.savefig(file, format=suffix[1:], dpi=200, metadata=METADATA[suffix])
    return figure


def _draw_bounds(axes: "Axes", name: str, cases: list[tuple[Any, Point]], colour: str) -> None:
    """A dot is an exact value. Open triangles are bounds that do not meet."""
    exact = [_height(p.lower if p.lower == p.upper else None) for _, p in cases]
    axes.plot([x for x, _ in cases], exact, "o-", color=colour, label=name, ms=5, clip_on=False)
    for x, point in cases:
        if point.lower != point.upper:
            lower, upper = _height(point.lower), _height(point.upper)
            axes.plot([x, x], [lower, upper], color=colour, alpha=0.4, label="_")
            axes.plot([x], [lower], "^", color=colour, mfc="white", label="lower bound")
            if point.upper is not None:
                axes.plot([x], [upper], "v", color=colour, mfc="white", label="upper bound")


def _draw_curves(axes: "Axes", cases: list[tuple[Any, Point]], colour: str, labelled: bool) -> None:
    labels = dict.fromkeys(label for _, point in cases for label in point.curves)
    for number, label in enumerate(labels):
        axes.plot(
            [x for x, _ in cases],
            [_height(point.curves.get(label)) for _, point in cases],
            DASHES[number % len(DASHES)],
            marker="_",
            color=colour,
            label=label if labelled else "_",
        )


def _top(points: Sequence[Point]) -> float | None:
    """A loose upper bound runs off the top, so that it does not flatten everything else."""
    heights = [_height(value) for p in points for value in (p.lower, *p.curves.values())]
    highest = max((height for height in heights if height > 0), default=1)
    return 1.2 * highest if any(_height(p.upper) > 2 * highest for p in points) else None


def _height(value: Value | float | None) -> float:
    """NaN leaves a gap in a line."""
    return math.nan if value is None or not -1e300 < value < 1e300 else float(value)
