"""The class of Appendix J.2: x -> +-(|x| + 1), where the sign switches at most p times."""

import itertools

from shatterproof_encodings.keys import Key
from shatterproof_encodings.table import Table
from shatterproof_encodings.windows import signed_counters

KEYS = {"p": Key(required=True, least=1), "window": Key(required=True, least=1)}


def build(p: int, window: int) -> Table:
    sigmas = (
        "".join(sign * (b - a) for sign, a, b in zip(itertools.cycle(first), (0, *s), (*s, window)))
        for count in range(min(p + 1, window))
        for s in itertools.combinations(range(1, window), count)
        for first in ("+-", "-+")
    )
    return signed_counters(window, sigmas)
