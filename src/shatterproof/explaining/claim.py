"""The class and the claim in words."""

from shatterproof.explaining.document import Blocks, listed
from shatterproof.words.classes import describe
from shatterproof.words.games import definition, lasting, loss_in_words
from shatterproof.words.titles import about
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.games import MEASURES
from shatterproof_model.games.tables import MoveTable
from shatterproof_model.problem import Problem, statement
from shatterproof_model.terms import Value

DIMENSIONS = {
    "evolution-dimension": "The value is the largest d such that, in d rounds of predicting the "
    "next state, an adversary can force at least gamma times d mistakes with a stream that one "
    "member produces.",
    "vc": "The value is the most points on which the members give every pattern of the two labels.",
    "natarajan": "The value is the most points that can each be given two labels, so that every "
    "mixture of those labels is that of some member.",
    "ds": "The value is the most points on which some members form a pseudo-cube: at each of the "
    "points, each of them has a neighbour that differs from it there and at none of the others.",
}


def class_blocks(cls: FunctionClass) -> Blocks:
    yield f"The certificate is about {describe(cls).title}. {about(cls)}"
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
    sentences = [definition(problem) if problem.is_game else DIMENSIONS[problem.measure]]
    if problem.is_game and isinstance(problem.rules.loss, MoveTable):
        sentences.append(loss_in_words(problem))
    if problem.gamma is not None:
        sentences.append(f"Here gamma = {problem.gamma}.")
    if measure.timed:
        sentences.append(lasting(problem))
    if problem.start is not None:
        sentences.append(f"The first state is {problem.cls.show(problem.start)}.")
    yield " ".join(" ".join(sentences).split())
    claim = statement(problem, lower, upper).partition(" for ")[0]
    yield (
        f"The claim is that {claim.replace('<=', '≤').replace('>=', '≥')}, where "
        f"{problem.symbol} is this value, the {measure.title}"
        + (" under these rules." if problem.question != problem.measure else ".")
    )
