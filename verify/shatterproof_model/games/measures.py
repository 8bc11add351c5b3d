"""The measures. Most are the value of a game. docs/games.md defines them all."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.games.rules import Rules


@dataclass(frozen=True)
class Measure:
    title: str
    symbol: str
    rules: Rules | None  # None for a dimension that is not a game's value
    scale: str | None = None  # an option that it needs, as in E(gamma)
    refusal: Callable[[FunctionClass], str | None] = lambda cls: None  # why a class has none

    @property
    def dynamical(self) -> bool:
        """It is about trajectories, so it may have a start."""
        return self.rules.on_trajectory if self.rules else self.scale is not None

    @property
    def takes_labels(self) -> bool:
        """A classifier has no trajectories, but a regret all the same."""
        return not self.dynamical or (self.rules is not None and self.rules.regret == "markov")

    @property
    def timed(self) -> bool:
        """It may have a horizon. A learner that picks the points must label them all."""
        return self.rules is not None and self.rules.picker != "learner"

    @property
    def needs_horizon(self) -> bool:
        return self.rules is not None and bool(self.rules.regret or self.rules.gaps)

    @property
    def randomized(self) -> bool:
        return self.rules is not None and self.rules.randomized


def _two_labels(cls: FunctionClass) -> str | None:
    if (len(cls.labels) or cls.state_count or 3) > 2:
        return f"vc needs two labels, and {cls.name} has more; use natarajan or ds"
    return None


def _first_order(cls: FunctionClass) -> str | None:
    if cls.order > 1:
        return "a flow needs a system of order 1, or it would pay for one slip in several windows"
    return None


MEASURES = {
    "evolution": Measure("Evolution complexity", "C", Rules()),
    "evolution-dimension": Measure("Evolution dimension", "E", None, scale="gamma"),
    "flow-dimension": Measure("flow dimension", "G", Rules(gaps=True), refusal=_first_order),
    "littlestone": Measure("Littlestone dimension", "L", Rules("adversary")),
    "randomized": Measure("optimal expected mistakes", "M", Rules(randomized=True)),
    "natarajan": Measure("Natarajan dimension", "N", None),
    "ds": Measure("DS dimension", "DS", None),
    "flow-regret": Measure(
        "flow regret", "RF", Rules(randomized=True, regret="flow"), refusal=_first_order
    ),
    "randomized-littlestone": Measure(
        "randomized Littlestone dimension", "RL", Rules("adversary", randomized=True)
    ),
    "markov-regret": Measure("Markovian regret", "RM", Rules(randomized=True, regret="markov")),
    "self-directed": Measure("self-directed complexity", "SD", Rules("learner")),
    "vc": Measure("VC dimension", "VC", None, refusal=_two_labels),
}


def measure_named(text: str) -> str:
    """The measure that a user means by a name such as `L`, `ldim` or `VC dimension`."""
    word = re.sub(r"[\s_-]", "", str(text).lower())
    spellings = {
        stem + ending: name
        for ending in ("dimension", "dim", "")
        for name, measure in MEASURES.items()
        for stem in (measure.symbol.lower(), name.replace("-", ""))
    }
    return spellings.get(word, text)
