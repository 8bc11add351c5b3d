"""Test C <= L on every class of up to SIZE functions on STATES states, once up to renaming.

Usage: plain_census.py STATES SIZE
"""

import sys
from functools import cache
from itertools import combinations, permutations, product

n, most = map(int, sys.argv[1:])
maps = list(product(range(n), repeat=n))
number = {f: i for i, f in enumerate(maps)}
renamings = [
    [number[tuple(p.index(f[x]) for x in p)] for f in maps] for p in permutations(range(n))
]


def parts(alive, x):
    found = {}
    for f in alive:
        found[maps[f][x]] = (*found.get(maps[f][x], ()), f)
    return found


@cache
def evolution(alive, x, rounds):
    if len(alive) == 1 or not rounds:
        return 0
    values = [evolution(part, y, rounds - 1) for y, part in parts(alive, x).items()]
    return max(values) + (values.count(max(values)) > 1)


@cache
def littlestone(alive):
    forks = [split.values() for x in range(n) if len(split := parts(alive, x)) > 1]
    return max((1 + sorted(map(littlestone, fork))[-2] for fork in forks), default=0)


count = 0
for size in range(1, most + 1):
    for chosen in combinations(range(len(maps)), size):
        if all(chosen <= tuple(sorted(map(g.__getitem__, chosen))) for g in renamings):
            assert max(evolution(chosen, x, n) for x in range(n)) <= littlestone(chosen)
            count += 1
print(count, "hold")
