"""An online classifier, simulated against every point and every label that the class allows.

With s mistakes to spare, a label is large if it has at least 2^s functions. After any other label,
halving finishes within the bound. The learner must survive every large label but the one that it
predicts. A proof either gives its predictions as advice, or leaves the checker to find them and
gives symmetries that shorten the work.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Space, VersionSpaces
from shatterproof_model.terms import Json, Poll, State
from shatterproof_verify.rejection import fields, items, require
from shatterproof_verify.renamings import Renamings, Twins
from shatterproof_verify.tallies import FEW_POINTS, Tallies

MEASURES = {"littlestone", "ds", "natarajan", "vc"}  # each is at most L

Advice = dict[Space, dict[State, State]]
Examples = tuple[tuple[State, State], ...]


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


class CautiousLearner:
    """With no advice, it predicts whichever label it would not survive."""

    def __init__(
        self,
        cls: FunctionClass,
        spaces: VersionSpaces,
        advice: Advice | None,
        renamings: Renamings,
        poll: Poll,
    ) -> None:
        self.advice, self.renamings, self.poll = advice, renamings, poll
        self.tallies, listed = Tallies(cls), type(spaces.everything) is int
        self.count: Callable[[Any], int] = int.bit_count if listed else spaces.count
        self.within: Callable[[Any, Any], Space] = operator.and_ if listed else _within_each_node
        self.column = cache(lambda x: list(spaces.successors(spaces.everything, x)))
        self.enough: dict[Space, int] = {}  # mistakes to spare with which a space has passed
        self.too_few: dict[Space, int] = {}
        self.losses = defaultdict[tuple[int, int], int](int)  # less passes, by spare and size
        self.visits = 0

    def passes(
        self, space: Space, spare: int, points: list[State], examples: Examples, twins: Twins | None
    ) -> bool:
        """`points` has every split of the space, unless `twins` lists the points to try."""
        if self.enough.get(space, spare + 1) <= spare:
            return True
        if spare <= self.too_few.get(space, -1):
            return False
        self.poll()
        began = self.visits = self.visits + 1
        tried = twins.points() if twins else self.tallies.contested(space, spare)
        if tried is None:
            if len(points) > FEW_POINTS or self.advice is not None:
                points = list(self._distinct(space, points))
            tried = points
        elif twins or self.advice is not None:
            tried = self._distinct(space, tried)
        count, within, enough, least = self.count, self.within, self.enough, 1 << spare
        losses = self.losses
        for x in tried:
            large = []
            for y, members in self.column(x):
                if (size := count(part := within(space, members))) >= least:
                    large.append((size, y, part))
            if len(large) < 2:
                continue
            large.sort()
            if self.advice is None:
                large = [row for row in large if enough.get(row[2], spare) >= spare]
                # Any order is sound. It is quickest to predict the label that is likelier to lose.
                if len(large) == 2:
                    smaller_lost, larger_lost = (losses[spare, size] for size, _, _ in large)
                    if smaller_lost > max(larger_lost, 0):
                        large.reverse()
            else:
                prediction = self.advice.get(space, {}).get(x, large[-1][1])
                large = [row for row in large if row[1] != prediction]
            may_predict = self.advice is None
            for size, y, part in large:
                if may_predict and part is large[-1][2]:
                    break
                longer, parted = (*examples, (x, y)), twins and twins.after(x, y)
                passed = self.passes(part, spare - 1, points, longer, parted)
                losses[spare, size] += -1 if passed else 1
                if not passed:
                    if not may_predict:
                        self.too_few[space] = spare
                        return False
                    may_predict = False
        enough[space] = spare
        for image in self.renamings.images(examples, self.visits - began + 1):
            enough[image] = spare
        return True

    def _distinct(self, space: Space, points: Iterable[State]) -> Iterator[State]:
        """Of the points that split the space alike, the first."""
        seen, count, within = {frozenset([space])}, self.count, self.within
        for x in points:
            self.poll()
            split = frozenset(filter(count, [within(space, part) for _, part in self.column(x)]))
            if split not in seen:
                seen.add(split)
                yield x


def _within_each_node(space: tuple[int, ...], other: tuple[int, ...]) -> tuple[int, ...]:
    return tuple([rules & others for rules, others in zip(space, other, strict=True)])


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
    learner = CautiousLearner(cls, spaces, advice, renamings, poll)
    passes = learner.passes(spaces.everything, bound, list(cls.states()), (), twins)
    require(passes, "mistake bound", "the learner errs too often")
