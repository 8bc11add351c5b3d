"""The adversary of any game's `strategy`, or of a Littlestone tree."""

import dataclasses
import functools
from dataclasses import dataclass

from shatterproof.engines.strategies import post_order
from shatterproof.play.learners.game import Played, finish_round
from shatterproof.play.learners.player import Loss, Player
from shatterproof_model.game import Choose, Label
from shatterproof_model.terms import Function, Value
from shatterproof_verify.lines import Line, Lines, step_text
from shatterproof_verify.proofs.strategy import Visit


@dataclass(frozen=True)
class GameStream:
    """In round t the learner is shown `inputs[t - 1]`, and the truth is `answers[t - 1]`."""

    path: str
    inputs: tuple[Label, ...]
    answers: tuple[Label, ...]
    witness: Function  # a function that is wrong in as few rounds as any
    forced: tuple[int, ...]  # the rounds at which the strategy forks
    loss: int  # the witness's
    probability: Value | None  # with which a randomized measure's adversary draws this stream


def stream_of(line: Line) -> GameStream:
    witness, lines = line.witness(), line.lines
    return GameStream(
        line.path,
        tuple(example.shown for example in line.examples),
        line.answers(witness),
        witness,
        line.forced,
        lines.game.misses(witness, line.examples),
        line.probability if lines.strategy.randomized else None,
    )


class Paths:
    """A strategy's paths, numbered in order."""

    def __init__(self, lines: Lines) -> None:
        self.root, self.counts = lines.root.visit, dict[Visit, int]({None: 1})
        self.below = functools.cache(lambda visit: list(lines.branches(visit).values()))
        for visit in post_order(filter(None, [self.root]), lambda v: filter(None, self.below(v))):
            self.counts[visit] = sum(self.counts[then] for then in self.below(visit))
        self.count = self.counts[self.root]

    def numbered(self, number: int) -> str:
        path, visit = "", self.root
        while below := self.below(visit):
            choice = 0
            while number >= self.counts[below[choice]]:
                number, choice = number - self.counts[below[choice]], choice + 1
            path, visit = path + step_text(choice) * (len(below) > 1), below[choice]
        return path


def duel(lines: Lines, players: list[Player]) -> tuple[GameStream, list[Played]]:
    """Give the reply that costs the players most, now and later, and record the first one's game.

    The costliest reply is worth at least the strategy's own draw, so its bound holds.
    """
    line, first, game = lines.root, players[0], list[Played]()
    told: list[int] = []  # the places in `game` of the line's own rounds

    while line.replies:
        turn = line.turn
        if isinstance(turn, Choose):
            labelled = {played.state for played in game}
            point = first.choose([x for x in lines.game.cls.states() if x not in labelled])
            if point in turn.after and point not in line.replies:
                break  # the strategy has nothing more to gain
            if point in turn.after:
                line = line.after(point)
            else:
                first.predict(point)
                label = lines.game.cls.apply(line.witness(), point)
                game.append(finish_round(players, point, label, False))
        elif not turn.timed:
            line = line.after(max(line.replies, key=line.worth))
        elif costs := _costs(line, players):
            forks = len(line.replies) > 1
            line = line.after(max(costs, key=costs.__getitem__))
            example = line.examples[-1]
            if first.proper:
                first.predict(example.shown)
            told.append(len(game))
            answer: Label = None if example.denied else example.answer
            game.append(finish_round(players, example.shown, answer, forks))
        else:
            break
    stream = stream_of(line)
    for place, answer in zip(told, stream.answers, strict=True):
        game[place] = dataclasses.replace(game[place], answer=answer)
    return stream, game


def _costs(line: Line, players: list[Player]) -> dict[Label, Loss]:
    """Have the players move. Each reply that can follow, with its loss and what comes after."""
    first = players[0]
    for player in () if first.proper else players:
        player.predict(line.shown)
    if not first.steers:
        losses = {y: sum(player.loss(y) for player in players) for y in line.replies}
        return {y: loss + len(players) * line.worth(y) for y, loss in losses.items()}
    move = first.member() if first.proper else first.prediction
    legal = ((y, line.turn.loss(move, y)) for y in line.replies)
    return {y: loss + line.worth(y) for y, loss in legal if loss is not None}
