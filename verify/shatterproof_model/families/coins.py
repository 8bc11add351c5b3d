"""The class of Appendix I: state i <= d goes to +-(d + i) by a free sign, and both return to i."""

from shatterproof_model.classes.table import TableClass
from shatterproof_model.classes.windows import sign_strings, signed, tabulate
from shatterproof_model.keys import Key

KEYS = {"d": Key(required=True, least=1)}


def build(d: int) -> TableClass:
    def f(sigma: str, x: int) -> int:
        return signed(sigma[x - 1], d + x) if 1 <= x <= d else abs(x) - d

    return tabulate([*range(1, 2 * d + 1), *range(-d - 1, -2 * d - 1, -1)], sign_strings(d), f)
