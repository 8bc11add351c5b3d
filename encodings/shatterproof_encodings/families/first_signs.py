"""The class of Appendix J.1: F_S for S = {0, ..., p - 1}."""

from shatterproof_encodings.keys import Key
from shatterproof_encodings.table import Table
from shatterproof_encodings.windows import sign_strings, signed_counters

KEYS = {"p": Key(required=True, least=1)}


def build(p: int) -> Table:
    return signed_counters(p, sign_strings(p))
