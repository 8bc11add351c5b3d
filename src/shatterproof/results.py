"""What `solve` and `hunt` return."""

from dataclasses import dataclass, field
from pathlib import Path

from shatterproof_verify.checker import statement
from shatterproof_verify.problem import Problem, Value
from shatterproof_verify.rules import Json


@dataclass(frozen=True)
class Result:
    """`certified` lists the sides whose bound, as given here, the checker accepted in this run."""

    problem: Problem
    lower: Value
    upper: Value | None
    certified: list[str]
    engine: str
    seconds: float
    positions: int
    certificate: Json = field(repr=False)
    path: Path | None = None

    @property
    def exact(self) -> bool:
        return self.lower == self.upper

    @property
    def value(self) -> Value | None:
        """The measure's value if the bounds meet."""
        return self.lower if self.exact else None

    def backing(self, side: str) -> str:
        """How a side is known, in words."""
        if side not in self.certified:
            return "not certified"
        proof = self.certificate["proofs"][side]
        return f"verified by {' '.join(filter(None, [proof.get('name'), proof['kind']]))}"

    def to_json(self) -> dict[str, Json]:
        return {
            **self.problem.to_json(),
            "class": self.problem.cls.name,
            "lower": self.problem.spell(self.lower),
            "upper": self.problem.spell(self.upper),
            "exact": self.exact,
            "certified": self.certified,
            "engine": self.engine,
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
        lines.append(f"  engine       {self.engine}, {self.seconds:.2f} s")
        if self.path is not None:
            lines.append(f"  certificate  {self.path}")
        return "\n".join(lines)


class Results(list[Result]):
    """The results over a range, in order."""

    def __str__(self) -> str:
        return "\n".join(map(str, self))


class Interrupted(KeyboardInterrupt):
    """Ctrl-C. The bounds so far were saved, and are in `result`."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result
