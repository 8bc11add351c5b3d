"""Tables as text, CSV, LaTeX and HTML. A string in a cell stays text in all four."""

import csv
import html
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from shatterproof.report.latex import latex_text
from shatterproof_model.errors import InputError, brief
from shatterproof_model.games import MEASURES, OPTIONS
from shatterproof_model.games.options import option_text
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Value

OTHER_COLUMNS = (
    *OPTIONS,
    *("T", "measure", "horizon", "start", "gamma", "lower", "upper", "exact", "verdict"),
    *("certified", "verified", "engine", "seconds", "certificate"),
)

FORMATS = ("text", "csv", "latex")


@dataclass(frozen=True)
class Between:
    """A value known to lie between two bounds: `5`, `12..14` or `>= 15`."""

    lower: Value
    upper: Value | None
    mark: str = ""

    def __str__(self) -> str:
        if self.upper is None:
            return f">= {self.lower}{self.mark}"
        rest = "" if self.lower == self.upper else f"..{self.upper}"
        return f"{self.lower}{rest}{self.mark}"


Cell = str | bool | int | float | Fraction | Between | None


@dataclass(frozen=True)
class Table:
    """Columns by heading, all of one length. CSV leaves the title out."""

    columns: Mapping[str, Sequence[Cell]]
    title: str = ""

    @staticmethod
    def of_rows(
        headings: Iterable[str], rows: Iterable[Iterable[Cell]], title: str = ""
    ) -> "Table":
        columns: dict[str, list[Cell]] = {heading: [] for heading in headings}
        for row in rows:
            for column, cell in zip(columns.values(), row, strict=True):
                column.append(cell)
        return Table(columns, title)

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        """The headings, then the rows."""
        return [tuple(self.columns), *zip(*self.columns.values(), strict=True)]

    def render(self, format: str = "text") -> str:
        check_format(format)
        return {"text": self.text, "csv": self.csv, "latex": self.latex}[format]()

    def text(self) -> str:
        rows = [list(map(_text, row)) for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        layout = [
            f"{'>' if right else '<'}{w}" for right, w in zip(self._numeric, widths, strict=True)
        ]
        lines = ["  ".join(map(format, row, layout)).rstrip() for row in rows]
        return "\n".join([one_line(self.title), *lines] if self.title else lines)

    def csv(self) -> str:
        file = io.StringIO()
        csv.writer(file, lineterminator="\n").writerows(map(_csv, row) for row in self.rows)
        return file.getvalue().removesuffix("\n")

    def latex(self) -> str:
        """A `tabular` that needs no package."""
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in self.rows)
        layout = "".join("r" if right else "l" for right in self._numeric)
        comment = [f"% {_latex(self.title)}"] if self.title else []
        body = [r"\hline", header, r"\hline", *rows, r"\hline"]
        return "\n".join([*comment, rf"\begin{{tabular}}{{{layout}}}", *body, r"\end{tabular}"])

    def html(self) -> str:
        def line(row: tuple[Cell, ...], tag: str) -> str:
            cells = "".join(
                f'<{tag} style="text-align:{"right" if right else "left"}">{_html(cell)}</{tag}>'
                for cell, right in zip(row, self._numeric, strict=True)
            )
            return f"<tr>{cells}</tr>"

        header, *rows = self.rows
        # These classes keep a notebook from typesetting a name that holds dollar signs.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><caption>{_html(self.title)}</caption>'
            f"<thead>{line(header, 'th')}</thead>"
            f"<tbody>{''.join(line(row, 'td') for row in rows)}</tbody></table>"
        )

    __str__ = text
    _repr_html_ = html

    @cached_property
    def _numeric(self) -> list[bool]:
        columns = self.columns.values()
        return [not any(isinstance(cell, str | bool) for cell in column) for column in columns]


def check_format(format: str) -> None:
    if format not in FORMATS:
        raise InputError(f"the format must be {', '.join(FORMATS)}, not {brief(format)}")


def case_columns(problems: Sequence[Problem]) -> dict[str, list[Cell]]:
    """What tells the cases of a range apart: the keys that vary, the horizon T, and the options."""
    if len({problem.family for problem in problems}) > 1:
        columns: dict[str, list[Cell]] = {"class": [problem.cls.name for problem in problems]}
    else:
        keys = [_keys(problem) for problem in problems]
        columns = {key: [case.get(key) for case in keys] for key in keys[0]}
    columns["T"] = [problem.horizon for problem in problems]
    for name in problems[0].counts:
        columns[name] = [problem.counts[name] for problem in problems]
    varying = {key: column for key, column in columns.items() if len(set(column)) > 1}
    return varying or {"class": [problem.cls.name for problem in problems]}


def grid(problems: Sequence[Problem], cells: Sequence[Cell], title: str) -> Table | None:
    """If just two things vary, a row for each value of the first and a column for the second."""
    if not problems or len(varying := case_columns(problems)) != 2:
        return None
    (down, rows), (across, columns) = varying.items()
    placed = dict(zip(zip(rows, columns, strict=True), cells, strict=True))
    if len(placed) < len(cells) or len(set(columns)) == len(cells):
        return None
    first = list(dict.fromkeys(rows))
    body = {
        f"{across} = {_text(column)}": [placed.get((row, column)) for row in first]
        for column in dict.fromkeys(columns)
    }
    return Table({down: first, **body}, title)


def _keys(problem: Problem) -> dict[str, Cell]:
    """A user's key must not take the place of a column that has the same name."""
    taken = problem.cls.user_keys.keys() & {*OTHER_COLUMNS, MEASURES[problem.measure].symbol}
    return {
        f"key {key}" if key in taken else key: value
        for key, value in problem.parameters.items()
        if isinstance(value, int | str | None)
    }


def shared_name(problems: Sequence[Problem]) -> str:
    """What the cases of a range have in common, such as `gf:q=3, T = 4`."""
    first, varying = problems[0], case_columns(problems)
    family, _, options = first.cls.name.partition(":")
    kept = [option for option in options.split(",") if option.partition("=")[0] not in varying]
    words = [f"{family}:{','.join(kept)}".rstrip(":")]
    words = words if len({problem.family for problem in problems}) == 1 else ["several classes"]
    words += [] if first.horizon is None or "T" in varying else [f"T = {first.horizon}"]
    words += [
        f"{name} = {option_text(value)}" for name, value in first.options if name not in varying
    ]
    words += [] if first.start is None else [f"from {first.cls.show(first.start)}"]
    return ", ".join(words)


def one_line(text: str) -> str:
    """Text on one line, with nothing that a terminal would obey or that XML forbids."""
    return "".join(c if c.isprintable() else "\N{REPLACEMENT CHARACTER}" for c in text)


def _text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return f"{cell:.2f}"
    return "" if cell is None else one_line(str(cell))


def _csv(cell: Cell) -> str:
    """A spreadsheet would run text that begins like a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{_text(cell)}"
    return repr(cell) if isinstance(cell, float) else _text(cell)


def _latex(cell: Cell) -> str:
    if cell is None or isinstance(cell, str | bool):
        return latex_text(_text(cell))
    if isinstance(cell, Between) and cell.lower != cell.upper:
        bounds = rf"\geq {cell.lower}" if cell.upper is None else f"[{cell.lower}, {cell.upper}]"
        return f"${bounds}${cell.mark}"
    return f"${_text(cell)}$"


def _html(cell: Cell) -> str:
    return html.escape(_text(cell))
