"""Opinions on an unknown undirected graph. A voter says yes when enough neighbours do.

shatterproof solve python:examples/voters.py:voters,n=4
"""

from itertools import combinations


def voters(c, n=4):
    x = c.state(n)
    edge = {}
    for i, j in combinations(range(n), 2):
        edge[i, j] = edge[j, i] = c.bit()
    quorum = c.integer(1, 2)
    return [c.count(edge[i, j] & x[j] for j in range(n) if j != i) >= quorum for i in range(n)]
