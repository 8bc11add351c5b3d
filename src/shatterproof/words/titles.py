"""Claims and vectors in words, for pictures and explanations."""

from collections.abc import Iterable
from typing import cast

from shatterproof.numerals import counted
from shatterproof.words.classes import describe
from shatterproof.words.games import changes
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.shapes import Linear
from shatterproof_model.games import MEASURES
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Value
from shatterproof_verify.labels import summary

MINUS = "\N{MINUS SIGN}"
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def title(problem: Problem, lower: Value | None, upper: Value | None = None) -> str:
    """Such as "Evolution complexity ≥ 3 for threshold networks on 3 nodes, in 4 rounds"."""
    measure, cls = MEASURES[problem.measure].title, problem.cls
    if lower is None or upper is None:
        value = f"≤ {upper}" if lower is None else f"≥ {lower}"
    else:
        value = f"= {lower}" if lower == upper else f"between {lower} and {upper}"
    parts = [f"{measure[0].upper()}{measure[1:]} {value} for {describe(cls).title}"]
    parts += [] if problem.horizon is None else [f"in {counted(problem.horizon, 'round')}"]
    if problem.start is not None:
        start = cls.show(problem.start)
        parts.append(f"from {start if len(start) <= 40 else 'a given start'}")
    parts += [] if problem.gamma is None else [f"at scale {problem.gamma}"]
    parts += [words for words, _ in changes(problem) if words] if problem.is_game else []
    return ", ".join(parts)


def about(cls: FunctionClass) -> str:
    """What the class is, and then what its author says that it is."""
    labels, sentences = cls.captions, [describe(cls).meaning]
    if label := summary(labels):
        sentences.append(f"Its author labels it “{label.rstrip('.')}”.")
    if label or labels.values or labels.functions or labels.rules or labels.bits:
        sentences.append("The checker does not vouch for the author's labels and names.")
    return " ".join(sentences)


def chain_vector(cls: FunctionClass, chain: Json, t: int) -> str:
    """Vector t of a chain's basis, times its scale."""
    maps = cast(Linear, cls.linear)
    return vector_sum((i, maps.ring.times(a, chain["scale"])) for i, a in chain["basis"][t])


def indexed(letter: str, index: int) -> str:
    return letter + str(index).translate(SUBSCRIPTS)


def vector_sum(entries: Iterable[tuple[int, int]]) -> str:
    """A sparse vector in terms of the unit vectors, which are numbered from 0."""
    terms = [
        f"{'+' if entry > 0 else MINUS} {_factor(abs(entry))}{indexed('e', i)}"
        for i, entry in sorted(entries)
        if entry
    ]
    text = " ".join(terms).removeprefix("+ ")
    return MINUS + text[2:] if text.startswith(MINUS) else text or "0"


def _factor(number: int) -> str:
    return "" if number == 1 else f"({number.bit_length()} bits)" if number >> 200 else str(number)
