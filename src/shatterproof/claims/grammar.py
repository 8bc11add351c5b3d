"""The closed grammar of claims. A claim's text is only ever read here, and never run.

claim   = chain {"and" chain}
chain   = sum relation sum {relation sum}
sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = ("+" | "-") signed | atom [("^" | "**") signed]
atom    = number | (name | "E" "(" sum ")") [brackets]
        | function "(" sum {"," sum} ")" | "(" sum ")"
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from sympy import oo

from shatterproof.claims import intervals
from shatterproof.claims.intervals import Interval, Undefined, Unsure
from shatterproof_model.errors import InputError, TooLarge, brief

MAX_LENGTH = 1000
MAX_DEPTH = 50

Operation = Callable[..., Interval]

FUNCTIONS: dict[str, tuple[Operation, int | None]] = {  # with the number of arguments, if fixed
    "min": (intervals.minimum, None),
    "max": (intervals.maximum, None),
    "floor": (intervals.floor, 1),
    "ceil": (intervals.ceil, 1),
    "abs": (intervals.absolute, 1),
    "sqrt": (intervals.sqrt, 1),
    "exp": (intervals.exp, 1),
    "log": (intervals.log, 1),
    "log2": (intervals.log2, 1),
    "binom": (intervals.binomial, 2),
}
SUMS: dict[str, Operation] = {"+": intervals.add, "-": intervals.subtract}
PRODUCTS: dict[str, Operation] = {"*": intervals.multiply, "/": intervals.divide}
RELATIONS = ("<=", "<", ">=", ">", "==", "!=")
SPELLINGS = {
    "**": "^",
    "=": "==",
    "\N{LESS-THAN OR EQUAL TO}": "<=",
    "\N{GREATER-THAN OR EQUAL TO}": ">=",
    "\N{NOT EQUAL TO}": "!=",
    "\N{MINUS SIGN}": "-",
    "\N{MULTIPLICATION SIGN}": "*",
    "\N{MIDDLE DOT}": "*",
}
NUMBER, NAME = r"[0-9]+\.?[0-9]*|\.[0-9]+", r"[A-Za-z_][A-Za-z0-9_]*"
BRACKETS = r"\[[^\[\]]+\]"
TOKEN = re.compile(rf"{NUMBER}|{NAME}|{BRACKETS}|[<>=!]=|\*\*|\S")


@dataclass(frozen=True)
class Expression:
    """An operation on arguments, or else a constant, or else the name that `text` holds."""

    text: str
    names: tuple[str, ...] = ()
    operation: Operation | None = None
    arguments: tuple["Expression", ...] = ()
    constant: Interval | None = None
    depth: int = 0

    def value(self, known: Mapping[str, Interval]) -> Interval:
        if self.operation is None:
            return self.constant or known[self.names[0]]
        values = [argument.value(known) for argument in self.arguments]
        shrinks = self.operation in (intervals.log, intervals.log2)
        return self.operation(*(values if shrinks else map(intervals.shortened, values)))


Comparison = tuple[Expression, str, Expression]


def parse(text: str) -> list[Comparison]:
    """The comparisons that a claim asserts together."""
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"a claim may have at most {MAX_LENGTH} characters")
    return _Parser(text).claim()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.matches = text, list(TOKEN.finditer(text))
        self.tokens = [*(SPELLINGS.get(match[0], match[0]) for match in self.matches), ""]
        self.at = self.nesting = 0

    def take(self, *choices: str) -> str | None:
        if (token := self.tokens[self.at]) not in choices:
            return None
        self.at += 1
        return token

    def expected(self, what: str) -> InputError:
        if not (token := self.tokens[self.at]):
            return InputError(f"the claim ends where it needs {what}")
        if self.at and re.fullmatch(
            rf"({NUMBER}|{NAME}|\)) ({NUMBER}|{NAME}|\()",
            " ".join(self.tokens[self.at - 1 : self.at + 1]),
        ):
            what += " (write a product with *, as in 3*n)"
        place = self.matches[self.at].start() + 1
        return InputError(
            f"the claim has {brief(token)} at character {place}, where it needs {what}"
        )

    def claim(self) -> list[Comparison]:
        comparisons = self.chain()
        while self.take("and"):
            comparisons += self.chain()
        if self.tokens[self.at]:
            raise self.expected("an operator")
        return comparisons

    def chain(self) -> list[Comparison]:
        left, comparisons = self.sum(), []
        while relation := self.take(*RELATIONS):
            comparisons.append((left, relation, left := self.sum()))
        if not comparisons:
            raise self.expected("a comparison such as <=")
        return comparisons

    def sum(self) -> Expression:
        return self.series(SUMS, lambda: self.series(PRODUCTS, self.signed))

    def series(
        self, operations: dict[str, Operation], part: Callable[[], Expression]
    ) -> Expression:
        first, left = self.at, part()
        while operator := self.take(*operations):
            left = self.node(first, operations[operator], left, part())
        return left

    def signed(self) -> Expression:
        first, self.nesting = self.at, self.nesting + 1
        _limit_depth(self.nesting)
        if sign := self.take("+", "-"):
            result = self.signed()
            result = result if sign == "+" else self.node(first, intervals.negate, result)
        else:
            result = self.atom()
            if self.take("^"):
                result = self.node(first, intervals.power, result, self.signed())
        self.nesting -= 1
        return result

    def atom(self) -> Expression:
        first, token = self.at, self.tokens[self.at]
        if token == "(":
            return self.arguments("a pair of brackets", 1)[0]
        if token == "and" or not re.fullmatch(f"{NUMBER}|{NAME}", token):
            raise self.expected("a number or a name")
        self.at += 1
        if re.fullmatch(NUMBER, token):
            return Expression(token, constant=intervals.between(Fraction(token), Fraction(token)))
        called = self.tokens[self.at] == "("  # or else it may be a key of the user's
        if called and token in FUNCTIONS:
            operation, count = FUNCTIONS[token]
            return self.node(first, operation, *self.arguments(token, count))
        if called and token == "E":
            gamma = self.arguments("E", 1)[0].constant
            if (
                gamma is None
                or not gamma.is_point
                or not 0 < gamma.lower.p * gamma.lower.q < 10**30
            ):
                raise InputError("the scale of E must be a positive fraction, as in E(1/2)")
            token = f"E({gamma.lower})"
        elif called:
            raise InputError(
                f"{brief(token)} is not a function; write a product with *, "
                f"or use {', '.join(FUNCTIONS)}"
            )
        if re.fullmatch(BRACKETS, self.tokens[self.at]):
            token += re.sub(r"\s*(\W)\s*", r"\1", self.tokens[self.at])
            self.at += 1
        return Expression(token, (token,))

    def arguments(self, owner: str, count: int | None) -> list[Expression]:
        if not self.take("("):
            raise self.expected(f"'(' after {owner}")
        found = [self.sum()]
        while self.take(","):
            found.append(self.sum())
        if not self.take(")"):
            raise self.expected("')'")
        if count not in (None, len(found)):
            raise InputError(
                f"{owner} takes {count} argument{'s' * (count != 1)}, not {len(found)}"
            )
        return found

    def node(self, first: int, operation: Operation, *arguments: Expression) -> Expression:
        """Constants are worked out here, so that an absurd one is refused before any solving."""
        text = self.text[self.matches[first].start() : self.matches[self.at - 1].end()]
        if names := tuple(dict.fromkeys(name for part in arguments for name in part.names)):
            depth = _limit_depth(1 + max(part.depth for part in arguments))
            return Expression(text, names, operation, arguments, depth=depth)
        try:
            value = operation(*(argument.constant for argument in arguments))
        except (Undefined, Unsure) as error:
            raise InputError(
                f"{brief(text)} has no value: {str(error) or 'it is too close to a pole'}"
            ) from None
        if oo in (value.upper, -value.lower):
            raise TooLarge(f"{brief(text)} is past the limit of 2^{intervals.MAX_BITS}")
        return Expression(text, constant=value)


def _limit_depth(depth: int) -> int:
    if depth > MAX_DEPTH:
        raise TooLarge(f"a claim may be nested at most {MAX_DEPTH} deep")
    return depth
