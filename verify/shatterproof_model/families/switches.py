"""The class of Appendix J.2: x -> +-(|x| + 1), where the sign switches at most p times."""

import itertools

from shatterproof_model.classes.table import TableClass
from shatterproof_model.classes.windows import signed_counters
from shatterproof_model.keys import Key

KEYS = {"p": Key(required=True, least=1), "window": Key(required=True, least=1)}


def build(p: int, window: int) -> TableClass:
    sigmas = (
        "".join(sign * (b - a) for sign, a, b in zip(itertools.cycle(first), (0, *s), (*s, window)))
        for count in range(min(p + 1, window))
        for s in itertools.combinations(range(1, window), count)
        for first in ("+-", "-+")
    )
    return signed_counters(window, sigmas)
