"""The class of Theorem 5.2: a counter with free signs, which shows all of them every third step.

The state (theta, z) is written "z" when theta is all plus, and "z:theta" otherwise. No function
reads theta, so the table keeps only the plain states and those that some function can reach.
"""

from shatterproof_model.classes.table import TableClass
from shatterproof_model.classes.windows import sign_strings, signed, tabulate
from shatterproof_model.keys import Key

KEYS = {"window": Key(required=True, least=1, most=9)}


def build(window: int) -> TableClass:
    def f(sigma: str, state: str) -> str:
        count = abs(int(state.partition(":")[0]))
        if count == window:
            return str(window)
        z = signed(sigma[count], count + 1)
        return f"{z}:{sigma}" if z % 3 == 0 and "-" in sigma else str(z)

    plain = [str(z) for z in range(-window, window + 1)]
    reached = (f(sigma, str(z)) for z in range(window) for sigma in sign_strings(window))
    return tabulate(list(dict.fromkeys([*plain, *reached])), sign_strings(window), f)
