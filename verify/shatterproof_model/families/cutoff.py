"""The class of Theorem 3.5 (iv): x -> [x >= a] for 0 < a < 1, on the multiples of 1 / window."""

from fractions import Fraction

from shatterproof_model.classes.table import TableClass
from shatterproof_model.classes.windows import tabulate
from shatterproof_model.keys import Key

KEYS = {"window": Key(required=True, least=2, most=512)}


def build(window: int) -> TableClass:
    """Function i stands for every a with i - 1 < a * window <= i."""
    names = [str(Fraction(x, window)) for x in range(window + 1)]
    place = {name: x for x, name in enumerate(names)}
    cuts = map(str, range(1, window + 1))
    return tabulate(names, cuts, lambda i, x: "1" if place[x] >= int(i) else "0")
