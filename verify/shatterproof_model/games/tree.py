"""The positions and rounds of any game, read off its rules."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.games.lies import Lies
from shatterproof_model.games.rounds import Choose, Guess, Pick, ProperGuess, Round
from shatterproof_model.games.rules import Rules, zero_one
from shatterproof_model.spaces import (
    FactorSpaces,
    ListedProduct,
    ListedSpaces,
    Space,
    VersionSpaces,
)
from shatterproof_model.terms import Function, Label, Poll, State, Value

MAX_LISTED_FUNCTIONS = 1 << 16
MAX_CELLS = 1 << 22  # of a proper learner's members and points

World = tuple[Label, Space]  # a state, or None before it is picked, and the members that are there
Standings = tuple[tuple[Value, int], ...]


class Position(NamedTuple):
    worlds: tuple[World, ...]  # several if the state is hidden, or if each flow has its own
    picking: bool = False  # a point or a reset comes next
    resets: int = 0  # those left
    standings: Standings = ()  # of a regret: how far some members trail the best, and their mask
    asked: frozenset[State] = frozenset()  # the learner's own picks, but for those now settled

    @property
    def alive(self) -> Space:
        return reduce(or_, [space for _, space in self.worlds])


class GameTree:
    """Making one costs nothing: it lists nothing before it is played."""

    def __init__(
        self, cls: FunctionClass, rules: Rules, start: State | None, poll: Poll = lambda: None
    ) -> None:
        self.cls, self.rules, self.start, self.poll = cls, rules, start, poll

    @cached_property
    def listed(self) -> ListedSpaces:
        cls, spaces = self.cls, self.cls.spaces
        if spaces.count(spaces.everything) > MAX_LISTED_FUNCTIONS:
            raise TooLarge(f"{cls.name} has more than {MAX_LISTED_FUNCTIONS} functions to list")
        if isinstance(spaces, ListedSpaces):
            return spaces
        if type(spaces) is FactorSpaces:
            return ListedProduct(spaces.factors, cls.apply)
        return ListedSpaces(list(spaces.members(spaces.everything)), cls.apply)

    @cached_property
    def spaces(self) -> VersionSpaces:
        """Where two spaces may have to be joined, they are bit masks over a list of the members."""
        rules = self.rules
        if rules.errors:
            return Lies(self.cls, self.listed, self.images, rules.errors)
        joined = rules.view or rules.feedback or rules.gaps or rules.regret
        return self.listed if joined else self.cls.spaces

    @cached_property
    def points(self) -> list[State]:
        return list(self.cls.states())

    @cached_property
    def images(self) -> list[State]:
        """Where a player picks the points, a table's labels are those that it uses, if several."""
        labels = sorted(self.cls.labels)
        are_states = self.rules.on_trajectory or (self.cls.dynamical and len(labels) < 2)
        return self.points if are_states else labels

    def seen(self, state: State) -> Label:
        return self.rules.view(state) if self.rules.view else state

    @cached_property
    def answers(self) -> list[Label]:
        return list(dict.fromkeys(map(self.seen, self.images)))

    @cached_property
    def moves(self) -> Collection[Label]:
        return dict.fromkeys(self.rules.moves or self.answers).keys()

    def is_free(self, answer: Label) -> bool:
        """Whether a learner that knows the answer can pay nothing."""
        if answer in self.moves and not self.rules.loss(answer, answer):
            return True
        return not all(self.rules.loss(move, answer) for move in self.moves)

    def starts(self) -> Iterable[Label]:
        if not self.rules.on_trajectory:
            return [None]
        if self.start is not None:
            return [self.seen(self.start)]
        return self.answers if self.rules.view else self.cls.states()

    def opening(self, start: Label) -> Position:
        rules, everything = self.rules, self.spaces.everything
        worlds = self._showing(start, everything)
        if self.start is not None:  # the learner knows all of it
            worlds = ((self.start, everything),)
        picking = rules.resets > 0 or not rules.on_trajectory
        return Position(worlds, picking, rules.resets, ((0, everything),) if rules.regret else ())

    def round(self, position: Position) -> Round:
        if position.picking:
            return self._pick(position)
        return self._regret(position) if self.rules.regret else self._guess(position)

    def witness(self, position: Position) -> Function:
        """A member that explains the play so far as well as any."""
        leaders = position.standings[0][1] if position.standings else position.alive
        return self.spaces.witness(leaders)

    def shown(self, position: Position) -> Label:
        """What the learner can be sure to see of the state, or None."""
        view, *others = {x if x is None else self.seen(x) for x, _ in position.worlds}
        return None if others else view

    def successors(self, position: Position) -> dict[State, Space]:
        """Each state or label that can come next, with the members that give it."""
        found: dict[State, Space] = {}
        for x, space in position.worlds:
            for y, part in self.spaces.successors(space, x):
                found[y] = found[y] | part if y in found else part
        return found

    def _showing(self, shown: Label, space: Space) -> tuple[World, ...]:
        if not self.rules.view:
            return ((shown, space),)
        return tuple([(x, space) for x in sorted(self.points) if self.seen(x) == shown])

    def _pick(self, position: Position) -> Round:
        alive, rules = position.alive, self.rules
        _, _, resets, standings, asked = position
        if rules.on_trajectory:
            jumps = {
                shown: Position(self._showing(shown, alive), False, resets - 1, standings)
                for shown in self.answers
            }
            return Pick({None: position._replace(picking=False), **jumps})
        at = {x: Position(((x, alive),), False, 0, standings, asked) for x in self.points}
        if rules.picker == "learner":
            left = (x for x in at if x not in asked and not self._is_settled(alive, x))
            return Choose({x: at[x] for x in left})
        if rules.proper:
            return ProperGuess(
                {x: self.round(there) for x, there in at.items()}, self.member_labels
            )
        return Pick(at)

    def _is_settled(self, space: Space, point: State) -> bool:
        """A self-directed learner labels such a point at no cost, and learns nothing from it."""
        labels = self.spaces.successors(space, point)
        return self.is_free(next(labels)[0]) and next(labels, None) is None

    @cached_property
    def member_labels(self) -> dict[Function, dict[State, State]]:
        if len(self.listed.functions) * len(self.points) > MAX_CELLS:
            raise TooLarge(f"the members times the points are past the limit of {MAX_CELLS}")
        labels = {}
        for function in self.listed.functions:
            self.poll()
            labels[function] = {x: self.cls.apply(function, x) for x in self.points}
        return labels

    def _guess(self, position: Position) -> Round:
        rules, successors = self.rules, self.successors(position)
        answers: dict[Label, list[World]] = defaultdict(list)
        for y, part in successors.items():
            answers[self.seen(y)].append((y, part))
        replies: dict[Label, list[World]] = answers
        if rules.feedback:
            replies = defaultdict(list)
            for move in self.moves:
                self.poll()
                for answer, worlds in answers.items():
                    replies[move, rules.feedback(move, answer)] += worlds
        if rules.gaps:
            answers[None] = replies[None] = list(successors.items())
        after = {reply: self._next(position, worlds) for reply, worlds in replies.items()}
        return Guess(rules, self.moves, dict(answers).keys(), after)

    def _next(self, before: Position, worlds: list[World], standings: Standings = ()) -> Position:
        if self.rules.on_trajectory:
            return Position(tuple(sorted(worlds)), before.resets > 0, before.resets, standings)
        alive = reduce(or_, [space for _, space in worlds])
        asked = before.asked
        if self.rules.picker == "learner":
            [(point, _)] = before.worlds
            asked = frozenset([x for x in (*asked, point) if not self._is_settled(alive, x)])
        return Position(((None, alive),), True, 0, standings, asked)

    def _regret(self, position: Position) -> Round:
        predictions, alive = self.successors(position), position.alive
        state, flows = position.worlds[0][0], self.rules.regret == "flow"
        after, refunds = {}, {}
        for answer in self.answers:
            if not self.cls.may_follow(state, answer):
                continue
            self.poll()
            behind: dict[Value, int] = defaultdict(int)
            for loss, losers in self._losers(predictions, answer, alive).items():
                for gap, members in position.standings:
                    if members & losers:
                        behind[gap + loss] |= members & losers
            if least := min(behind):
                refunds[answer] = least
            standings = tuple([(gap - least, behind[gap]) for gap in sorted(behind)])
            worlds = list(predictions.items()) if flows else [(answer, alive)]
            after[answer] = self._next(position, worlds, standings)
        return Guess(self.rules, self.moves, after.keys(), after, refunds)

    def _losers(
        self, predictions: Mapping[State, int], answer: State, alive: int
    ) -> dict[Value, int]:
        """The members that pay each loss."""
        if self.rules.loss is zero_one:
            right = predictions.get(answer, 0)
            return {0: right, 1: alive ^ right}
        losers: dict[Value, int] = defaultdict(int)
        for prediction, members in predictions.items():
            losers[self.rules.loss(prediction, answer)] |= members
        return losers
