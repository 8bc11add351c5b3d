"""How a certificate spells exact numbers, and the labels of a game."""

import re
from fractions import Fraction

from shatterproof_model.errors import InputError, brief
from shatterproof_model.terms import Json, Label, Value

FRACTION = re.compile(r"-?[0-9]{1,2000}(/[1-9][0-9]{0,1999})?")
MAX_NESTING = 4


def read_value(raw: Json) -> Value:
    if type(raw) is int:
        return raw
    if type(raw) is str and FRACTION.fullmatch(raw):
        return Fraction(raw)
    raise InputError(f'{brief(raw)} is not an integer or a fraction such as "37/24"')


def read_label(raw: Json, nesting: int = MAX_NESTING) -> Label:
    if type(raw) in (list, tuple) and nesting:
        return tuple([read_label(part, nesting - 1) for part in raw])
    if raw is not None and type(raw) not in (int, str):
        raise InputError(f"{brief(raw)} is not a label")
    return raw
