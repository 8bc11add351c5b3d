"""An online classifier, simulated against every point and every label that the class allows.

With s mistakes to spare, a label is large if it has at least 2^s functions. After any other label,
halving finishes within the bound. The learner predicts the label of the most functions, and the
greatest such label, unless two are large and the proof's advice names another.
"""

from shatterproof_verify.classes.base import FunctionClass
from shatterproof_verify.classes.spaces import Space, State
from shatterproof_verify.problem import Problem
from shatterproof_verify.rules import Json, Poll, fields, items, require
from shatterproof_verify.tallies import Tallies

MEASURES = {"littlestone", "ds"}  # DS <= L


def read_advice(cls: FunctionClass, raw: Json, poll: Poll) -> dict[Space, dict[State, State]]:
    """A row is [examples, predictions], and applies to the functions that fit its examples."""
    advice = {}
    for number, row in enumerate(items(raw, "the advice")):
        place = f"advice row {number}"
        examples, predictions = (
            [
                (cls.state(x), cls.label(y))
                for x, y in (items(p, place, 2) for p in items(ps, place))
            ]
            for ps in items(row, place, 2)
        )
        space = cls.spaces.everything
        for x, y in examples:
            poll()
            space = cls.spaces.narrow(space, x, y)
            require(space is not None, "realizable", f"no function fits the examples of {place}")
        require(space not in advice, "format", f"{place} repeats a version space")
        advice[space] = dict(predictions)
        require(len(advice[space]) == len(predictions), "format", f"{place} repeats a point")
    return advice


def upper(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    cls = problem.cls
    raw = fields(proof, "a halving proof", "kind", "advice")[1]
    advice, successors, count = read_advice(cls, raw, poll), cls.spaces.successors, cls.spaces.count
    if count(cls.spaces.everything) >> bound + 1 == 0:
        return
    # Each level holds the version spaces after one more mistake, with the points still in dispute.
    level = {cls.spaces.everything: list(cls.states())}
    spare, tallies = bound, Tallies(cls)
    while level:
        require(spare >= 0, "mistake bound", "the learner errs too often")
        following: dict[Space, list[State]] = {}
        for space, points in level.items():
            poll()
            advised, disputed = advice.get(space, {}), []
            contested = tallies.contested(space, spare)
            for x in points if contested is None else contested:
                poll()
                parts = [(count(part), y, part) for y, part in successors(space, x)]
                if len(parts) > 1:
                    disputed.append(x)
                large = [(size, y, part) for size, y, part in parts if size >> spare]
                if len(large) > 1:
                    prediction = advised[x] if x in advised else max(large)[1]
                    for _, y, part in large:
                        if y != prediction:
                            following[part] = disputed if contested is None else points
        level, spare = following, spare - 1
