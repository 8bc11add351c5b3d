"""What `audit` returns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof.auditing.closeness import Closeness
from shatterproof.auditing.statements import Statement
from shatterproof.claims.cases import Case
from shatterproof.claims.quantities import Count, Quantity
from shatterproof.numerals import counted
from shatterproof.report.tables import one_line
from shatterproof_model.terms import Json

VERDICTS = ("refuted", "undecided", "undefined", "holds")  # the first that a case has is the row's
WORDS = ("holds", "vacuous", "edge case", "slip", "undefined", "undecided", "refuted")


@dataclass(frozen=True)
class Finding:
    """`tested` has the cases that meet the condition. If that is not all, `omission` says why."""

    statement: Statement
    tested: list[Case]
    omission: str | None
    seconds: float
    listed: int = 0  # the other classes of all: that meet the condition
    closeness: Sequence[Closeness] = ()  # of each comparison, if the statement holds

    @property
    def verdict(self) -> str:
        found = {case.verdict for case in self.tested}
        if self.omission:
            found.add("undecided")
        return min(found, key=VERDICTS.index, default="holds")

    @property
    def outcome(self) -> str:
        """The verdict in words: how much a failure matters, and whether a success says anything."""
        verdict, failure = self.verdict, self.statement.failure
        if verdict == "holds":
            return "holds" if all(c.tightest for c in self.closeness) else "vacuous"
        return verdict if verdict == "undecided" or failure == "refuted" else failure

    @property
    def cases(self) -> int:
        """How many cases were decided, up to the first counterexample."""
        end = self.tested.index(self.counterexample) + 1 if self.counterexample else None
        return self.listed + sum(case.verdict != "undecided" for case in self.tested[:end])

    @property
    def example(self) -> Case | None:
        """The first case with the row's verdict, unless the statement holds."""
        verdict = self.verdict
        return next((case for case in self.tested if case.verdict == verdict != "holds"), None)

    @property
    def counterexample(self) -> Case | None:
        return self.example if self.verdict == "refuted" else None

    @property
    def certified(self) -> bool:
        """Whether the checker accepted every bound on a measure that the verdict rests on."""
        cases = [self.counterexample] if self.counterexample else self.tested
        agree = all(case.standing("verified").verdict == case.verdict for case in cases)
        unchecked = self.listed and not self.counterexample
        return agree and self.verdict != "undecided" and not unchecked

    @property
    def reason(self) -> str | None:
        """The example, what is known of its quantities, and why it does not hold."""
        if (case := self.example) is None:
            return self.omission
        known = {n: q for n, q in case.quantities.items() if q in case.involved()}
        facts = "".join(
            f", {_fact(name, q)}"
            for name, q in known.items()
            if q.limits() != (int(type(q) is Count), None)
        )
        why = "" if case.verdict == "refuted" else f": {case.reason or 'the time ran out'}"
        return f"{case.name}{facts}{why}"

    def to_json(self) -> dict[str, Json]:
        return {
            "statement": self.statement.name,
            "claim": self.statement.claim,
            "where": self.statement.where,
            "asymptotic": self.statement.asymptotic,
            "verdict": self.verdict,
            "outcome": self.outcome,
            "note": self.statement.note,
            "tightest": [comparison.to_json() for comparison in self.closeness],
            "cases": self.cases,
            "certified": self.certified,
            "reason": self.reason,
            "counterexample": self.counterexample and self.counterexample.to_json(),
            "seconds": round(self.seconds, 3),
        }

    def __str__(self) -> str:
        statement, cases = self.statement, self.cases
        lines = [statement.claim + ("" if statement.where is None else f", for {statement.where}")]
        if statement.asymptotic is not None:
            lines.append(f"stands in for: {statement.asymptotic}")
        if self.reason is not None:
            lines.append(f"counterexample {self.reason}" if self.counterexample else self.reason)
        lines += map(str, self.closeness)
        if statement.note is not None:
            lines.append(statement.note)
        for measured in self.counterexample.measures() if self.counterexample else ():
            if measured.result and measured.result.path:
                lines.append(f"certificate {measured.result.path}")
        unchecked = ", not certified" if self.verdict != "undecided" and not self.certified else ""
        head = f"{self.outcome:<10} {statement.name} ({counted(cases, 'case')}{unchecked})"
        return "\n".join(map(one_line, [head, *(f"{'':<10} {line}" for line in lines)]))


def _fact(name: str, quantity: Quantity) -> str:
    lower, upper = quantity.limits()
    if isinstance(lower, int) and lower.bit_length() > 64:
        return f"{name} >= 2^{lower.bit_length() - 1}"
    if upper is None or lower == upper:
        return f"{name} {'>=' if upper is None else '='} {lower}"
    return f"{lower} <= {name} <= {upper}"


class Findings(list[Finding]):
    """One finding per statement, in order."""

    @property
    def summary(self) -> str:
        counts = Counter(finding.outcome for finding in self)
        verdicts = ", ".join(f"{word}: {counts[word]}" for word in WORDS if counts[word])
        return f"{verdicts}. A verdict of holds covers only the cases tried."

    def __str__(self) -> str:
        return "\n".join([*map(str, self), "", self.summary])
