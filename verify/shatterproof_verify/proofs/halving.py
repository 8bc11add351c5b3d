"""An online classifier, simulated against every point and every label that the class allows.

With s mistakes to spare, a label is large if it has at least 2^s functions. After any other label,
halving finishes within the bound. The learner must survive every large label but the one that it
predicts. A proof either gives its predictions as advice, or leaves the checker to find them and
gives symmetries that shorten the work.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Space, VersionSpaces
from shatterproof_model.terms import Json, Poll, State
from shatterproof_verify.renamings import Renamings, Twins
from shatterproof_verify.rules import fields, items, require

MEASURES = {"littlestone", "ds", "natarajan", "vc"}  # each is at most L

Advice = dict[Space, dict[State, State]]
Examples = tuple[tuple[State, State], ...]
Large = list[tuple[int, State, Space]]  # each label with its size and its functions


def read_advice(cls: FunctionClass, spaces: VersionSpaces, raw: Json, poll: Poll) -> Advice:
    """A row is [examples, predictions], and applies to the functions that fit its examples."""
    advice = {}
    for number, row in enumerate(items(raw, "the advice")):
        place = f"advice row {number}"
        halves = [[items(p, place, 2) for p in items(half, place)] for half in items(row, place, 2)]
        examples, predictions = ([(cls.state(x), cls.label(y)) for x, y in half] for half in halves)
        space = spaces.everything
        for x, y in examples:
            poll()
            space = spaces.narrow(space, x, y)
            require(space is not None, "realizable", f"no function fits the examples of {place}")
        require(space not in advice, "format", f"{place} repeats a version space")
        advice[space] = dict(predictions)
        require(len(advice[space]) == len(predictions), "format", f"{place} repeats a point")
    return advice


class Learner:
    """With no advice, it predicts whichever label it would not survive."""

    def __init__(
        self, spaces: VersionSpaces, advice: Advice | None, renamings: Renamings, poll: Poll
    ) -> None:
        self.spaces, self.advice, self.renamings, self.poll = spaces, advice, renamings, poll
        self.column = cache(lambda x: list(spaces.successors(spaces.everything, x)))
        self.enough: dict[Space, int] = {}  # mistakes to spare with which a space has passed
        self.too_few: dict[Space, int] = {}
        self.visits = 0

    def passes(
        self, space: Space, spare: int, points: list[State], examples: Examples, twins: Twins | None
    ) -> bool:
        """`points` has every split of the space, unless `twins` lists the points to try."""
        if self.enough.get(space, spare + 1) <= spare:
            return True
        if spare <= self.too_few.get(space, -1):
            return False
        began = self.visits = self.visits + 1
        disputed: list[State] = []
        contests = list(self._contests(space, spare, twins.points() if twins else points, disputed))
        for x, large in contests:
            if self.advice is None:
                large = [row for row in large if self.enough.get(row[2], spare) >= spare]
                excused, spared = 1, len(large) - 1
            else:
                prediction = self.advice.get(space, {}).get(x, large[-1][1])
                large = [row for row in large if row[1] != prediction]
                excused, spared = 0, len(large)
            for place, (_, y, part) in enumerate(large):
                if excused and place == spared:
                    break
                onward = points if twins else disputed, (*examples, (x, y))
                if not self.passes(part, spare - 1, *onward, twins and twins.after(x, y)):
                    if not excused:
                        self.too_few[space] = spare
                        return False
                    excused = 0
        self.enough[space] = spare
        for image in self.renamings.images(examples, self.visits - began + 1):
            self.enough[image] = spare
        return True

    def _contests(
        self, space: Space, spare: int, points: Iterable[State], disputed: list[State]
    ) -> Iterator[tuple[State, Large]]:
        """The points with two large labels. Of those that split the space alike, only the first."""
        listed, column, poll = type(space) is int, self.column, self.poll
        count: Callable[[Any], int] = int.bit_count if listed else self.spaces.count
        seen, least = set(), 1 << spare
        for x in points:
            poll()
            if listed:
                parts = {part: y for y, mask in column(x) if (part := space & mask)}
            else:
                parts = {part: y for y, part in self.spaces.successors(space, x)}
            if len(parts) == 1 or (split := frozenset(parts)) in seen:
                continue
            seen.add(split)
            disputed.append(x)
            large = [(n, y, part) for part, y in parts.items() if (n := count(part)) >= least]
            if len(large) > 1:
                yield x, sorted(large)


def upper(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    cls, advised = problem.cls, "symmetries" not in proof
    raw = fields(proof, "a halving proof", "kind", "advice" if advised else "symmetries")[1]
    few = cls.size_bound is not None and cls.size_bound >> bound + 1 == 0
    if raw == [] and (few or (cls.linear and cls.n <= bound)):
        return
    spaces = cls.distinct_spaces(poll)
    advice = read_advice(cls, spaces, raw, poll) if advised else None
    renamings = Renamings(cls, spaces, [] if advised else raw, poll)
    if spaces.count(spaces.everything) >> bound + 1 == 0:
        return
    twins = None if advised else Twins.of(cls)
    learner = Learner(spaces, advice, renamings, poll)
    passes = learner.passes(spaces.everything, bound, list(cls.states()), (), twins)
    require(passes, "mistake bound", "the learner errs too often")
