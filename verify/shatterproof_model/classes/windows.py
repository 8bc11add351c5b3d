"""The paper's constructions as tables, cut to a finite window of their states.

They are from Raman, Subedi and Tewari, "The Complexity of Sequential Prediction in Dynamical
Systems". docs/reference/families.md says what each window preserves.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from shatterproof_model.classes.shapes import FunctionTable
from shatterproof_model.classes.table import TableClass
from shatterproof_model.errors import TooLarge

MAX_CELLS = 1 << 20

X = TypeVar("X")


def sign_strings(length: int) -> Iterator[str]:
    return map("".join, itertools.product("+-", repeat=length))


def signed(sign: str, number: int) -> int:
    return number if sign == "+" else -number


def tabulate(states: Sequence[X], sigmas: Iterable[str], f: Callable[[str, X], X]) -> TableClass:
    """The functions x -> f(sigma, x). Each is named "f" and then its sigma."""
    most = MAX_CELLS // len(states)
    listed = list(itertools.islice(sigmas, most + 1))
    if len(listed) > most:
        raise TooLarge(f"the window makes a table of more than {MAX_CELLS} cells")
    name = {x: str(x) for x in states}
    rows = [[name[f(sigma, x)] for x in states] for sigma in listed]
    return TableClass(FunctionTable(list(name.values()), [f"f{sigma}" for sigma in listed], rows))


def signed_counters(window: int, sigmas: Iterable[str]) -> TableClass:
    """x -> sigma[|x|] (|x| + 1) on -window..window. The count stops at the window's edge."""

    def f(sigma: str, x: int) -> int:
        return window if abs(x) == window else signed(sigma[abs(x)], abs(x) + 1)

    return tabulate(range(-window, window + 1), sigmas, f)
