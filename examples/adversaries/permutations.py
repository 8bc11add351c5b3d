"""The permutations of n coordinates force n - 1 mistakes.

shatterproof hunt python:examples/adversaries/permutations.py:shuffles,n=14 \\
    --adversary examples/adversaries/permutations.py:walk
"""

from itertools import pairwise

from shatterproof import Adversary


def shuffles(c, n):
    w = c.matrix(n, n)
    for line in [*w, *zip(*w, strict=True)]:
        c.require(c.count(line) == 1)
    return [total > 0 for total in c.matvec(w, c.state(n))]


def walk(n):
    """One token moves to either of two nodes that it has not visited. At the end, node 0 is one."""

    def witness(path):
        left, visits = [*range(1, n), 0], [0]
        for bit in path:
            visits.append(left.pop(bit))
        images = dict(pairwise([*visits, 0] if visits[-1] else visits))
        return [[int(images.get(j, j) == i) for j in range(n)] for i in range(n)]

    return Adversary(start=(1,) + (0,) * (n - 1), forks=n - 1, witness=witness)
