"""The adversary behind an `induction`, as a strategy whose nodes are worked out when first used."""

import itertools
import operator
from abc import ABC, abstractmethod
from fractions import Fraction

from shatterproof_model.games.rounds import Round
from shatterproof_model.games.tree import Position
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Label, Poll, Value
from shatterproof_verify.flat import Effort
from shatterproof_verify.minimax.board import Tables
from shatterproof_verify.minimax.frames import ANYWHERE, stand_in
from shatterproof_verify.minimax.search import Place, Search, forced, weighed
from shatterproof_verify.proofs.strategy import UNGUIDED, Odds, Strategy, Visit
from shatterproof_verify.pruning import Choice


class InducedAdversary(Strategy, ABC):
    """A node is a place, and the loss that is to be forced from there."""

    def __init__(self, problem: Problem, bound: Value, poll: Poll) -> None:
        super().__init__(problem, "lower", UNGUIDED, poll)
        self.total, self.search = self._begin(Tables(self.game), bound, poll)
        self.numbers: dict[tuple[Choice, Value], int] = {}
        self.nodes: list[tuple[Place, Value]] = []

    @abstractmethod
    def _begin(self, tables: Tables, bound: Value, poll: Poll) -> tuple[Value, Search]:
        """What it will force in all, and the search that shows how."""

    @abstractmethod
    def _forces(self, place: Place, need: Value) -> bool: ...

    @abstractmethod
    def _answers(self, place: Place, need: Value, turn: Round) -> dict[Label, Value]:
        """Those that it keeps to, with what it will force after each."""

    def opening(self) -> tuple[Label, Visit]:
        game, place = self.game, self.search.opening
        start = next(iter(game.starts()))
        if self.total > 0 and game.rules.on_trajectory and game.start is None:
            start = self._pick(place, self.total)
        return start, self._visit(game.opening(start), self.horizon, place, self.total)

    def step(self, node: int, choice: Choice) -> tuple[Odds, dict[Label, Visit]]:
        if not self.odds[node]:
            (place, need), turn, left = self.nodes[node], self.rounds[choice], choice.left
            if place.picking:
                point = self._pick(place, need)
                after = {point: self._visit(turn.after[point], left, place, need)}
            else:
                after = {
                    y: self._visit(turn.after[y], left and left - 1, self._after(place, y), later)
                    for y, later in self._answers(place, need, turn).items()
                }
            self.odds[node] = dict.fromkeys(after, Fraction(1, len(after)))
            self.reached[node][choice] = after
        return super().step(node, choice)

    def _visit(self, position: Position, left: int | None, known: Place, need: Value) -> Visit:
        """`known` has the position's space, and ties that keep it."""
        if need <= 0 or not (found := self.pruning.next_choice(position, left)):
            return None
        choice, self.rounds[choice] = found
        if (node := self.numbers.setdefault((choice, need), len(self.nodes))) == len(self.nodes):
            [(state, _)], picking, resets, *_ = choice.position
            place = known if state is None else self._at(known, self.game.cls.index(state))
            picking = picking and not self.game.rules.proper
            place = place._replace(picking=picking, resets=resets, left=choice.left)
            self.nodes.append((place, need))
            self.odds.append({})
            self.reached.append({})
            self.values[node, choice] = need
        return node, choice

    def _at(self, place: Place, point: int) -> Place:
        tied = place.tied & self.search.board.point_ties[point]
        return place._replace(point=point, picking=False, tied=tied)

    def _after(self, place: Place, reply: Label) -> Place:
        tables, rules = self.search.tables, self.game.rules
        point, answer = reply if rules.proper else (self.game.points[place.point], reply)
        number = tables.numbers[answer]
        right = map(operator.getitem, tables.column(point), tables.digits[number])
        space = map(operator.and_, place.space, itertools.cycle(right))
        if rules.errors:  # those that are wrong move down a level
            space = map(operator.or_, space, (*place.space[1:], 0))
        return Place(
            tuple(space),
            number if rules.on_trajectory else ANYWHERE,
            place.resets > 0 or not (rules.on_trajectory or rules.proper),
            place.resets,
            place.left and place.left - 1,
            place.tied & self.search.board.answer_ties[number],
        )

    def _like_after(self, place: Place, answer: Label) -> Place:
        """The place of the same worth that the search has met."""
        if self.game.rules.proper:  # it has no twins
            return self._after(place, answer)
        number = stand_in(self.search.board, self.search.tables.numbers[answer], place.tied)
        return self._after(place, self.game.answers[number])

    def _pick(self, place: Place, need: Value) -> Label:
        """A point, or None for no jump. Under errors, to put off a jump may be to wait for ever."""
        if place.point != ANYWHERE:
            jump = place._replace(point=ANYWHERE, resets=place.resets - 1)
            is_hasty = self.game.rules.errors and self._forces(jump, need)
            if not is_hasty and self._forces(self._at(place, place.point), need):
                return None
            place = jump
        rises = self.search.board.point_rises
        points = ((x, at) for at, x in enumerate(self.game.points) if not rises[at] & place.tied)
        return next(x for x, at in points if self._forces(self._at(place, at), need))


class ForcingAdversary(InducedAdversary):
    """It has an answer to each move of a deterministic learner.

    It waits, with an answer that costs nothing and rules nothing out, only if no other will do. So
    it cannot wait for ever: a learner could then go round with it, and pay nothing.
    """

    def _begin(self, tables: Tables, bound: Value, poll: Poll) -> tuple[Value, Search]:
        return bound, forced(tables, self.horizon, bound, poll, Effort())[1]

    def _forces(self, place: Place, need: Value) -> bool:
        return self.search.forces(place, need)

    def _answers(self, place: Place, need: Value, turn: Round) -> dict[Label, Value]:
        kept: dict[Label, Value] = {}
        after = {y: self._like_after(place, y) for y in turn.after}
        for move in turn.after if self.pruning.is_plain_guess(turn) else turn.moves:
            rest = {y: need - loss for y, loss in turn.replies(move).items()}
            if not any(later >= rest[y] for y, later in kept.items()):
                waiting_last = sorted(rest, key=lambda y: after[y].space == place.space)
                costliest = sorted(waiting_last, key=rest.__getitem__)
                y = next(y for y in costliest if self._forces(after[y], rest[y]))
                kept[y] = max(0, rest[y])
        return {y: kept[y] for y in turn.after if y in kept}


class DrawingAdversary(InducedAdversary):
    """It draws evenly among the answers that the best learner must sometimes predict."""

    def _begin(self, tables: Tables, bound: Value, poll: Poll) -> tuple[Value, Search]:
        return weighed(tables, self.horizon, poll, Effort())

    def _forces(self, place: Place, need: Value) -> bool:
        return self.search.worth(place) >= need

    def _answers(self, place: Place, need: Value, turn: Round) -> dict[Label, Value]:
        worths = {y: self.search.worth(self._like_after(place, y)) for y in turn.after}
        return {y: later for y, later in worths.items() if later + 1 > need}
