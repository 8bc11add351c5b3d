"""What `check` returns over `all:`."""

import time
from fractions import Fraction
from typing import Any, NamedTuple

from shatterproof.claims.all_classes.examples import ExampleClass
from shatterproof.claims.all_classes.goal import Slack
from shatterproof.claims.all_classes.survey import Survey
from shatterproof.claims.cases import Case
from shatterproof.claims.verdicts import Check
from shatterproof.engines.all_classes.sizes import Size, class_count
from shatterproof.numerals import counted
from shatterproof.report.tables import Cell, Table
from shatterproof.runtime.output import PathLike
from shatterproof_model.errors import InputError, printable
from shatterproof_model.terms import Json


class Tightest(NamedTuple):
    """The first class in which the claim holds by the least. Its values are not certified."""

    slack: Fraction | float  # a float if it is irrational
    name: str
    horizon: int | None
    values: dict[str, Fraction | int]  # by the names in the claim and the condition


class Census(Check):
    """`cases` holds the counterexample alone. `classes` were examined, and `met` the condition."""

    survey: Survey

    def __init__(self, survey: Survey) -> None:
        found = survey.found
        cases: list[Case] = (
            [ExampleClass(survey, found, survey.all_before(found.size))] if found else []
        )
        super().__init__(survey.goal.claim, cases, time.monotonic() - survey.began)
        self.survey, self.classes, self.met = survey, survey.listed.total(), survey.met.total()

    @property
    def counterexample(self) -> ExampleClass | None:
        return next((case for case in self.cases if isinstance(case, ExampleClass)), None)

    @property
    def verdict(self) -> str:
        return "refuted" if self.cases else "undecided" if self.reason else "holds"

    @property
    def certified(self) -> bool:
        return any(case.certified for case in self.cases)

    @property
    def reason(self) -> str | None:
        """Why it is undecided."""
        survey = self.survey
        if self.cases:
            return None
        if specimen := survey.open:
            why = specimen.reading.reason or "two sides are too close to compare exactly"
            return f"{specimen.size.table(specimen.rows).name}: {why}"
        if waiting := survey.open_sizes():
            return f"no counterexample was found, but {waiting[0]} was not listed whole"
        return None if self.met else "no class meets the condition"

    @property
    def tightest(self) -> Tightest | None:
        specimens = self.survey.tightest.values()
        if not (best := min(specimens, key=lambda s: (s.reading.slack, s.size), default=None)):
            return None
        values = self.survey.goal.at(best.size).named(best.vector, best.reading.horizon)
        name = best.size.table(best.rows).name
        return Tightest(plain_number(best.reading.slack), name, best.reading.horizon, values)

    def to_json(self) -> dict[str, Json]:
        condition, tightest = self.survey.goal.condition, self.tightest
        return super().to_json() | {
            "where": condition and condition.text,
            "reason": self.reason,
            "classes": self.classes,
            "met": self.met,
            "searched": self.survey.tried,
            "tightest": tightest
            and {
                "slack": spelled(tightest.slack),
                "class": tightest.name,
                "horizon": tightest.horizon,
                "values": {name: spelled(value) for name, value in tightest.values.items()},
            },
        }

    def table(self, cases: list[Case] | None = None, data: bool = False) -> Table:
        """A row for each size."""
        survey, found = self.survey, self.survey.found

        def row(size: Size) -> dict[str, Cell]:
            best, refuted = survey.tightest.get(size), found and found.size == size
            settled = survey.is_complete(size) and not (survey.open and survey.open.size <= size)
            return {
                **size.keys,
                "classes": class_count(size) if size in survey.listed else None,
                "examined": survey.listed[size],
                **({"met": survey.met[size]} if survey.goal.condition else {}),
                "least slack": plain_number(best.reading.slack) if best and not refuted else None,
                "verdict": "refuted" if refuted else "holds" if settled else "undecided",
            }

        rows = [row(size) for size in survey.sizes if not found or size <= found.size]
        return Table.of_rows(rows[0], map(dict.values, rows))

    def render(self, format: str = "text") -> str:
        return str(self) if format == "text" else self.table().render(format)

    def plot(self, path: PathLike | None = None) -> Any:
        raise InputError("a survey of all: has no plot; its table has a row for each size")

    def __str__(self) -> str:
        survey, found = self.survey, self.counterexample
        lines = [f"{self.verdict}: {self.claim}"]
        if survey.goal.condition:
            met = f", met in {self.met:,} of those examined"
            lines.append(f"  where           {survey.goal.condition}" + met * (not found))
        if found:
            lines.append(f"  counterexample  {found.described}: {found.values}")
            lines.append(f"  smallest        {self._smallness(found)}")
            return "\n".join([*map(printable, lines), *found.lines()])
        lines.append(f"  examined        {counted(self.classes, 'class')}, up to renaming")
        if survey.tried:
            lines.append(f"  searched        {counted(survey.tried, 'class')}, repeats included")
        if (tightest := self.tightest) and tightest.values:
            values = [f"{name} = {value}" for name, value in tightest.values.items()]
            values += [] if tightest.horizon is None else [f"T = {tightest.horizon}"]
            lines.append(f"  tightest        {', '.join(values)} for {tightest.name}")
        lines.append(
            f"  {self.reason or 'not certified: the values were not certified one by one'}"
        )
        return "\n".join(map(printable, lines))

    def _smallness(self, found: ExampleClass) -> str:
        if found.smallest:
            return "yes: every smaller class of the range was examined"
        first = self.survey.open_sizes()[0]
        return f"not known: {found.method} found it, and {first} was not listed whole"


def plain_number(slack: Slack) -> Fraction | float:
    """A very long fraction stands for an irrational number."""
    long = isinstance(slack, Fraction) and slack.denominator > 1 << 256 and abs(slack) < 1e300
    return float(slack) if long else slack


def spelled(number: Fraction | float) -> int | float | str:
    """For JSON: a whole number, a fraction as a string, or an approximation."""
    if isinstance(number, float):
        return number if abs(number) < float("inf") else str(number)
    return int(number) if number.denominator == 1 else str(number)
