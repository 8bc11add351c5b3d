"""A rule as .aeon and .bnet files write it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from shatterproof.inputs.network import model
from shatterproof.inputs.network.model import Formula
from shatterproof_model.errors import InputError, brief

NAME = r"[\w{}]+"
TOKEN = re.compile(rf"(?P<call>{NAME})\s*\(|(?P<name>{NAME})|<=>|=>|\S")
CONSTANTS = {"true": model.TRUE, "1": model.TRUE, "false": model.FALSE, "0": model.FALSE}
# From the loosest to the tightest, as in AEON.
OPERATORS = {
    "<=>": model.IFF,
    "=>": model.IMPLIES,
    "|": model.OR,
    "&": model.AND,
    "^": model.XOR,
    "!": model.NOT,
}
TIGHTNESS = {mark: rank for rank, mark in enumerate(OPERATORS)}

# Ends a formula with a call, given the function's name and the number of its arguments.
Call = Callable[[Formula, str, int], None]


@dataclass
class _Bracket:
    function: str | None
    commas: int = 0


def parse(text: str, call: Call) -> Formula:
    """Operators and brackets wait on a stack until their inputs are written."""
    formula: Formula = []
    waiting: list[str | _Bracket] = []

    def release(tightness: int) -> None:
        while waiting and isinstance(top := waiting[-1], str) and TIGHTNESS[top] >= tightness:
            formula.append(OPERATORS[top])
            waiting.pop()

    complete = False  # whether a value has just ended
    for token in TOKEN.finditer(text):
        mark, top = token[0], waiting[-1] if waiting else None
        if not complete and token["name"]:
            formula.append(CONSTANTS.get(mark.lower(), mark))
            complete = True
        elif not complete and (token["call"] or mark in ("(", "!")):
            waiting.append(mark if mark == "!" else _Bracket(token["call"]))
        elif complete and mark in OPERATORS and mark != "!":
            release(TIGHTNESS[mark] + (mark == "=>"))  # only => groups from the right
            waiting.append(mark)
            complete = False
        elif mark == ")" and not complete and isinstance(top, _Bracket) and not top.commas:
            if not top.function:
                raise InputError("a pair of brackets is empty")
            call(formula, top.function, 0)
            waiting.pop()
            complete = True
        elif complete and mark in (",", ")"):
            release(0)
            bracket = waiting.pop() if waiting else None
            if not isinstance(bracket, _Bracket) or (mark == "," and not bracket.function):
                raise InputError(f"{brief(mark)} is out of place in {brief(text)}")
            if mark == ",":
                waiting.append(_Bracket(bracket.function, bracket.commas + 1))
                complete = False
            elif bracket.function:
                call(formula, bracket.function, bracket.commas + 1)
        else:
            wanted = "an operator such as & or |" if complete else "a name"
            raise InputError(f"{wanted} is missing before {brief(text[token.start() :])}")
    if not complete:
        raise InputError(f"the rule {brief(text)} is cut short")
    release(0)
    if waiting:
        raise InputError(f"a bracket is not closed in {brief(text)}")
    return formula
