"""What `hunt --maximize` returns."""

from fractions import Fraction

from shatterproof.claims.all_classes.examples import ExampleClass
from shatterproof.claims.all_classes.survey import Survey
from shatterproof.claims.all_classes.verdicts import plain_number, spelled
from shatterproof.numerals import counted
from shatterproof.report.tables import Cell, Table
from shatterproof_model.terms import Json


class Maximum:
    """The best class of one size, if any has a value and meets the condition.

    If the size was listed whole, which `exhaustive` says, no class has more than `best`.
    """

    def __init__(self, survey: Survey, expression: str, after_all_smaller: bool) -> None:
        [self.shape], self.expression = survey.sizes, expression
        self.classes, self.exhaustive = survey.listed.total(), survey.is_complete(self.shape)
        self.best: Fraction | float | None = None
        self.example: ExampleClass | None = None
        if specimen := survey.tightest.get(self.shape):
            self.best = plain_number(-specimen.reading.slack)
            self.example = ExampleClass(survey, specimen, after_all_smaller)

    def to_json(self) -> dict[str, Json]:
        found = self.example.to_json() if self.example else {"rows": None, "smallest": False}
        for of_a_claim in ("verdict", "reason", "lower", "upper", "certificate"):
            found.pop(of_a_claim, None)
        return {
            "maximize": self.expression,
            "best": None if self.best is None else spelled(self.best),
            "states": self.shape.points,
            **self.shape.keys,
            "classes": self.classes,
            "exhaustive": self.exhaustive,
            **found,
        }

    def row(self) -> dict[str, Cell]:
        example = self.example
        return {
            **self.shape.keys,
            self.expression: self.best,
            "largest": "yes" if self.exhaustive else "not known",
            "classes": self.classes,
            "values": example.values + "*" * (not example.certified) if example else None,
            "rows": example.cls.parameters["rows"] if example else None,
        }


class Maxima(list[Maximum]):
    """One for each size, in order."""

    @property
    def top(self) -> Maximum | None:
        """The first size with the largest value."""
        return max((m for m in self if m.example), key=lambda m: m.best or 0, default=None)

    def table(self) -> Table:
        rows = [maximum.row() for maximum in self]
        return Table.of_rows(rows[0], map(dict.values, rows))

    def render(self, format: str = "text") -> str:
        return str(self) if format == "text" else self.table().render(format)

    def __str__(self) -> str:
        examined = counted(sum(maximum.classes for maximum in self), "class")
        if not ((top := self.top) and top.example):
            return f"no class was found that has a value and meets the condition, among {examined}"
        whole = all(maximum.exhaustive for maximum in self)
        lines = [
            f"{'largest' if whole else 'largest found'}: {top.expression} = {top.best}",
            f"  class           {top.example.described}: {top.example.values}",
            f"  examined        {examined}, whose values were not certified one by one",
            *top.example.lines(),
        ]
        if len(self) > 1:
            lines += ["", self.table().text()]
        if len(self) > 1 and any(m.example and not m.example.certified for m in self):
            lines.append("* is not certified")
        return "\n".join(lines)
