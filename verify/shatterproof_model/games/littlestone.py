"""The adversary picks each point, and the learner predicts its label."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.game import Game, Guess, Label, Measure, Pick, Position, Round
from shatterproof_model.keys import Key
from shatterproof_model.terms import Json, State


class Littlestone(Game):
    """A position is the version space, and the point or None before it is picked."""

    realizable, eliminating, skippable, stake = True, True, True, 1

    @cached_property
    def points(self) -> list[State]:
        return list(self.cls.states())

    @cached_property
    def answers(self) -> list[State]:
        """A label that no member gives serves the adversary only if they all give the same one."""
        labels = sorted(self.cls.labels)
        return self.points if self.cls.dynamical and len(labels) < 2 else labels

    def starts(self) -> Iterable[Label]:
        return [None]

    def opening(self, start: Label) -> Position:
        return self.spaces.everything, None

    def round(self, position: Position) -> Round:
        space, point = position
        if point is None:
            return Pick({x: (space, x) for x in self.points})
        return Guess({y: (part, None) for y, part in self.spaces.successors(space, point)})

    def suspects(self, position: Position) -> int:
        return self.spaces.count(position[0])


def switch(raw: Json, cls: FunctionClass) -> bool | None:
    on = {"true": True, "false": False}.get(raw.lower(), raw) if type(raw) is str else raw
    Key(bool).validate("a switch", on)
    return bool(on) or None


_L = Measure("Littlestone dimension", "L", Littlestone, dynamical=False, timed=False)
_RL = replace(_L, title="randomized Littlestone dimension", symbol="RL", randomized=True)
MEASURES = {"littlestone": _L, "randomized-littlestone": _RL}
