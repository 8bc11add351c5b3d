"""The forks of a binary tree. A fork is named by its path: "" is the root, "01" a grandchild.

A *line* is a leaf's stream. It is named by the leaf's path less its trailing zeros, so a fork u
parts the line `line_of(u)`, which was there before, from the new line u + "1".
"""

import itertools
from collections.abc import Iterator


def line_of(fork: str) -> str:
    return fork.rstrip("0")


def level(depth: int) -> Iterator[str]:
    return map("".join, itertools.product("01", repeat=depth))


def whole_tree(mistakes: int) -> Iterator[str]:
    for depth in range(mistakes):
        yield from level(depth)


def turning(mistakes: int, turns: int) -> Iterator[str]:
    """The forks whose path has exactly this many ones."""
    for depth in range(turns, mistakes):
        for ones in itertools.combinations(range(depth), turns):
            yield "".join("01"[place in ones] for place in range(depth))


def leftmost_first(mistakes: int, group: int) -> Iterator[str]:
    """The leftmost path; the last three levels below it; then one turn, two turns, and so on."""
    if group != 1:
        return turning(mistakes, max(0, group - 1))
    stem = max(0, mistakes - 3)
    return ("0" * stem + fork for fork in whole_tree(mistakes - stem))
