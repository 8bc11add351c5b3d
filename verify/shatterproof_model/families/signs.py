"""F_S of Theorem 3.3: x -> +-(|x| + 1), where the sign is free if |x| is in S, and + otherwise."""

import itertools
import re

from shatterproof_model.classes.table import TableClass
from shatterproof_model.classes.windows import signed_counters
from shatterproof_model.errors import InputError, brief
from shatterproof_model.keys import Key

KEYS = {"set": Key(str, required=True), "window": Key(required=True, least=1)}


def build(set: str, window: int) -> TableClass:
    if set == "powers":
        free = {2**t for t in range(window.bit_length())}
    elif set == "squares":
        free = {t * t for t in range(window)}
    elif re.fullmatch(r"[0-9]{1,9}(\+[0-9]{1,9})*", set):
        free = {int(member) for member in set.split("+")}
    else:
        raise InputError(f"set must be powers, squares or numbers such as 0+3+4, not {brief(set)}")
    choices = ("+-" if x in free else "+" for x in range(window))
    return signed_counters(window, map("".join, itertools.product(*choices)))
