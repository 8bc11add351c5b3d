"""An adversary against a learner, for one game."""

import random
from dataclasses import replace

from shatterproof.play.adversaries import Line, Opponent
from shatterproof.play.learners.player import Loss, Player
from shatterproof.play.record import Played, finish_round
from shatterproof.play.responses import costliest_choice
from shatterproof_model.games.rounds import Choose
from shatterproof_model.terms import Label
from shatterproof_verify.shell.lines import StrategyLine

MAX_WAITS = 1000  # for a learner that hedges ever less


def duel(opponent: Opponent, players: list[Player]) -> tuple[Line, list[Played]]:
    """Give the reply that costs the players most, now and later, and record the first one's game.

    The costliest reply is worth at least the strategy's own draw, so its bound holds.
    """
    line, first, game = opponent.opening, players[0], list[Played]()
    told: list[int] = []  # the places in `game` of the line's own rounds
    owed: Loss = opponent.lower * len(players)
    waits, picked = 0, False
    while line.replies:
        turn = line.turn
        if isinstance(turn, Choose):
            cls, labelled = opponent.problem.cls, {played.state for played in game}
            point = first.choose([x for x in cls.states() if x not in labelled])
            if point not in turn.after:  # it is settled
                first.predict(point)
                game.append(finish_round(players, point, cls.apply(line.witness(), point)))
            elif point in line.replies:
                line = line.after(point)
            else:
                break  # the strategy has nothing more to gain
            continue
        if not turn.timed:
            point = max(line.replies, key=line.worth)
            line, picked = line.after(point), point is not None
            continue
        if first.steers:
            if (choice := _steered_choice(line, first)) is NOTHING:
                break
            reply = turn.outcome(first.move, choice)[0]
        else:
            losses, reply = _costliest(line, players)
            if losses[reply] + len(players) * line.worth(reply) < owed and waits < MAX_WAITS:
                # The learners hedge, so going round costs them something and the adversary nothing.
                for detour in line.waits():
                    if loss := sum(player.loss(*detour.replies) for player in players):
                        line, [reply], waits = detour, detour.replies, waits + 1
                        losses[reply] = loss
                        break
            owed -= losses[reply] - len(players) * turn.refunds.get(reply, 0)
            choice = reply
        shown, answer = choice if first.rules.proper else (line.shown, choice)
        if first.rules.proper:
            first.predict(shown)
        told.append(len(game))
        game.append(finish_round(players, shown, answer, len(line.replies) > 1, picked))
        line, picked = line.after(reply), False
    if first.rules.feedback:  # only now is it settled what the answers were
        for place, answer in zip(told, line.retrace(line.witness())[1], strict=True):
            game[place] = replace(game[place], answer=answer)
    return line, game


NOTHING = object()


def _costliest(line: Line, players: list[Player]) -> tuple[dict[Label, Loss], Label]:
    """Have the players move. Return each reply's loss, and the reply that is worth most."""
    for player in players:
        player.predict(line.shown)
    losses = {y: sum(player.loss(y) for player in players) for y in line.replies}
    return losses, max(losses, key=lambda y: losses[y] + len(players) * line.worth(y))


def _steered_choice(line: Line, player: Player) -> Label:
    """Where the reply depends on the move. Against coins, the adversary draws without looking."""
    if not player.rules.proper:
        player.predict(line.shown)
    if player.rules.randomized:
        assert isinstance(line, StrategyLine)
        return random.choices(list(line.choices), list(map(float, line.choices.values())))[0]
    choice = costliest_choice(line, player.move)
    return choice if line.turn.outcome(player.move, choice)[0] in line.replies else NOTHING
