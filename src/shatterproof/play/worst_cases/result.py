"""What `worst_case` returns."""

import math
from dataclasses import dataclass, field

from shatterproof.play.learners.base import Bound
from shatterproof.play.learners.player import Loss, show, spell
from shatterproof.play.record import Played, game_table
from shatterproof.words.games import unit
from shatterproof_model.games.options import option_text
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json


@dataclass(frozen=True)
class WorstCase:
    """`game` is a shortest stream that costs `mistakes`, and `witness` produces it.

    If the search was cut short, `cut_short` says why, and the worst case is at least `mistakes`.
    If `mistakes` is infinite, the end of `game` can be repeated for ever.
    """

    problem: Problem
    learner: str
    mistakes: Loss
    game: tuple[Played, ...] = field(repr=False)
    witness: Function = field(repr=False)
    randomized: bool  # then `mistakes` is an expectation
    bound: Bound | None  # the one that a built-in learner states
    positions: int
    cut_short: str | None

    @property
    def exact(self) -> bool:
        return self.cut_short is None

    @property
    def rounds(self) -> int:
        return len(self.game)

    @property
    def value(self) -> str:
        """The worst case in a word or two."""
        if self.mistakes == math.inf:
            return "unbounded"
        return ("" if self.exact else "at least ") + show(self.mistakes)

    @property
    def unit(self) -> str:
        rules = self.problem.rules
        return ("expected " if self.randomized else "") + (
            "regret" if rules.regret else unit(rules, False)
        )

    def stream(self) -> str:
        """The stream round by round, and its witness."""
        table = game_table(self.problem, self.game, self.randomized) if self.game else []
        return "\n".join([*table, f"witness: {self.witness}"])

    def to_json(self) -> dict[str, Json]:
        return {
            **self.problem.named_json(),
            "learner": self.learner,
            "mistakes": None if self.mistakes == math.inf else spell(self.mistakes),
            "unbounded": self.mistakes == math.inf,
            "exact": self.exact,
            "reason": self.cut_short,
            "randomized": self.randomized,
            "bound": None if self.bound is None or self.bound == math.inf else spell(self.bound),
            "rounds": self.rounds,
            "positions": self.positions,
            "witness": self.witness,
            "game": [played.to_json() for played in self.game],
        }

    def __str__(self) -> str:
        lines = [self.stream(), f"{self.learner} on {setting(self.problem)}"]
        lines.append(f"  most {self.unit}: {self.value}")
        if self.mistakes == math.inf:
            lines.append("  the stream returns to a position, with a mistake on the way round")
        if self.cut_short:
            lines.append(f"  undecided: {self.cut_short}")
        return "\n".join(lines)


def setting(problem: Problem) -> str:
    """Such as "threshold:n=3 from 1,0,0, horizon 5"."""
    text = problem.cls.name
    text += "" if problem.start is None else f" from {problem.cls.show(problem.start)}"
    if (rules := problem.rules).picker == "learner" or rules.regret or rules.gaps:
        text += f", {problem.measure}"
    elif not rules.on_trajectory:
        text += ", any inputs"
    text += "".join(f", {name}={option_text(value)}" for name, value in problem.options)
    return text + ("" if problem.horizon is None else f", horizon {problem.horizon}")
