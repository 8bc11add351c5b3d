"""The adversary behind an `induction`, as a strategy whose nodes are worked out when first used."""

from fractions import Fraction

from shatterproof_model.games.tree import Position
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Label, Poll
from shatterproof_verify.flat import Effort
from shatterproof_verify.minimax.board import Tables
from shatterproof_verify.minimax.frames import ANYWHERE
from shatterproof_verify.minimax.search import Place, weighed
from shatterproof_verify.proofs.strategy import UNGUIDED, Odds, Strategy, Visit
from shatterproof_verify.pruning import Choice


class BestAdversary(Strategy):
    def __init__(self, problem: Problem, poll: Poll) -> None:
        super().__init__(problem, "lower", UNGUIDED, poll)
        self.total, self.search = weighed(Tables(self.game), self.horizon, poll, Effort())
        self.nodes: dict[Choice, int] = {}
        self.places: list[Place] = []

    def opening(self) -> tuple[Label, Visit]:
        game, place = self.game, self.search.opening
        start = next(iter(game.starts()))
        if self.total and game.rules.on_trajectory and game.start is None:
            start = self._best_point(place)
        return start, self._visit(game.opening(start), self.horizon, place, self.total)

    def step(self, node: int, choice: Choice) -> tuple[Odds, dict[Label, Visit]]:
        if not self.odds[node]:
            turn, place = self.rounds[choice], self.places[node]
            worth, left = Fraction(self.worth((node, choice))), choice.left
            if place.picking:
                replies = {self._pick(place): (place, worth)}
            else:
                replies, left = self._answers(place, worth), left and left - 1
            after = {y: self._visit(turn.after[y], left, *replies[y]) for y in replies}
            self.odds[node] = dict.fromkeys(after, Fraction(1, len(after)))
            self.reached[node][choice] = after
        return super().step(node, choice)

    def _visit(self, position: Position, left: int | None, known: Place, worth: Fraction) -> Visit:
        """`known` has the position's space, and ties that keep it."""
        if not (worth and (found := self.pruning.next_choice(position, left))):
            return None
        choice, self.rounds[choice] = found
        if (node := self.nodes.setdefault(choice, len(self.nodes))) == len(self.places):
            [(state, _)], picking, resets, *_ = choice.position
            point, tied = ANYWHERE, known.tied
            if state is not None:
                point = self.game.cls.index(state)
                tied &= self.search.board.point_ties[point]
            self.places.append(Place(known.space, point, picking, resets, choice.left, tied))
            self.odds.append({})
            self.reached.append({})
            self.values[node, choice] = worth
        return node, choice

    def _best_point(self, place: Place) -> Label:
        worths = self.search.worths(place)
        return self.game.points[max(worths, key=worths.__getitem__)]

    def _pick(self, place: Place) -> Label:
        """A point, or None to jump nowhere."""
        if place.point != ANYWHERE:
            worths = self.search.worths(place)
            if worths[place.point] >= worths[ANYWHERE]:
                return None
            place = place._replace(point=ANYWHERE, resets=place.resets - 1)
        return self._best_point(place)

    def _answers(self, place: Place, worth: Fraction) -> dict[Label, tuple[Place, Fraction]]:
        """Those that the best learner must sometimes predict."""
        tables, answers = self.search.tables, {}
        column = tables.column(self.game.points[place.point])
        for number, later in self.search.worths(place).items():
            if later + 1 > worth:
                nodes = zip(place.space, column, tables.digits[number], strict=True)
                space = tuple([rules & parts[value] for rules, parts, value in nodes])
                tied = place.tied & self.search.board.answer_ties[number]
                answers[self.game.answers[number]] = place._replace(space=space, tied=tied), later
        return answers
