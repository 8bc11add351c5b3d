"""What `solve` and `hunt` return."""

from collections.abc import Container
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from shatterproof.report import plots as plotting
from shatterproof.report.tables import (
    Between,
    Cell,
    Table,
    case_columns,
    grid,
    one_line,
    shared_name,
)
from shatterproof.runtime.bounds import Tested
from shatterproof.runtime.output import PathLike
from shatterproof_model.errors import InputError
from shatterproof_model.games import MEASURES, OPTIONS
from shatterproof_model.games.options import option_text
from shatterproof_model.problem import Problem, statement
from shatterproof_model.terms import Json, Value

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Result:
    """`certified` lists the sides whose bound, as given here, the checker accepted in this run."""

    problem: Problem
    lower: Value
    upper: Value | None
    certified: list[str]
    engine: str
    methods: dict[str, str]  # by side
    seconds: float
    positions: int
    certificate: Json = field(repr=False)
    path: Path | None = None
    tested: int | None = None  # what an adversary with no proof claims
    tested_paths: int = 0

    @property
    def exact(self) -> bool:
        return self.lower == self.upper

    @property
    def value(self) -> Value | None:
        """The measure's value if the bounds meet."""
        return self.lower if self.exact else None

    @property
    def nodes(self) -> list[str] | None:
        """The names of a state's coordinates, if the class has any."""
        return None if self.problem.cls.nodes is None else list(self.problem.cls.nodes)

    @property
    def _is_verified(self) -> bool:
        return len(self.certified) == 1 + (self.upper is not None)

    @property
    def _cell(self) -> Cell:
        """A star marks a value of which the checker has not accepted a side."""
        return Between(self.lower, self.upper, "" if self._is_verified else "*")

    @property
    def testing(self) -> str:
        return f"{self.tested}, {Tested(self.tested, self.tested_paths)}" if self.tested else ""

    def backing(self, side: str) -> str:
        """How a side is known, in words."""
        if side not in self.certified:
            return "not certified"
        proof = self.certificate["proofs"][side]
        return f"verified by {' '.join(filter(None, [proof.get('name'), proof['kind']]))}"

    def without_proofs(self) -> "Result":
        """Enough to print. The proofs of a long range would take gigabytes."""
        proofs = {
            side: {key: proof[key] for key in ("kind", "name") if key in proof}
            for side, proof in self.certificate["proofs"].items()
        }
        return replace(self, certificate={"proofs": proofs})

    def to_json(self) -> dict[str, Json]:
        return {
            **self.problem.named_json(),
            **({} if self.nodes is None else {"nodes": self.nodes}),
            **({"reading": self.problem.cls.reading} if self.problem.cls.reading else {}),
            "lower": self.problem.spell(self.lower),
            "upper": self.problem.spell(self.upper),
            "exact": self.exact,
            "certified": self.certified,
            **({"tested": self.tested, "tested_paths": self.tested_paths} if self.tested else {}),
            "engine": self.engine,
            "methods": self.methods,
            "seconds": round(self.seconds, 3),
            "positions": self.positions,
            "certificate": None if self.path is None else str(self.path),
        }

    def __str__(self) -> str:
        lines = [
            statement(self.problem, self.lower, self.upper),
            f"  lower bound  {self.lower}, {self.backing('lower')}",
        ]
        if self.upper is not None:
            lines.append(f"  upper bound  {self.upper}, {self.backing('upper')}")
        if self.tested:
            lines.append(f"  adversary    {self.testing}")
        if self.nodes is not None:
            lines.append(f"  nodes        {', '.join(self.nodes)}")
        if self.problem.cls.reading:
            lines.append(f"  read as      {self.problem.cls.reading}")
        lines.append(f"  engine       {self.engine}, {self.seconds:.2f} s")
        found = ", ".join(f"{side} by {method}" for side, method in self.methods.items())
        lines.append(f"  found        {found}")
        if self.path is not None:
            lines.append(f"  certificate  {self.path}")
        return "\n".join(map(one_line, lines))

    def _repr_html_(self) -> str:
        return Results([self])._repr_html_()

    def _repr_pretty_(self, printer: "Printer", cycle: bool) -> None:
        printer.text(str(self))


