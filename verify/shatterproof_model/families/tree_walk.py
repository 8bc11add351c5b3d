"""The class of Theorem 3.5 (ii): each function walks down one path of a binary tree.

Node x has the children 2x and 2x + 1. Every state off the path, and every leaf, goes to the star.
"""

from shatterproof_model.classes.table import TableClass
from shatterproof_model.classes.windows import sign_strings, tabulate
from shatterproof_model.keys import Key

KEYS = {"window": Key(required=True, least=1, most=9)}

STAR = "*"


def build(window: int) -> TableClass:
    def f(sigma: str, x: int | str) -> int | str:
        node = 1
        for sign in sigma:
            parent, node = node, 2 * node + (sign == "+")
            if parent == x:
                return node
        return STAR

    states: list[int | str] = [*range(1, 2 << window), STAR]
    return tabulate(states, sign_strings(window), f)
