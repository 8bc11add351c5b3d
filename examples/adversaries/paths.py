"""Threshold networks that are one path, laid in an order that the adversary picks.

shatterproof hunt threshold:n=10,symmetric=true --adversary examples/adversaries/paths.py:growing
shatterproof hunt threshold:n=10,degree=1 --adversary examples/adversaries/paths.py:fading
"""

from itertools import pairwise

from shatterproof import Adversary


def ordered(nodes, bits):
    """Each bit picks one of the first two nodes that are left. The last node has no rival."""
    left = list(nodes)
    return [left.pop(bit) for bit in [*bits, 0]]


def matrix(n, entries):
    return [[int((i, j) in entries) for j in range(n)] for i in range(n)]


def growing(n):
    """Symmetric networks force n - 1. One new node comes on in each round, but maybe the last."""

    def witness(path):
        *steps, last = pairwise([0, *ordered(range(1, n), path[:-1])])
        edges = steps + [last] * path[-1]
        return matrix(n, {*edges, *((j, i) for i, j in edges)})

    return Adversary(start=[1] + [0] * (n - 1), forks=n - 1, witness=witness)


def fading(n):
    """In-degree 1 forces n. One more node goes off in each round, unless the last reads itself."""

    def witness(path):
        order = ordered(range(n), path[:-1])
        reads = {node: before for before, node in pairwise(order)}
        if path[-1]:
            reads[order[-1]] = order[-1]
        return matrix(n, set(reads.items()))

    return Adversary(start=[1] * n, forks=n, witness=witness)
