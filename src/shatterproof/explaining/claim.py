"""The class and the claim in words. A measure or an option that is not here gives its own."""

import sys

from shatterproof.explaining.document import Blocks, listed
from shatterproof.play.titles import about
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.games import MEASURES, OPTIONS
from shatterproof_model.problem import Problem, option_text, statement
from shatterproof_model.terms import Value
from shatterproof_model.words import count

TRAJECTORY = (
    "An adversary shows a first state x₀. In each round the learner predicts the next state, and "
    "the adversary then shows it. "
)
REALIZABLE = "One member of the class must produce the whole stream. "
POINTS = (
    "In each round an adversary shows any point, the learner predicts its label, and the adversary "
    "then shows the label. One member of the class must fit all the labels. "
)
MISTAKES = "The value is the number of mistakes that the best deterministic learner makes at worst."
COINS = "The value is the expected number of mistakes of the best randomized learner, at worst."
REGRET = (
    "The stream need not fit any member. The value is the best randomized learner's expected "
    "mistakes less those of the best member in hindsight, at worst. "
)
DEFINITIONS = {
    "evolution": TRAJECTORY + REALIZABLE + MISTAKES,
    "randomized": TRAJECTORY + REALIZABLE + COINS,
    "littlestone": POINTS + MISTAKES,
    "randomized-littlestone": POINTS + COINS,
    "markov-regret": f"{TRAJECTORY}{REGRET}A member predicts from the last state shown.",
    "flow-regret": f"{TRAJECTORY}{REGRET}A member predicts by iterating from x₀.",
    "self-directed": "The learner picks the order of the points, and predicts the label of each "
    f"before an adversary shows it. One member of the class must fit all the labels. {MISTAKES}",
    "evolution-dimension": "The value is the largest d such that, in d rounds of predicting the "
    "next state, an adversary can force at least gamma times d mistakes with a stream that one "
    "member produces.",
    "vc": "The value is the most points on which the members give every pattern of the two labels.",
    "natarajan": "The value is the most points that can each be given two labels, so that every "
    "mixture of those labels is that of some member.",
    "ds": "The value is the most points on which some members form a pseudo-cube: at each of the "
    "points, each of them has a neighbour that differs from it there and at none of the others.",
}
CHANGES = {
    "gamma": "Here gamma = {}.",
    "loss": "Here the learner may predict any vector, and pays 1 for each wrong coordinate.",
    "observe": "Here the learner sees and predicts only the coordinates {}, from x₀ on.",
    "resets": "Here the adversary may also show any state before a round, and go on from there. "
    "The number of such resets is at most {}.",
    "errors": "Here that member need not fit every round: it may be wrong in up to {} of them.",
}


def class_blocks(cls: FunctionClass) -> Blocks:
    yield f"The certificate is about {cls.describe().title}. {about(cls)}"
    if cls.nodes:
        yield f"In order, the nodes are {', '.join(listed(cls.nodes, cls.n))}."
    if edges := cls.description.get("edges"):
        yield "The edges are:"
        yield listed((f"{a} → {b}, of weight {weight}" for a, b, weight in edges), len(edges))
    elif cls.table and cls.is_data:
        table = cls.table
        yield f"Each member's images of {', '.join(listed(table.states, len(table.states)))} are:"
        rows = zip(table.names, table.rows, strict=True)
        yield listed((f"{name}: {', '.join(row)}" for name, row in rows), len(table.rows))
    if cls.is_data:
        yield "It holds the class as data, whose SHA-256 digest is:"
        yield [cls.digest]


def claim_blocks(problem: Problem, lower: Value | None, upper: Value | None) -> Blocks:
    measure = MEASURES[problem.measure]
    own = sys.modules[measure.game.__module__].__doc__ if measure.game else None
    sentences = [DEFINITIONS.get(problem.measure) or own or f"The value is the {measure.title}."]
    for name, value in problem.options:
        change = CHANGES.get(name, "").format(option_text(value))
        setting = f" ({name}: {option_text(value)})" if OPTIONS[name].metavar else ""
        sentences.append(change or f"One rule differs{setting}. {OPTIONS[name].help}")
    if problem.horizon is not None:
        sentences.append(f"The game lasts {count(problem.horizon, 'round')}.")
    elif measure.timed:
        sentences.append("The number of rounds has no limit.")
    if problem.start is not None:
        sentences.append(f"The first state is {problem.cls.show(problem.start)}.")
    yield " ".join(" ".join(sentences).split())
    claim = statement(problem, lower, upper).partition(" for ")[0]
    yield (
        f"The claim is that {claim.replace('<=', '≤').replace('>=', '≥')}, where "
        f"{problem.symbol} is this value, the {measure.title}"
        + (" under these rules." if problem.question != problem.measure else ".")
    )
