"""Threshold networks have Littlestone dimension n^2 - O(n log n).

shatterproof hunt threshold:n=32 --measure L --adversary examples/adversaries/littlestone.py:rows
"""

from itertools import combinations, count
from math import comb

from shatterproof import Adversary


def rows(n):
    """Row i reads its own half of the first k nodes. A point that avoids it turns on every other
    row, and so shows one entry of row i alone."""
    k = next(k for k in count(2) if comb(k, k // 2) >= n)
    keys = [[int(j in half) for j in range(k)] for half in combinations(range(k), k // 2)][:n]
    free = n - k
    points = [
        (*(1 - bit for bit in key), *(int(j == column) for j in range(free)))
        for key in keys
        for column in range(free)
    ]

    def witness(path):
        return [[*key, *path[i * free : (i + 1) * free]] for i, key in enumerate(keys)]

    return Adversary(forks=n * free, witness=witness, points=lambda path: points)
