"""A class given by listing its functions."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    """`rows[f][x]` is the image of `states[x]` under the function called `names[f]`."""

    states: Sequence[str]
    names: Sequence[str]
    rows: Sequence[Sequence[str]]
