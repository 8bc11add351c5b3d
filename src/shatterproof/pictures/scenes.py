"""A strategy's adversary as data for the page: how it meets every move, at every turn.

A scene is a turn of the learner, or an ending. The page's script only looks the scenes up.
"""

import json
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import fields, replace

from shatterproof.play.responses import Response, best_move, past_picks, responses
from shatterproof.words.games import show_move
from shatterproof.words.members import describe_member
from shatterproof_model.captions import text
from shatterproof_model.errors import TooLarge
from shatterproof_model.games.rounds import Choose, Round
from shatterproof_model.games.rules import zero_one
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Label
from shatterproof_verify.shell.lines import StrategyLine

MOST_POSITIONS, MOST_MOVES = 20_000, 200_000  # the moves are summed over the positions


def too_large() -> TooLarge:
    return TooLarge(
        f"a page holds at most {MOST_POSITIONS:,} positions with {MOST_MOVES:,} moves in all, and "
        "this adversary has more; draw it as .svg, or let a learner play it with simulate"
    )


class Pool:
    """Each distinct item once. The page refers to it by its number."""

    def __init__(self) -> None:
        self.items, self.numbers = list[Json](), dict[str, int]()

    def number(self, item: Json) -> int:
        number = self.numbers.setdefault(json.dumps(item), len(self.items))
        if number == len(self.items):
            self.items.append(item)
        return number


def seen(problem: Problem, label: Label) -> Json:
    """A point or an answer: a state's vector, which the page draws, or else text."""
    return label if type(label) is tuple and not problem.rules.view else problem.show(label)


def prediction_request(problem: Problem) -> dict[str, Json]:
    """With no `moves`, the page asks for any vector."""
    rules = problem.rules
    question = "Which state is next?" if rules.on_trajectory else "What is its label?"
    question = "What will you see next?" if rules.view else question
    return {"question": question, "action": "Predict", "heading": "you predicted"}


class Scenes:
    def __init__(self, opening: StrategyLine) -> None:
        self.problem, self.rules = opening.lines.problem, opening.lines.problem.rules
        self.pool, self.waits, self.moves = Pool(), False, 0
        self.lines, self.numbers = list[StrategyLine](), dict[Hashable, int]()
        self.requests: dict[Hashable, int] = {}
        self._number(opening)
        self.scenes = [self._scene(line) for line in self.lines]  # which grows as they are met

    def _number(self, line: StrategyLine) -> int:
        """Plays that differ only in their past are one scene."""
        line = replace(line, examples=(), forced=(), path="", probability=1)
        line = replace(line, detour=tuple(line.detour))
        future = tuple([getattr(line, field.name) for field in fields(line)])
        if future not in self.numbers:
            if len(self.lines) == MOST_POSITIONS:
                raise too_large()
            self.numbers[future] = len(self.lines)
            self.lines.append(line)
        return self.numbers[future]

    def _scene(self, line: StrategyLine) -> Json:
        line = past_picks(line)
        if not line.replies:
            member = describe_member(self.problem.cls, line.witness())
            return {"member": [self.pool.number(str(part)) for part in member]}
        self.moves += len(line.turn.moves)
        if self.moves > MOST_MOVES:
            raise too_large()
        met, known = responses(line), dict[Hashable, int]()

        def number(move: Label) -> int:
            """Of what may follow the move: odds, an outcome and the next scene, for each way."""
            key = tuple([(r, self._members_answer(move, r)) for r in met[move]])
            if key not in known:
                known[key] = self.pool.number([self._way(move, r) for r in met[move]])
            return known[key]

        return {
            "given": self._given(line),
            "picked": line.chosen,
            "request": self._request(line.turn),
            "best": list(met).index(best_move(line, met)),
            "ways": list(map(number, met)),
        }

    def _members_answer(self, move: Label, response: Response) -> Label:
        """That of the member which a proper learner named, at the adversary's point."""
        return self.problem.cls.apply(move, response.reply[0]) if self.rules.proper else None

    def _way(self, move: Label, response: Response) -> Json:
        line = response.line
        self.waits |= bool(line.detour)
        outcome = self.pool.number(self._outcome(move, response)) if line.turn.timed else None
        return [float(response.odds), outcome, self._number(line.after(response.reply))]

    def _given(self, line: StrategyLine) -> Json:
        if not line.turn.timed or self.rules.proper:
            return []
        heading = "you see" if self.rules.view else "the state"
        heading = "a reset to" if line.chosen else heading
        heading = heading if self.rules.on_trajectory else "the point"
        return [[heading, "hidden" if line.shown is None else seen(self.problem, line.shown)]]

    def _request(self, turn: Round) -> int:
        key = turn.timed or tuple(turn.moves)  # only the points to pick from ever change
        if key not in self.requests:
            self.requests[key] = self.pool.number(self._new_request(turn))
        return self.requests[key]

    def _new_request(self, turn: Round) -> Json:
        problem, cls = self.problem, self.problem.cls
        if isinstance(turn, Choose):
            words = "Which point do you label next?", "Pick", ""
            moves: Iterable[str] = map(problem.show, turn.moves)
        elif self.rules.proper:
            words = "Which member do you name?", "Name it", "you named"
            moves = ("; ".join(map(str, describe_member(cls, f))) for f in turn.moves)
        elif self.rules.moves is not None:
            words = "What is your move?", "Play", "you played"
            moves = (show_move(problem, move) for move in turn.moves)
        else:
            labels = [seen(problem, move) for move in turn.moves]
            are_vectors = type(labels[0]) is tuple
            return prediction_request(problem) | {
                "moves": labels if are_vectors else _distinct(labels)
            }
        request = dict(zip(("question", "action", "heading"), words, strict=True))
        return request | {"moves": _distinct(moves)}

    def _outcome(self, move: Label, response: Response) -> Json:
        """All that the round tells the learner, and nothing more."""
        problem, rules, (odds, reply, loss, line) = self.problem, self.rules, response
        point, answer, signal, _ = line.turn.example(None, reply)
        verdict = ("Wrong." if loss else "Right.") if rules.loss is zero_one else f"You pay {loss}."
        mark = ("mistake" if loss else "right") if rules.loss is zero_one else f"loss {loss}"
        rows, truth = [], None
        if rules.proper:
            rows.append(["the point", seen(problem, point)])
            rows.append(["it answered", seen(problem, self._members_answer(move, response))])
        if signal is None and answer is None:
            verdict, mark = "The round passes unseen, at no cost.", "unseen"
        elif signal is None:
            rows.append(["answer shown", seen(problem, answer)])
            truth = None if rules.proper or rules.moves else seen(problem, answer)
            verdict += f" The adversary drew this with probability {odds}." if odds != 1 else ""
        elif rules.feedback is zero_one and rules.moves is None:
            verdict += " You are not told the answer." * signal[1]
        else:
            rows.append(["you are told", text(signal[1])])
        verdict += " The adversary was waiting for such a move." if line.detour and loss else ""
        refund = line.turn.refunds.get(reply, 0)
        costs = [loss, refund, loss - refund] if rules.regret else [loss]
        words = {"verdict": verdict, "mark": mark, "rows": rows, "truth": truth}
        return words | {"costs": list(map(str, costs))}


def _distinct(names: Iterable[str]) -> list[str]:
    """The page knows a move by its name, so a name that comes again is numbered."""
    uses, kept = Counter[str](), dict[str, None]()
    for name in names:
        numbered = name
        while numbered in kept:
            uses[name] += 1
            numbered = f"{name} (#{uses[name] + 1})"
        kept[numbered] = None
    return list(kept)