class Results(list[Result]):
    """The results over a range, in order. They print as one table."""

    def render(self, format: str = "text") -> str:
        """The table as `text`, as `csv` for programs, or as `latex` for papers."""
        if not self:
            return ""
        if format != "csv" and self._has_several_measures:
            return self._side_by_side().render(format)
        layout = {"csv": self._data, "latex": self._values}.get(format, self._summary)
        return ((format != "csv" and self._grid()) or layout()).render(format)

    def to_frame(self) -> Any:
        """A pandas DataFrame, with a row for each result and the columns of the CSV."""
        try:
            import pandas
        except ImportError:
            raise InputError("to_frame needs pandas: pip install pandas") from None
        return pandas.DataFrame(self._data().columns if self else {})

    def plot(self, path: PathLike | None = None) -> "Figure":
        """Plot the values and bounds, and save the figure if a path is given."""
        return plotting.plot([plotting.Point(r.problem, r.lower, r.upper) for r in self], path)

    def __str__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        if self._has_several_measures:
            return self._side_by_side().html()
        return self._summary().html() if self else ""

    def _repr_pretty_(self, printer: "Printer", cycle: bool) -> None:
        printer.text(str(self))

    def _table(self, details: dict[str, list[Cell]]) -> Table:
        """The cases and their values, followed by other columns."""
        problems = [result.problem for result in self]
        measure = MEASURES[problems[0].measure]
        title = f"{measure.title[0].upper()}{measure.title[1:]} of {shared_name(problems)}"
        if self[0].nodes is not None:
            title += f" (nodes {', '.join(self[0].nodes)})"
        if reading := problems[0].cls.reading:
            title += f", read as {reading}"
        values: list[Cell] = [Between(r.lower, r.upper) for r in self]
        return Table({**case_columns(problems), measure.symbol: values, **details}, title)

    def _grid(self) -> Table | None:
        """Over two ranges."""
        cells: list[Cell] = [result._cell for result in self]
        return grid([result.problem for result in self], cells, self._table({}).title + self._notes)

    @property
    def _notes(self) -> str:
        notes = "; all verified" if all(r._is_verified for r in self) else "; * is not certified"
        return notes + ("" if self[0].path is None else f"; certificates in {self[0].path.parent}")

    @property
    def _has_several_measures(self) -> bool:
        return len({result.problem.measure for result in self}) > 1

    def _side_by_side(self) -> Table:
        """A row for each case, and a column for each measure. One that takes no horizon, say, has
        the same value at every horizon."""
        cells: dict[str, dict[tuple[object, ...], Cell]] = {}
        for result in self:
            problem = result.problem
            cells.setdefault(problem.measure, {})[_case(problem, problem.measure)] = result._cell
        finest = max(cells, key=lambda measure: (len(cells[measure]), len(_parts_taken(measure))))
        problems = [result.problem for result in self if result.problem.measure == finest]
        columns = case_columns(problems)
        for measure, values in cells.items():
            first = next(r.problem for r in self if r.problem.measure == measure)
            columns[_heading(first, columns)] = [values.get(_case(p, measure)) for p in problems]
        return Table(columns, f"Measures of {shared_name(problems)}{self._notes}")

    def _values(self) -> Table:
        return self._table({"verified": [" and ".join(r.certified) or "neither" for r in self]})

    def _summary(self) -> Table:
        columns: dict[str, list[Cell]] = {}
        columns["lower bound"] = [r.backing("lower") for r in self]
        columns["upper bound"] = ["none" if r.upper is None else r.backing("upper") for r in self]
        if any(r.tested for r in self):
            columns["adversary"] = [r.testing for r in self]
        columns["engine"] = [r.engine for r in self]
        columns["seconds"] = [r.seconds for r in self]
        if any(r.path for r in self):
            columns["certificate"] = [str(r.path or "") for r in self]
        return self._table(columns)

    def _data(self) -> Table:
        problems = [r.problem for r in self]
        keys = case_columns(problems)
        options = dict.fromkeys(name for p in problems for name, _ in p.options)
        keys = {key: column for key, column in keys.items() if key not in ("T", *options)}
        columns: dict[str, list[Cell]] = {
            "class": [p.cls.name for p in problems],
            **keys,
            "measure": [p.measure for p in problems],
            "horizon": [p.horizon for p in problems],
            "start": [None if p.start is None else p.cls.show(p.start) for p in problems],
            "gamma": [p.gamma for p in problems],
            **{name: [_option_cell(p, name) for p in problems] for name in options},
            "lower": [r.lower for r in self],
            "upper": [r.upper for r in self],
            "exact": [r.exact for r in self],
            "certified": [" ".join(r.certified) for r in self],
            "engine": [r.engine for r in self],
            "seconds": [round(r.seconds, 3) for r in self],
            "certificate": [str(r.path or "") for r in self],
        }
        if any(r.tested for r in self):
            columns["tested"] = [r.tested for r in self]
        if self[0].nodes is not None:
            columns["nodes"] = [", ".join(r.nodes or ()) for r in self]
        return Table(columns)


def _parts_taken(measure: str) -> list[str]:
    counts = [name for name, option in OPTIONS.items() if option.is_count]
    taken = [name for name in counts if measure in OPTIONS[name].measures]
    return taken + ["T"] * MEASURES[measure].timed


def _case(problem: Problem, measure: str) -> tuple[object, ...]:
    """All of the problem on which that measure depends."""
    parts = {"T": problem.horizon, **problem.counts}
    return problem.cls, *(parts[part] for part in _parts_taken(measure))


def _heading(problem: Problem, varying: Container[str]) -> str:
    """The measure's symbol, less what has a column of its own."""
    options = tuple(option for option in problem.options if option[0] not in varying)
    symbol = replace(problem, options=options).symbol
    return symbol.replace(f"_{problem.horizon}", "_T", 1) if "T" in varying else symbol


def _option_cell(problem: Problem, name: str) -> Cell:
    value = dict(problem.options).get(name)
    return problem.counts.get(name, value and option_text(value))


class Printer(Protocol):
    """What IPython passes to `_repr_pretty_`."""

    def text(self, text: str) -> None: ...
