"""The class of Appendix J.1: F_S for S = {0, ..., p - 1}."""

from shatterproof_model.classes.table import TableClass
from shatterproof_model.classes.windows import sign_strings, signed_counters
from shatterproof_model.keys import Key

KEYS = {"p": Key(required=True, least=1)}


def build(p: int) -> TableClass:
    return signed_counters(p, sign_strings(p))
