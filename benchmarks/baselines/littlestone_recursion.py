"""Baseline: the Littlestone dimension of a table by memoised recursion over bit masks.

It has the two usual cut-offs: stop at log2 of the number of functions, and skip a point whose
second-largest part is too small to improve on the best so far.

Usage: python littlestone_recursion.py TABLE.csv
"""

import csv
import functools
import sys


def littlestone_dimension(rows: list[list[str]]) -> int:
    columns: list[dict[str, int]] = [{} for _ in rows[0]]
    for index, row in enumerate(rows):
        for masks, label in zip(columns, row, strict=True):
            masks[label] = masks.get(label, 0) | 1 << index

    @functools.cache
    def dimension(alive: int) -> int:
        best, most = 0, alive.bit_count().bit_length() - 1
        for masks in columns:
            if best == most:
                break
            parts = [part for fs in masks.values() if (part := alive & fs).bit_count() >> best]
            if len(parts) > 1:
                best = max(best, 1 + sorted(map(dimension, parts))[-2])
        return best

    return dimension((1 << len(rows)) - 1)


if __name__ == "__main__":
    with open(sys.argv[1], newline="") as file:
        _, *functions = csv.reader(file)
    print(littlestone_dimension([row[1:] for row in functions]))
