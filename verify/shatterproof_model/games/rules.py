"""A game, as data. It says what the players may do, and nothing of what a solver may skip.

In each round the learner moves, the adversary answers, and the learner pays a loss. The value is
the total that the best learner pays at worst, within the horizon if there is one.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from shatterproof_model.terms import Label, State, Value, Vector


def zero_one(move: Label, answer: Label) -> int:
    return int(move != answer)


def hamming(move: Vector, answer: Vector) -> int:
    return sum(map(operator.ne, move, answer))


@dataclass(frozen=True)
class Rules:
    """By default, the plain game of Evolution complexity."""

    # Who picks the point.
    picker: Literal["trajectory", "adversary", "learner"] = "trajectory"
    resets: int = 0  # how often the adversary may jump to any state
    gaps: bool = False  # the adversary may let a round pass unseen, at no cost

    # The learner.
    randomized: bool = False
    proper: bool = False  # it names a member before it sees the point, and moves as that answers
    moves: Sequence[Label] | None = None  # by default, the answers
    loss: Callable[[Label, Label], Value] = zero_one

    # What the learner is told.
    view: Callable[[State], Label] | None = None  # of each state; the answers are then views
    feedback: Callable[[Label, Label], Label] | None = None  # by default, the answer

    # What must explain the stream: one member, but for so many rounds. Or nothing need, and the
    # learner is refunded what the best member loses, predicting from the last state or its own.
    errors: int = 0
    regret: Literal["markov", "flow"] | None = None

    @property
    def on_trajectory(self) -> bool:
        return self.picker == "trajectory"

    @property
    def hides_states(self) -> bool:
        """Whether the learner may be in doubt about the state that the system is in."""
        return self.on_trajectory and bool(self.view or self.feedback or self.gaps)

    def contradiction(self) -> str | None:
        """Why these rules describe no game."""
        if self.resets and not self.on_trajectory:
            return "a player picks every point, so there is no trajectory to reset"
        if self.view and not self.on_trajectory:
            return "a player picks every point, so no state is hidden"
        if self.proper and self.picker != "adversary":
            return "the learner knows each point before it moves, so being proper costs it nothing"
        if self.regret and self.errors:
            return "under a regret no member need explain the stream, so errors have no meaning"
        if self.regret and (self.view or self.feedback):
            return "a regret subtracts the best member's loss, which the learner would not see"
        if self.moves is not None and (self.proper or self.regret):
            return "the members play their answers as moves, so the moves must be the answers"
        return None
