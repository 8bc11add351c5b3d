"""The record of a game, round by round."""

from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof.play.learners.base import on_trajectory
from shatterproof.play.learners.player import Loss, Player, show, spell
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, State


@dataclass(frozen=True)
class Played:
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


def finish_round(players: Sequence[Player], shown: State, answer: State, forced: bool) -> Played:
    """Tell the answer to players that have predicted, and return the first one's round."""
    first = players[0]
    played = Played(first.round, shown, first.prediction, answer, first.loss(answer), forced)
    for player in players:
        player.update(shown, answer)
    return played


def game_table(problem: Problem, game: Sequence[Played], randomized: bool) -> list[str]:
    return aligned(game_rows(problem, game, randomized))


def game_rows(problem: Problem, game: Sequence[Played], randomized: bool) -> list[list[str]]:
    """A line per round. On a trajectory each answer is the next input, so it is shown once."""
    name, options = problem.show, dict(problem.options)
    chained = on_trajectory(problem) and "resets" not in options
    rows = [
        [
            "round",
            "input",
            "predicted",
            "answer",
            "loss" if "loss" in options else "P(mistake)" * randomized,
        ]
    ]
    if chained and game:
        rows.append(["0", "", "", name(game[0].state), ""])
    for played in game:
        counted = randomized or "loss" in options
        outcome = show(played.loss) if counted else "mistake" * bool(played.loss)
        states = map(name, (played.state, played.prediction, played.answer))
        rows.append([str(played.number), *states, outcome + " (forced)" * played.forced])
    return [[row[0], *row[2:]] for row in rows] if chained else rows


def unit(problem: Problem, randomized: bool) -> str:
    """What a learner's total counts."""
    noun = "wrong coordinates" if "loss" in dict(problem.options) else "mistakes"
    return "expected " * randomized + noun


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
