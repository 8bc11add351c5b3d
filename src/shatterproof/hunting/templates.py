"""Spell a template as a proof."""

from collections.abc import Collection, Iterable, Sequence

from shatterproof.bounds import Bounds

Entries = Iterable[Sequence[int]]


def report_template(bounds: Bounds, on: Collection[int], fixed: Entries, free: Entries) -> None:
    """`fixed` lists (row, column, weight), and `free` lists (round, row, column, weight)."""
    shown = list(map(list, free))
    start = [int(i in on) for i in range(bounds.problem.parameters["n"])]
    proof = {"kind": "template", "start": start, "fixed": sorted(map(list, fixed)), "free": shown}
    bounds.raise_lower(len(shown), proof)
