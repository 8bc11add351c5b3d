"""An edge's weight as people write it: a decimal number, or a word for its sign."""

import re
from decimal import Decimal

from shatterproof_model.errors import InputError, brief
from shatterproof_model.families.wiring import DECIMAL

NUMBER = re.compile(r"[+-]?([0-9]+[.,]?|[0-9]*[.,][0-9]+)(e[+-]?[0-9]{1,3})?")
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")
SIGNS = {
    "1": re.compile(r"\+|-?->|(activat|stimulat|promot)(es?|ion|or)|induces?|positive"),
    "-1": re.compile(r"-|-?-\||(inhibit|repress|suppress)(e?s|ion|or)?|negative"),
}
# Cytoscape's usual relations, which give no sign.
UNSIGNED = re.compile(r"pp|pd|pr|rc|cr|gl|pm|mp|regulates|interacts([ _-]with)?")


def is_number(cell: str) -> bool:
    return len(cell) < 100 and bool(NUMBER.fullmatch(_plain(cell)))


def is_weight(cell: str) -> bool:
    return is_number(cell) or _sign(cell) is not None


def is_unsigned(cell: str) -> bool:
    return bool(UNSIGNED.fullmatch(_plain(cell)))


def read_weight(cell: str) -> str:
    """The exact weight, in the one spelling that a certificate uses."""
    if sign := _sign(cell):
        return sign
    text = _plain(cell)
    if not is_number(text):
        raise InputError(f"{brief(cell)} is not a decimal weight, nor activates or inhibits")
    if MAYBE_THOUSANDS.fullmatch(text):
        readings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise InputError(f"the weight {brief(cell)} may be {readings}; write one of those")
    exact = format(Decimal(text.replace(",", ".")), "f")
    exact = exact.rstrip("0").rstrip(".") if "." in exact else exact
    if not DECIMAL.fullmatch(exact):
        raise InputError(f"the weight {brief(cell)} has over 30 digits on one side of the point")
    return "0" if exact == "-0" else exact


def _sign(cell: str) -> str | None:
    return next((sign for sign, words in SIGNS.items() if words.fullmatch(_plain(cell))), None)


def _plain(cell: str) -> str:
    return re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", cell).lower()
