"""The record of a game, round by round."""

from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof.learners.player import Loss, show, spell
from shatterproof_verify.classes.base import FunctionClass
from shatterproof_verify.classes.spaces import State
from shatterproof_verify.rules import Json


@dataclass(frozen=True)
class Round:
    """`loss` is 1 for a mistake and 0 otherwise or, for a randomized learner, its probability."""

    number: int  # from 1
    state: State
    prediction: State  # for a randomized learner, one sample
    answer: State
    loss: Loss
    forced: bool = False  # the adversary's tree forks here

    def to_json(self) -> dict[str, Json]:
        return {
            "round": self.number,
            "state": self.state,
            "prediction": self.prediction,
            "answer": self.answer,
            "loss": spell(self.loss),
            "forced": self.forced,
        }


def game_table(cls: FunctionClass, game: Sequence[Round], randomized: bool) -> list[str]:
    """A line per round. On a trajectory each answer is the next state, so it is shown once."""
    rows = [["round", "input", "predicted", "answer", "P(mistake)" if randomized else ""]]
    if cls.dynamical and game:
        rows.append(["0", "", "", cls.show(game[0].state), ""])
    for played in game:
        outcome = show(played.loss) if randomized else "mistake" * bool(played.loss)
        states = map(cls.show, (played.state, played.prediction, played.answer))
        rows.append([str(played.number), *states, outcome + " (forced)" * played.forced])
    columns = (0, 2, 3, 4) if cls.dynamical else range(5)
    widths = {i: max(len(row[i]) for row in rows) for i in columns}
    return ["  ".join(row[i].ljust(widths[i]) for i in columns).rstrip() for row in rows]
