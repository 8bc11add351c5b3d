"""The rules that end or merge lines of play in any game. docs/measures.md proves each."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from shatterproof_model.game import Game, Guess, Label, Position, Round
from shatterproof_model.games.regret import Regret


class Choice(NamedTuple):
    """A position where something is at stake, with the rounds left or None."""

    position: Position
    left: int | None


def next_choice(game: Game, position: Position, left: int | None) -> tuple[Choice, Round] | None:
    """Pass the rounds whose answer is certain. None if the learner has nothing more to lose."""
    passed = set()
    while position is not None and left != 0 and position not in passed:
        game.poll()
        passed.add(position)
        if isinstance(game, Regret):
            position = _contenders(position, left)
        if game.suspects(position) == 1:
            break
        turn = game.round(position)
        if not isinstance(turn, Guess) or len(turn.after) > 1 or turn.refunded:
            return Choice(position, left), turn
        [position], left = turn.after.values(), left and left - 1
    return None


def _contenders(position: Position, left: int | None) -> Position:
    """A function that trails by as much as the rounds left can no longer take the lead."""
    standings, predictions = position[0][:left], position[1]
    running = sum(standings)
    while not standings[-1]:
        standings = standings[:-1]
    return standings, frozenset((y, fs & running) for y, fs in predictions if fs & running)


def ceiling(game: Game, suspects: int | None, left: int | None) -> float:
    """What a learner can guarantee with no advice."""
    lossy = math.inf if left is None else left
    if suspects and game.realizable:
        lossy = min(lossy, suspects.bit_length() - 1)
    elif suspects and game.eliminating:
        lossy = min(lossy, suspects - 1)
    return math.inf if game.stake is None else lossy * game.stake


def starts_to_try(game: Game) -> Iterable[Label]:
    """If the nodes are interchangeable, a start is as hard as its entries in rising order."""
    if game.start is None and game.symmetric and game.cls.interchangeable_nodes:
        return (x for x in game.starts() if list(x) == sorted(x))
    return game.starts()
