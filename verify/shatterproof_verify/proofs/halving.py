"""An online classifier, simulated against every point and every label that the class allows.

With s mistakes to spare, a label is large if it has at least 2^s functions. After any other label,
halving finishes within the bound. Of two or more large labels, the learner predicts the one with
the most functions, and the greatest of those, unless the proof's advice names another. Of points
that split the version space alike, only the first is tried.
"""

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Space, VersionSpaces
from shatterproof_model.terms import Json, Poll, State
from shatterproof_verify.rules import fields, items, require
from shatterproof_verify.tallies import Tallies

MEASURES = {"littlestone", "ds", "natarajan", "vc"}  # DS <= L

Advice = dict[Space, dict[State, State]]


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


def upper(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    cls, raw = problem.cls, fields(proof, "a halving proof", "kind", "advice")[1]
    if raw == [] and cls.size_bound is not None and cls.size_bound >> bound + 1 == 0:
        return
    spaces, tallies = cls.distinct_spaces(poll), Tallies(cls)
    advice = read_advice(cls, spaces, raw, poll)
    if spaces.count(spaces.everything) >> bound + 1 == 0:
        return
    # Each level holds the version spaces after one more mistake, with the points still in dispute.
    level, spare = {spaces.everything: list(cls.states())}, bound
    while level:
        require(spare >= 0, "mistake bound", "the learner errs too often")
        following: dict[Space, list[State]] = {}
        for space, points in level.items():
            poll()
            advised, disputed, seen = advice.get(space, {}), [], {frozenset([space])}
            contested = tallies.contested(space, spare)
            for x in points if contested is None else contested:
                poll()
                parts = {part: y for y, part in spaces.successors(space, x)}
                if (split := frozenset(parts)) in seen:
                    continue
                seen.add(split)
                disputed.append(x)
                sized = ((spaces.count(part), y, part) for part, y in parts.items())
                large = [(size, y, part) for size, y, part in sized if size >> spare]
                if len(large) > 1:
                    prediction = advised[x] if x in advised else max(large)[1]
                    for _, y, part in large:
                        if y != prediction:
                            following[part] = disputed if contested is None else points
        level, spare = following, spare - 1
