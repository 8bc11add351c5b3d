"""The rules that end or merge lines of play in any game. docs/reference/measures.md proves each."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from shatterproof_model.game import Game, Guess, Label, Position, Round
from shatterproof_model.games.regret import Regret


class Choice(NamedTuple):
    """A position where something is at stake, with the rounds left or None."""

    position: Position
    left: int | None


Found = tuple[Choice, Round] | None  # None if the learner has nothing more to lose


def next_choice(
    game: Game,
    known: dict[tuple[Position, int | None], Found],
    leaps: dict[Position, tuple[Position, int]],
    position: Position,
    left: int | None,
) -> Found:
    """Pass the rounds whose answer is certain. All that are passed go in `known`.

    With a horizon, `leaps` says where a position was seen to lead, and in how many such rounds.
    """
    passed: dict[Position, int | None] = {}
    found: Found = None
    while position is not None and (left is None or left > 0) and position not in passed:
        if (position, left) in known:
            found = known[position, left]
            break
        game.poll()
        passed[position] = left
        if left and position in leaps:
            position, rounds = leaps[position]
            left -= rounds
            continue
        if isinstance(game, Regret):
            position = contenders(position, left)
        if game.suspects(position) == 1:
            break
        turn = game.round(position)
        if not isinstance(turn, Guess) or len(turn.after) > 1 or turn.refunded:
            found = Choice(position, left), turn
            break
        [position], left = turn.after.values(), left and left - 1
    if left is not None and not isinstance(game, Regret):
        leaps |= {p: (position, had - left) for p, had in passed.items() if had and had > left}
    # With a horizon, a round is seldom met again with as many left, so only the first is kept.
    known.update(dict.fromkeys(list(passed.items())[: None if left is None else 1], found))
    return found


def contenders(position: Position, left: int | None) -> Position:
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


@lru_cache(1 << 16)
def packing(spares: tuple[int, ...]) -> int:
    """The most wrong guesses: q of them need 2^q ways to place some function's errors among q."""
    ways, q = list(spares), 0  # ways[k]: those among the first q rounds that leave k errors spare
    while sum(ways) >> q:
        ways, q = [stay + spend for stay, spend in zip(ways, [*ways[1:], 0], strict=True)], q + 1
    return q - 1


def starts_to_try(game: Game) -> Iterable[Label]:
    """If the nodes are interchangeable, a start is as hard as its entries in rising order."""
    if game.start is None and game.symmetric and game.cls.interchangeable_nodes:
        return (x for x in game.starts() if list(x) == sorted(x))
    return game.starts()
