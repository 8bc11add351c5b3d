"""A learner, simulated from every start against every answer that the class allows.

Where it has a choice, the learner predicts the successor with the greatest index, unless the
proof's advice names another. docs/proofs.md proves each rule that ends or merges a line of play.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from shatterproof_verify.classes.spaces import Space, State
from shatterproof_verify.problem import Problem
from shatterproof_verify.rules import Json, Poll, Rejected, fields, items, require, whole

MEASURES = {"evolution"}


@dataclass
class Advice:
    """A trie over the start and the answers in the rounds that had a choice, as state indices."""

    prediction: int | None = None
    after: dict[int, "Advice"] = field(default_factory=dict)


NO_ADVICE = Advice()


def read_advice(raw: Json) -> Advice:
    """Rows [depth, state, prediction or null] list the trie's nodes in preorder."""
    trail = [Advice()]
    for number, row in enumerate(items(raw, "the advice")):
        place = f"advice row {number}"
        depth, state, prediction = items(row, place, 3)
        del trail[whole(depth, f"the depth of {place}", len(trail)) + 1 :]
        siblings = trail[-1].after
        require(whole(state, place) not in siblings, "format", f"{place} repeats a history")
        siblings[state] = Advice(None if prediction is None else whole(prediction, place))
        trail.append(siblings[state])
    return trail[0]


def upper(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    advice = read_advice(fields(proof, "a learner proof", "kind", "advice")[1])
    cls, spaces = problem.cls, problem.cls.spaces
    starts: Iterable[State] = cls.states() if problem.start is None else [problem.start]
    pending: list[tuple[tuple[State, ...], Space, int, Advice]] = [
        ((x,), spaces.everything, bound, advice.after.get(cls.index(x), NO_ADVICE)) for x in starts
    ]
    while pending:
        poll()
        stream, space, spare, here = pending.pop()
        if spare < 0:
            raise Rejected("mistake bound", f"the learner errs too often on {stream}")
        if problem.horizon is not None and problem.horizon - (len(stream) - 1) <= spare:
            continue
        if stream[-1] in stream[:-1] or spaces.count(space) >> spare + 1 == 0:
            continue
        answers = {cls.index(y): (y, part) for y, part in spaces.successors(space, stream[-1])}
        forced = len(answers) == 1
        prediction = max(answers) if forced or here.prediction is None else here.prediction
        for index, (y, part) in answers.items():
            after = here if forced else here.after.get(index, NO_ADVICE)
            pending.append(((*stream, y), part, spare - (index != prediction), after))
