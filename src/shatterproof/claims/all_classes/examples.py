"""A class that a survey singles out, with each of its measures solved afresh and certified."""

import time
from dataclasses import replace

from shatterproof.claims.all_classes.goal import Specimen, probe_of
from shatterproof.claims.all_classes.survey import Survey
from shatterproof.claims.cases import Case, Shared
from shatterproof.claims.quantities import Count, Measured
from shatterproof.numerals import counted
from shatterproof.report.tables import Cell, Table
from shatterproof.runtime.bounds import EngineFault
from shatterproof.runtime.output import PathLike, file_name
from shatterproof.runtime.run import SAVED_CONFLICTS, Run
from shatterproof_model.terms import Json

CERTIFYING_SECONDS = 0.75  # at least, even if the survey has used up the timeout


class ExampleClass(Case):
    """`smallest` says that every smaller class of the range was examined."""

    def __init__(self, survey: Survey, specimen: Specimen, smallest: bool) -> None:
        goal, shared = survey.goal, Shared()
        place = specimen.size.table(specimen.rows), specimen.reading.horizon
        super().__init__(goal.claim, *place, shared, goal.setting)
        self.shape, self.rows, self.smallest = specimen.size, specimen.rows, smallest
        self.states, self.size, self.method = self.shape.points, len(self.rows), survey.method
        if goal.condition:
            self.quantities |= Case(goal.condition, *place, shared, goal.setting).quantities
        self.measured = [q for q in shared.values() if isinstance(q, Measured)]
        deadline = max(survey.run.deadline, time.monotonic() + CERTIFYING_SECONDS)
        run = Run(deadline, survey.run.jobs, proof_conflicts=SAVED_CONFLICTS)
        values = dict(zip(goal.at(self.shape).probes, specimen.vector, strict=True))
        for name, quantity in self.quantities.items():
            if isinstance(quantity, Count):
                quantity.narrow(run, run.seconds_left, lambda bounds: None, True)
            elif quantity.result is None:
                quantity.prove_again(replace(run))
            value, (lower, upper) = values[probe_of(quantity)], quantity.limits()
            if lower == upper != value:
                raise EngineFault(f"{name} is both {value} and {lower} for {self.cls.name}")
            if isinstance(quantity, Count):
                quantity.value = int(value)
            else:  # if time ran out, the value stands without a proof
                quantity.bounds.raise_lower(value)
                quantity.bounds.cut_upper(value)

    @property
    def certified(self) -> bool:
        """Whether the checker accepted both sides of every measure."""
        return all(q.limits("verified") == q.limits() for q in self.measured)

    @property
    def values(self) -> str:
        return ", ".join(f"{name} = {q.limits()[0]}" for name, q in self.quantities.items())

    @property
    def described(self) -> str:
        """Such as "4 functions on 2 states"."""
        noun = "state" if self.shape.dynamical else "point"
        words = f"{counted(self.size, 'function')} on {counted(self.states, noun)}"
        return words + ("" if self.horizon is None else f", T = {self.horizon}")

    def table(self) -> Table:
        """A row for each function, as `table:` reads it from a file."""
        columns: dict[str, list[Cell]] = {"function": [f"f{f}" for f in range(self.size)]}
        images = map(list, zip(*self.rows, strict=True))
        return Table(columns | dict(zip(map(str, self.cls.states()), images, strict=True)))

    def save(self, folder: PathLike, prefix: str) -> None:
        """Save every measure's certificate, under a name that leaves out the rows."""
        size = str(self.shape).replace("=", "").replace(",", "-")
        for measured in self.measured:
            problem = measured.problem
            about = file_name(problem).partition("-rows")[2].partition("-")[2].removesuffix(".json")
            measured.save_apart(folder, f"{prefix}-{size}-{about or problem.measure}")

    def lines(self) -> list[str]:
        paths = [q.result.path for q in self.measured if q.result and q.result.path]
        lines = [f"  name            {self.cls.name}"]
        lines += [f"  certificate     {path}" for path in paths]
        if not self.certified:
            lines.append("  not certified: the checker has not accepted all of these values")
        elif self.measured:
            lines.append("  verified: the checker accepted every measure of this class")
        return [*lines, "", self.table().text()]

    def to_json(self) -> dict[str, Json]:
        return super().to_json() | {
            "states": self.states,
            **self.shape.keys,
            "rows": list(map(list, self.rows)),
            "smallest": self.smallest,
            "method": self.method,
        }
