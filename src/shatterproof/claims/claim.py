"""A claim, and what bounds on its quantities say about it."""

import itertools
import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction

from shatterproof.claims import grammar, intervals
from shatterproof.claims.grammar import Expression
from shatterproof.claims.intervals import Interval, Undefined, Unsure
from shatterproof_model.games import MEASURES

MAX_TRIED = 64  # combinations of whole values to try one by one
COUNTS = ("K", "size")
SYMBOLS = {measure.symbol: name for name, measure in MEASURES.items()}

Known = Mapping[str, Interval]


def plain(name: str) -> str:
    """A name without its brackets."""
    return name.partition("[")[0]


def measure_of(name: str) -> tuple[str, Fraction | None] | None:
    """The measure and the scale that a name such as `C[T=3]` or `E(1/2)` stands for, if any."""
    symbol, _, gamma = plain(name).removesuffix(")").partition("(")
    return (SYMBOLS[symbol], Fraction(gamma) if gamma else None) if symbol in SYMBOLS else None


def learner_of(name: str) -> str | None:
    """The learner whose worst case a name such as `C[learner=halving]` stands for, if any."""
    found = re.search(r"[\[,]learner=([^,\]]*)", name)
    return found[1].lower() if found and measure_of(name) else None


def is_quantity(name: str) -> bool:
    """Whether the name must be computed, unlike a key or T."""
    return plain(name) in COUNTS or measure_of(name) is not None


@dataclass(frozen=True)
class Link:
    """One comparison of a claim."""

    left: Expression
    relation: str
    right: Expression

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(self.left.names + self.right.names))

    def __str__(self) -> str:
        return f"{self.left.text} {self.relation} {self.right.text}"

    def truth(self, known: Known, whole: Collection[str] = ()) -> bool | None:
        """None unless every value within the bounds gives one answer. May raise Undefined.

        The names in `whole` are known to be integers.
        """
        if (answer := self._at_once(known)) is not None:
            return answer
        # Intervals forget that a name has the same value each time that it occurs.
        wide = [name for name in self.names if not known[name].is_point and name in whole]
        counts = [known[name].upper - known[name].lower + 1 for name in wide]
        if not wide or math.prod(counts) > MAX_TRIED:
            return None
        answers = set()
        values = (range(known[name].lower, known[name].upper + 1) for name in wide)
        for choice in itertools.product(*values):
            points = {name: intervals.between(x, x) for name, x in zip(wide, choice, strict=True)}
            try:
                answers.add(self._at_once({**known, **points}))
            except Undefined:
                return None
            if None in answers or len(answers) > 1:
                return None
        return answers.pop()

    def _at_once(self, known: Known) -> bool | None:
        try:
            a, b = self.left.value(known), self.right.value(known)
        except Unsure:
            return None
        if a.form is not None and b.form is not None and not (a.is_point and b.is_point):
            a, b = intervals.subtract(a, b), intervals.between(0, 0)
        possible = {
            "<": a.lower < b.upper,
            "=": a.lower <= b.upper and b.lower <= a.upper,
            ">": a.upper > b.lower,
        }
        allowed = "<>" if self.relation == "!=" else self.relation
        answers = {order in allowed for order, can in possible.items() if can}
        return answers.pop() if len(answers) == 1 else None


@dataclass(frozen=True)
class Claim:
    text: str
    links: tuple[Link, ...]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for link in self.links for name in link.names))

    @property
    def sides(self) -> list[Expression]:
        every = (side for link in self.links for side in (link.left, link.right))
        return list({side.text: side for side in every}.values())

    def __str__(self) -> str:
        return self.text


def parse_claim(text: "str | Claim") -> Claim:
    """Read a claim such as `n <= C <= n^2`, or raise InputError."""
    if isinstance(text, Claim):
        return text
    text = " ".join(text.split())
    return Claim(text, tuple(Link(*comparison) for comparison in grammar.parse(text)))
