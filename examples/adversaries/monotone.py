"""From 13 nodes on, monotone networks force more mistakes than the cube is wide.

shatterproof hunt python:examples/adversaries/monotone.py:monotone,n=13 \\
    --adversary examples/adversaries/monotone.py:tour --timeout 60

A set of nodes is held as an integer. The names are those of docs/proofs/gallery.md.
"""

from itertools import pairwise
from operator import and_

from shatterproof import Adversary


def monotone(c, n):
    """Each set of nodes has a free set of others, which it turns on when all of it is on."""
    all_on = [c.all([])]
    for bit in c.state(n):
        all_on += [bit & others for others in all_on]
    return [c.any(map(and_, c.bits(2**n), all_on)) for _ in range(n)]


def tour(n):
    k = (n + 1) // 2
    a, b, e, r = 1, 2, 4, 2 ** (k - 3) - 1
    ys = [r | 3 << k - 3 + 2 * i for i in range(3)]
    middle = [x for x in range(2**n) if x.bit_count() == k]

    def part(x):
        """Its place in the queue: H_1, the rest of G_1, of H_2, outside G_2, the rest of G_2."""
        for place, bases in enumerate([ys, [r], [r - a, r - b]]):
            if any(x & base == base for base in bases):
                return place
        return 4 if x & e else 3

    parts = {x: part(x) for x in middle}
    queues = [[x for x in middle if parts[x] == place] for place in range(5)]
    start = queues[3].pop()

    def stream(path):
        left, states, h = [list(queue) for queue in queues], [start], 0
        for bit in path[:-3]:
            here = parts[states[-1]]
            if here == 0 and left[0]:
                offers = left[1]
            elif here <= 2:
                offers = left[4]
            else:
                offers = [x for queue in left for x in queue[:2]]
            states.append(x := offers[bit])
            left[parts[x]].remove(x)
            h = x if parts[x] == 0 else h
        y = [y for y in ys if h & y != y][path[-3]]
        return [*states, y, r - (a, b)[path[-2]], e * path[-1]]

    def witness(path):
        images = dict(pairwise(stream(path)))
        return [[images.get(x, 0) >> i & 1 for x in range(2**n)] for i in range(n)]

    first = [start >> i & 1 for i in range(n)]
    return Adversary(start=first, forks=len(middle) + 1, witness=witness)
