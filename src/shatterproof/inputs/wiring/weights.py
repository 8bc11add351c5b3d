"""An edge's weight as people write it: a decimal number, or a word for its sign."""

import re
from decimal import Decimal

from shatterproof.inputs.text import flaw
from shatterproof_model.errors import InputError, brief
from shatterproof_model.families.wiring import DECIMAL

NUMBER = re.compile(r"(?i)[+\u2212\u2013-]?([0-9]+[.,]?|[0-9]*[.,][0-9]+)(e[+-]?[0-9]{1,3})?")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
PLUS = re.compile(r"(?i)\+|-?->|(activat|stimulat|promot)(es?|ion|or)|induces?|positive")
MINUS = re.compile(r"(?i)[\u2212\u2013-]|-?-\||(inhibit|repress|suppress)(e?s|ion|or)?|negative")
# Cytoscape's usual relations, which give no sign.
UNSIGNED = re.compile(r"(?i)pp|pd|pr|rc|cr|gl|pm|mp|regulates|interacts([ _-]with)?")


def is_number(cell: str) -> bool:
    return len(cell) < 100 and bool(NUMBER.fullmatch(cell))


def is_weight(cell: str) -> bool:
    return is_number(cell) or bool(PLUS.fullmatch(cell) or MINUS.fullmatch(cell))


def is_relation(cell: str) -> bool:
    return is_weight(cell) or bool(UNSIGNED.fullmatch(cell))


def sign_of(cell: str) -> int:
    """1 or -1, and 0 for a weight of 0 or for what is no weight."""
    if not is_number(cell):
        return bool(PLUS.fullmatch(cell)) - bool(MINUS.fullmatch(cell))
    if not re.match(r"[^eE]*[1-9]", cell):
        return 0
    return -1 if MINUS.fullmatch(cell[0]) else 1


def read_weight(cell: str) -> str:
    """The exact weight, in the one spelling that a certificate uses."""
    if not is_weight(cell):
        cause = flaw(cell) or f"{brief(cell)}, not a decimal number, nor activates or inhibits"
        raise InputError(f"the weight is {cause}")
    if not is_number(cell):
        return "1" if PLUS.fullmatch(cell) else "-1"
    text = re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", cell)
    if MAYBE_THOUSANDS.fullmatch(text):
        readings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise InputError(f"the weight {brief(cell)} may be {readings}; write one of those")
    exact = format(Decimal(text.replace(",", ".")), "f")
    exact = exact.rstrip("0").rstrip(".") if "." in exact else exact
    if not DECIMAL.fullmatch(exact):
        raise InputError(f"the weight {brief(cell)} has over 30 digits on one side of the point")
    return "0" if exact == "-0" else exact
