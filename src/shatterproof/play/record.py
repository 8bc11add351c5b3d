"""The record of a game, round by round."""

from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof.play.learners.player import Loss, Player, show, spell
from shatterproof.report.tables import Table
from shatterproof.words.games import show_move
from shatterproof_model.games.rounds import Example
from shatterproof_model.games.rules import Rules, zero_one
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, State


@dataclass(frozen=True)
class Played:
    """One round. For a randomized learner, `loss` is an expectation."""

    number: int  # from 1
    state: State
    prediction: State  # for a randomized learner, one sample
    answer: State
    loss: Loss
    forced: bool = False  # the adversary's tree forks here
    picked: bool = False  # a player chose the state

    def example(self, rules: Rules) -> Example:
        """What the round told the learner."""
        if rules.feedback and self.answer is not None:
            signal = rules.feedback(self.prediction, self.answer)
            return Example(self.state, None, (self.prediction, signal), self.picked)
        return Example(self.state, self.answer, None, self.picked)

    def to_json(self) -> dict[str, Json]:
        return {
            "round": self.number,
            "state": self.state,
            "prediction": self.prediction,
            "answer": self.answer,
            "loss": spell(self.loss),
            "forced": self.forced,
        }


def finish_round(
    players: Sequence[Player],
    shown: State,
    answer: State,
    forced: bool = False,
    picked: bool = False,
) -> Played:
    """Tell the answer to players that have predicted, and return the first one's round."""
    first = players[0]
    played = Played(
        first.round, shown, first.prediction, answer, first.loss(answer), forced, picked
    )
    for player in players:
        player.update(shown, answer)
    return played


def game_table(problem: Problem, game: Sequence[Played], randomized: bool) -> list[str]:
    headings, *rows = game_rows(problem, game, randomized)
    return Table.of_rows(headings, rows).text().split("\n")


def game_rows(problem: Problem, game: Sequence[Played], randomized: bool) -> list[list[str]]:
    """A line per round. On a trajectory each answer is the next input, so it is shown once."""
    name, rules = problem.show, problem.rules
    chained = rules.on_trajectory and not rules.resets
    heading = ("P(mistake)" if randomized else "") if rules.loss is zero_one else "loss"
    rows = [["round", "input", "predicted", "answer", heading]]
    if chained and game:
        rows.append(["0", "", "", name(game[0].state), ""])
    for played in game:
        outcome = show(played.loss) if heading else ("mistake" if played.loss else "")
        cells = name(played.state), show_move(problem, played.prediction), name(played.answer)
        rows.append([str(played.number), *cells, outcome + (" (forced)" if played.forced else "")])
    return [[row[0], *row[2:]] for row in rows] if chained else rows
