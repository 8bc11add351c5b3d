"""How a strategy's adversary meets one move, and which move does best against it."""

import math
from typing import NamedTuple

from shatterproof.play.adversaries import Line
from shatterproof_model.games.rounds import Choose, Guess
from shatterproof_model.terms import Label, Value
from shatterproof_verify.shell.lines import StrategyLine


class Response(NamedTuple):
    odds: Value
    reply: Label
    loss: Value  # with no refund taken off
    line: StrategyLine  # the one that goes on with the reply; under a wait, a detour


def costliest_choice(line: Line, move: Label) -> Label:
    """Against a move that it sees. It leaves its plan only if no reply of the plan can follow."""

    def merit(choice: Label) -> tuple[bool, Value | float]:
        reply, loss = line.turn.outcome(move, choice)
        return (True, loss + line.worth(reply)) if reply in line.replies else (False, loss)

    is_told = isinstance(line.turn, Guess) and not line.turn.rules.feedback
    return max(line.replies if is_told else line.turn.choices, key=merit)


def past_picks(line: StrategyLine) -> StrategyLine:
    """The line at the learner's next turn, or at its end."""
    while line.replies and not line.turn.timed and not isinstance(line.turn, Choose):
        line = line.after(max(line.replies, key=line.worth))
    return line


def responses(line: StrategyLine) -> dict[Label, list[Response]]:
    """For each move. Against coins the adversary draws, unless a wait would punish the move."""
    turn, rules, waits = line.turn, line.lines.problem.rules, line.waits()

    def response(on: StrategyLine, move: Label, choice: Label, odds: Value = 1) -> Response:
        reply, loss = turn.outcome(move, choice)
        return Response(odds, reply, loss + turn.refunds.get(reply, 0), on)

    def meet(move: Label) -> list[Response]:
        if not (rules.randomized and turn.timed):
            return [response(line, move, costliest_choice(line, move))]
        for detour in waits:
            if (punished := response(detour, move, *detour.replies)).loss:
                return [punished]
        odds = dict.fromkeys(line.replies, 1) if line.detour else line.choices
        return [response(line, move, choice, p) for choice, p in odds.items()]

    return {move: meet(move) for move in turn.moves}


def best_move(line: StrategyLine, met: dict[Label, list[Response]]) -> Label:
    """The one that pays least, now and later, given the line's `responses`."""
    return min(met, key=lambda move: _expected(line, met[move]))


def still_forced(line: StrategyLine) -> Value | float:
    line = past_picks(line)
    return min(_expected(line, ways) for ways in responses(line).values()) if line.replies else 0


def _expected(line: StrategyLine, ways: list[Response]) -> Value | float:
    if ways[0].line is not line:
        return math.inf  # the move would be punished again and again
    total: Value | float = 0
    for odds, reply, loss, _ in ways:
        refund = line.turn.refunds.get(reply, 0)
        total += odds * (loss + (line.worth(reply) if reply in line.replies else -refund))
    return total
