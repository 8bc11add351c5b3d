"""What `check` returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from shatterproof.claims.cases import Case
from shatterproof.claims.claim import COUNTS, Claim, learner_of, plain
from shatterproof.claims.grammar import Expression
from shatterproof.claims.showing import as_cell, as_fact, as_heights, as_number
from shatterproof.report import plots as plotting
from shatterproof.report.results import Printer
from shatterproof.report.tables import Cell, Table, case_columns, grid, one_line
from shatterproof.runtime.output import PathLike
from shatterproof_model.terms import Json

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_PRINTED_CASES = 40


@dataclass(frozen=True, repr=False)
class Check:
    """True only if the claim holds in every case."""

    claim: Claim
    cases: list[Case]
    seconds: float
    conditions: Sequence[Case] = ()  # of `where`, in every case of the range
    omission: str | None = None  # why the cases may not be all that meet it

    @property
    def verdict(self) -> str:
        verdicts = {case.verdict for case in self.cases}
        if "refuted" in verdicts:
            return "refuted"
        return "holds" if verdicts == {"holds"} and not self.omission else "undecided"

    @property
    def counterexample(self) -> Case | None:
        """The first refuted case of the range."""
        return next((case for case in self.cases if case.verdict == "refuted"), None)

    @property
    def open_cases(self) -> list[Case]:
        """The cases, before any counterexample, that are undecided or where a side has no value."""
        end = self.cases.index(self.counterexample) if self.counterexample else None
        return [case for case in self.cases[:end] if case.verdict != "holds"]

    @property
    def certified(self) -> bool:
        """Whether the checker accepted every bound on a measure that the verdict rests on."""
        if found := self.counterexample:
            own = [c for c in self.conditions if (c.cls, c.horizon) == (found.cls, found.horizon)]
            return all(case.certified for case in [found, *own])
        left_out = [case for case in self.conditions if case.verdict == "refuted"]
        return self.verdict == "holds" and all(c.certified for c in [*self.cases, *left_out])

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def to_json(self) -> dict[str, Json]:
        return {
            "claim": self.claim.text,
            "where": self.conditions[0].claim.text if self.conditions else None,
            "verdict": self.verdict,
            "reason": self.omission,
            "certified": self.certified,
            "counterexample": self.counterexample and self.counterexample.to_json(),
            "open": [case.to_json() for case in self.open_cases],
            "cases": [case.to_json() for case in self.cases],
            "seconds": round(self.seconds, 3),
        }

    def save_counterexample(self, folder: PathLike = ".") -> None:
        if self.counterexample:
            self.counterexample.save(folder, "counterexample")

    def table(self, cases: list[Case] | None = None, data: bool = False) -> Table:
        """A row per case. With `data`, each bound has a column of its own."""
        if not (cases := cases or self.cases):
            return Table({"verdict": []})
        columns = case_columns([case.problem for case in cases])
        for side in self.claim.sides:
            if side.names and side.text not in columns:
                values = [case.evaluate(side) for case in cases]
                if data and self._is_computed(side):
                    columns[f"{side.text} lower"] = [
                        as_number(v.lower) if v else None for v in values
                    ]
                    columns[f"{side.text} upper"] = [
                        as_number(v.upper) if v else None for v in values
                    ]
                else:
                    columns[side.text] = [as_cell(value) if value else None for value in values]
        columns["verdict"] = [case.verdict for case in cases]
        columns["certified"] = [c.certified if c.decided else None for c in cases]
        return Table(columns)

    def render(self, format: str = "text") -> str:
        """The verdict in words as `text`, or every case as a `csv` or `latex` table."""
        if format == "text":
            return str(self)
        grid = self._grid() if format == "latex" else None
        return (grid or self.table(data=format == "csv")).render(format)

    def _grid(self) -> Table | None:
        """Over two ranges: the sides that name a quantity, and any verdict but `holds`."""
        sides = [side for side in self.claim.sides if self._is_computed(side)]

        def cell(case: Case) -> Cell:
            shown = [as_cell(value) if (value := case.evaluate(side)) else "?" for side in sides]
            note = "" if case.certified or not case.decided else "*"
            note += "" if case.verdict == "holds" else f" {case.verdict}"
            return shown[0] if len(shown) == 1 and not note else ", ".join(map(str, shown)) + note

        title = ", ".join(side.text for side in sides)
        title += (
            " (* is not certified)"
            if any(c.decided and not c.certified for c in self.cases)
            else ""
        )
        return grid([case.problem for case in self.cases], list(map(cell, self.cases)), title)

    def plot(self, path: PathLike | None = None) -> "Figure":
        """Plot the first side that names a quantity, with the claim's other sides as curves."""
        sides = sorted(self.claim.sides, key=lambda side: not self._is_computed(side))
        main = next(
            (side for side in sides if self._is_computed(side) and not side.operation), sides[0]
        )
        points = []
        for case in self.cases:
            lower, upper = as_heights(case.evaluate(main))
            others = {side.text: as_heights(case.evaluate(side)) for side in sides if side != main}
            curves = {text: low if low == high else None for text, (low, high) in others.items()}
            points.append(plotting.Point(case.problem, lower, upper, curves))
        return plotting.plot(
            points, path, title=f"{self.claim}: {self.verdict}", quantity=main.text
        )

    def __str__(self) -> str:
        found = self.counterexample
        lines = [one_line(line) for line in self._summary()]
        lines += [f"  read as {case.cls.reading}" for case in self.cases[:1] if case.cls.reading]
        shown = [] if found else self.open_cases or self.cases
        if shown and (whole := self._grid()):
            return "\n".join([*lines, "", whole.text()])
        if shown:
            lines += ["", self.table(shown[:MAX_PRINTED_CASES]).text()]
        if len(shown) > MAX_PRINTED_CASES:
            lines.append(f"and {len(shown) - MAX_PRINTED_CASES} more; --format csv lists them all")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<Check {self.claim.text!r}: {self.verdict}>"

    def _repr_html_(self) -> str:
        return Table(self.table().columns, f"{self.verdict}: {self.claim}").html()

    def _repr_pretty_(self, printer: Printer, cycle: bool) -> None:
        printer.text(str(self))

    def _is_computed(self, side: Expression) -> bool:
        return any(name in case.quantities for case in self.cases for name in side.names)

    def _summary(self) -> list[str]:
        lines = [f"{self.verdict}: {self.claim}"]
        total, waiting = len(self.cases), self.open_cases
        if self.conditions:
            met = f"met in {total} of {len(self.conditions)} cases"
            lines.append(f"  where           {self.conditions[0].claim}, {met}")
        every = [*self.cases, *self.conditions]
        for key in dict.fromkeys(key for case in every for key in case.hiding_keys):
            lines.append(f"  {key} is read as your class's key, not as the built-in {key}")
        if self.omission:
            lines.append(f"  {self.omission}")
        if found := self.counterexample:
            [link] = found.standing().links
            sides = [side for side in (link.left, link.right) if side.names]
            facts = ", ".join(as_fact(side.text, found.evaluate(side)) for side in sides)
            lines.append(f"  counterexample  {found.name}" + (f": {facts}" if facts else ""))
            for measured in found.measures():
                if measured.result and measured.result.path:
                    lines.append(f"  certificate     {measured.result.path}")
            if waiting:
                span = " to ".join(dict.fromkeys([waiting[0].name, waiting[-1].name]))
                lines.append(f"  earlier cases   {len(waiting)} not decided, {span}")
            elif found is not self.cases[0] and not self.omission:
                lines.append("  earlier cases   all hold")
        elif waiting:
            lines.append(
                f"  it holds in {total - len(waiting)} of {total} cases; the rest are below"
            )
            reasons = {case.reason: case.name for case in reversed(waiting) if case.reason}
            lines += [f"  {name}: {reason}" for reason, name in reversed(reasons.items())][:3]
        if self.verdict == "undecided":
            return lines
        if not self.certified and any(map(learner_of, self.claim.names)):
            lines.append("  not certified: a learner's worst case has no certificate")
        elif not self.certified:
            lines.append("  not certified: it rests on a bound that the checker has not accepted")
        elif not all(plain(name) in COUNTS for name in self.cases[0].quantities):
            lines.append("  verified: the checker accepted every bound that this rests on")
        computed = {plain(name) for case in self.cases for name in case.quantities}
        if counts := [name for name in COUNTS if name in computed]:
            lines.append(f"  {' and '.join(counts)}: computed directly, with no certificate")
        return lines
