"""A learner, simulated from every start against every answer that the class allows.

Where it has a choice, the learner predicts the favourite, the successor that most functions give,
unless the proof's advice names another.
"""

from dataclasses import dataclass, field

from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll
from shatterproof_verify.play import Stream, play_for, starts
from shatterproof_verify.rules import Rejected, fields, items, require, whole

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
    _, raw_ceilings, raw_advice = fields(proof, "a learner proof", "kind", "ceilings", "advice")
    advice, play = read_advice(raw_advice), play_for(problem)
    ceilings: dict[int, int] = {}  # from these starts the learner has been seen to need no more

    def simulate(start: int, budget: int) -> None:
        first: Stream = (start,)
        pending = [(first, play.spaces.everything, budget, advice.after.get(start, NO_ADVICE))]
        while pending:
            stream, space, spare, here = pending.pop()
            if spare < 0:
                detail = f"the learner errs {budget + 1} times on the states numbered {stream}"
                raise Rejected("mistake bound", detail)
            if problem.horizon is not None and problem.horizon - (len(stream) - 1) <= spare:
                continue
            if ceilings.get(stream[-1], spare + 1) <= spare or play.is_safe(space, stream, spare):
                continue
            poll()
            prediction, answers = play.answers(space, stream)
            if len(answers) == 1:
                pending.append(((*stream, prediction), space, spare, here))
                continue
            if here.prediction is not None:
                prediction = here.prediction
                legal = prediction in answers and play.is_alone(stream, prediction)
                require(legal, "prediction", f"{prediction} is not one to make after {stream}")
            for y, part in answers.items():
                after = here.after.get(y, NO_ADVICE)
                pending.append(((*stream, y), part, spare - (y != prediction), after))

    for pair in items(raw_ceilings, "the ceilings"):
        raw_start, ceiling = items(pair, "a ceiling", 2)
        start = play.index(problem.cls.state(raw_start))
        simulate(start, whole(ceiling, "a ceiling"))
        ceilings[start] = ceiling
    for state in starts(problem):
        poll()
        simulate(play.index(state), bound)
