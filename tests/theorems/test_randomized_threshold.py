"""The steps of M = (1/8 + o(1)) n^2 in docs/proofs/threshold-classes.md, on small networks."""

import itertools
import math
import random

import pytest

from shatterproof import check


def test_the_lemma_on_streams():
    assert check("M <= log2(size)/2", "all:states=1..2,size=1..4")


def test_the_two_recalled_bounds_on_the_frobenius_number():
    n = 11
    for size in range(1, n + 1):
        for lengths in itertools.combinations(range(1, n + 1), size):
            sums = 1
            for length, doubling in itertools.product(lengths, range(9)):
                sums |= sums << (length << doubling) & (1 << 300) - 1
            least = min(n * lengths[0], 2 * n * n / size)
            assert all(sums >> t & 1 for t in range(0, 300, math.gcd(*lengths)) if t >= least)


def simple_cycles(readers):
    pending = [[node] for node in readers]
    while pending:
        path = pending.pop()
        if path[0] in readers[path[-1]]:
            yield path
        pending += [[*path, v] for v in readers[path[-1]] if v > path[0] and v not in path]


def lengths_of_walks(readers, places, horizon):
    """For each node, the lengths of the walks from node 0 to it that meet each of the places."""

    def met(node):
        return frozenset(number for number, place in enumerate(places) if node in place)

    found, ends = {node: set() for node in readers}, {(0, met(0))}
    for t in range(horizon):
        for node, seen in ends:
            if len(seen) == len(places):
                found[node].add(t)
        ends = {(v, seen | met(v)) for node, seen in ends for v in readers[node]}
    return found


@pytest.mark.parametrize("seed", range(12))
def test_a_late_fresh_length_lies_far_along_a_cone(seed):
    """One long cycle, and a few more edges: such networks have the latest fresh lengths."""
    rng = random.Random(seed)
    n = rng.randint(12, 20)
    readers = {node: {(node + 1) % n} for node in range(n)}
    for _ in range(rng.randint(1, 2)):
        node = rng.randrange(n)
        readers[node].add((node + rng.randint(2, 4)) % n)
    cycles = list(simple_cycles(readers))
    gamma, sizes = rng.choice(cycles), {len(cycle) for cycle in cycles}
    q, shortened, horizon = len(gamma), (len(sizes) + 1) * n, 2 * n * n
    all_lengths = lengths_of_walks(readers, [gamma], horizon)
    touching = {
        a: lengths_of_walks(
            readers, [gamma, {v for c in cycles if len(c) == a for v in c}], horizon
        )
        for a in sizes
    }

    def is_far_along(t, lengths, a):
        repeats = max(0, math.ceil((t - shortened) / (n * len(sizes))))
        steps = range(t - repeats * a, t + 1, a)
        return all(s in lengths and s - q not in lengths for s in steps)

    for node, lengths in all_lengths.items():
        for t in (t for t in lengths if t - q not in lengths):
            assert t < shortened + q + min(n * min(sizes), 2 * n * n / len(sizes))
            assert any(is_far_along(t, touching[a][node], a) for a in sizes)
