"""`--proper`: the learner names a member of the class before it sees the point."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from shatterproof_model.errors import TooLarge
from shatterproof_model.game import Example, Game, Label, Option, Position, Round, Variant
from shatterproof_model.games.littlestone import switch
from shatterproof_model.terms import Function, State

MAX_CELLS = 1 << 22


class Hypothesis(Round):
    """A move is a member. A reply is a point, and the reply to that member's label there."""

    def __init__(self, rounds: dict[State, Round], labels: dict[Function, dict[State, State]]):
        self.rounds, self.labels = rounds, labels
        after = {(x, y): p for x, turn in rounds.items() for y, p in turn.after.items()}
        super().__init__(after, labels, lambda f, r: rounds[r[0]].loss(labels[f][r[0]], r[1]))
        self.known: dict[tuple[State, State], list[tuple[Label, int]]] = {}

    def replies(self, move: Label) -> Iterable[tuple[Label, int]]:
        for x, label in self.labels[move].items() - self.known.keys():
            self.known[x, label] = [((x, y), loss) for y, loss in self.rounds[x].replies(label)]
        return chain.from_iterable(map(self.known.__getitem__, self.labels[move].items()))

    def example(self, shown: Label, reply: Label) -> Example:
        return self.rounds[reply[0]].example(*reply)


class Proper(Variant):
    stake = 1

    def __init__(self, game: Game, on: bool) -> None:
        super().__init__(game)

    @cached_property
    def labels(self) -> dict[Function, dict[State, State]]:
        def row(function: Function) -> dict[State, State]:
            self.poll()
            return {x: self.cls.apply(function, x) for x in self.cls.states()}

        return {function: row(function) for function in self.listed.functions}

    def opening(self, start: Label) -> Position:
        if len(self.listed.functions) * (self.cls.state_count or 0) > MAX_CELLS:
            raise TooLarge(f"the members times the points are past the limit of {MAX_CELLS}")
        return super().opening(start)

    def round(self, position: Position) -> Round:
        points = self.game.round(position).after
        return Hypothesis({x: self.game.round(p) for x, p in points.items()}, self.labels)


HELP = "The learner names a member before it sees the point."
OPTIONS = {"proper": Option(HELP, None, ("littlestone",), switch, Proper, order=5)}
