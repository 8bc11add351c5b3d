"""`--observe 0,2`: the learner sees and predicts only these coordinates, from x_0 on."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, brief
from shatterproof_model.game import Example, Game, Guess, Label, Option, Position, Round
from shatterproof_model.terms import Function, Json, State, Vector, vector


class Observe(Game):
    """A position pairs each state that the system may be in with the functions that lead there."""

    realizable, eliminating, hidden, stake = True, True, True, 1

    def __init__(self, game: Game, nodes: Vector) -> None:
        super().__init__(game.cls, game.start, game.poll)
        width = self.cls.n // self.cls.order
        self.coordinates = [lag + i for lag in range(0, self.cls.n, width) for i in nodes]
        self.most_suspects, self.masked = None, True

    def seen(self, state: State) -> Vector:
        return tuple([vector(state)[i] for i in self.coordinates])

    @cached_property
    def views(self) -> dict[State, Vector]:
        return {x: self.seen(x) for x in self.cls.states()}

    @cached_property
    def answers(self) -> list[State]:
        return list(dict.fromkeys(self.views.values()))

    def starts(self) -> Iterable[Label]:
        return self.answers if self.start is None else [self.seen(self.start)]

    def opening(self, start: Label) -> Position:
        position = frozenset([(self.start, self.listed.everything)])
        return self.restart(position, start) if self.start is None else position

    def restart(self, position: Position, shown: Label) -> Position:
        alive = 0
        for _, functions in position:
            alive |= functions
        return frozenset((x, alive) for x, view in self.views.items() if view == shown)

    def round(self, position: Position) -> Round:
        images: dict[State, int] = defaultdict(int)
        for x, functions in position:
            for y, part in self.listed.successors(functions, x):
                images[y] |= part
        groups = defaultdict(list)
        for y in sorted(images):
            groups[self.views[y]].append((y, images[y]))
        return Guess({view: frozenset(group) for view, group in groups.items()})

    def suspects(self, position: Position) -> int:
        return sum([functions.bit_count() for _, functions in position])

    def witness(self, position: Position) -> Function:
        return self.listed.witness(min(position)[1])

    def misses(self, function: Function, examples: Sequence[Example]) -> int:
        """The rounds from the first that no choice of the hidden coordinates explains."""
        states = set(self.views) if self.start is None else {self.start}
        for t, (shown, answer, _, chosen) in enumerate(examples):
            sources = (x for x in (self.views if chosen else states) if self.views[x] == shown)
            images = (self.cls.apply(function, x) for x in sources)
            if not (states := {y for y in images if self.views[y] == answer}):
                return len(examples) - t
        return 0


def read(raw: Json, cls: FunctionClass) -> Vector:
    """Coordinates by number or, if the class names its nodes, by name."""
    if not (width := cls.n // cls.order):
        raise InputError(f"observe needs states with coordinates, and {cls.name} has none")
    parts: Json = re.split(r"[\s,+]+", raw.strip("()[] ")) if type(raw) is str else raw
    numbers = {str(i): i for i in range(width)}
    names = {name: i for i, name in enumerate((cls.nodes or ())[:width])}
    nodes = set()
    for part in parts if type(parts) is list and parts else [parts]:
        if type(part) is str and part in names:
            if numbers.get(part, names[part]) != names[part]:
                raise InputError(f"{brief(part)} is one node's name and another's number")
            nodes.add(names[part])
        elif type(part) in (int, str) and str(part) in numbers:
            nodes.add(numbers[str(part)])
        else:
            raise InputError(f"observe takes coordinates from 0 to {width - 1}, not {brief(part)}")
    return tuple(sorted(nodes))


OPTIONS = {
    "observe": Option(
        "The learner sees only these coordinates.",
        "I,J",
        ("evolution", "randomized"),
        read,
        Observe,
        order=2,
        clashes={"errors": "after a wrong round, nothing says what the hidden coordinates are"},
    )
}
