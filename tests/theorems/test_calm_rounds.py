"""The steps of Theorem 3 in docs/proofs/threshold.md, on small random networks.

A network is a list of sets: node i reads the nodes `reads[i]`. A state is the set of nodes on.
"""

import itertools
import math
import random
from typing import NamedTuple

import pytest

each_size = pytest.mark.parametrize("n", range(1, 10))


def step(reads, state):
    return frozenset(i for i, sources in enumerate(reads) if sources & state)


def random_state(rng, n):
    density = rng.random()
    return frozenset(i for i in range(n) if rng.random() < density)


def random_network(rng, n):
    """Sparse and mostly forward, since a dense network has no long path outside its cycles."""
    forward, backward = rng.uniform(0.1, 0.6), rng.uniform(0, 0.2)
    return [
        {j for j in range(n) if rng.random() < (forward if j < i else backward)} for i in range(n)
    ]


def paths(reads, nodes):
    """Every path within `nodes`, in the direction in which tokens move."""
    found = [(i,) for i in sorted(nodes)]
    for path in found:
        found.extend((*path, i) for i in sorted(nodes) if path[-1] in reads[i] and i not in path)
    return found


class Structure(NamedTuple):
    successor: dict  # s, on the nodes K of the cycles
    path: tuple
    feeders: dict  # U_i, for each node i of D

    @property
    def g(self):
        return max(len(self.path), 1)

    def rotated(self, nodes, rounds=1):
        nodes = self.successor.keys() & nodes
        for _ in range(rounds):
            nodes = {self.successor[u] for u in nodes}
        return nodes

    def calm_formula(self, state):
        return self.rotated(state) | {i for i, feeders in self.feeders.items() if feeders & state}


def structure_of(reads):
    successor, rest = {}, set(range(len(reads)))
    while cycle := next((p for p in paths(reads, rest) if p[-1] in reads[p[0]]), None):
        successor.update(itertools.pairwise((*cycle, cycle[0])))
        rest -= set(cycle)
    inner = paths(reads, rest)
    structure = Structure(successor, max(inner, key=len, default=()), {i: set() for i in rest})
    for path in inner:
        structure.feeders[path[-1]] |= structure.rotated(reads[path[0]], len(path) - 1)
    return structure


@each_size
def test_events_are_few_and_calm_rounds_obey_the_formula(n):
    rng, calm_rounds, wrong_guesses = random.Random(n), 0, 0
    for _ in range(150):
        reads, state, events = random_network(rng, n), random_state(rng, n), []
        structure = structure_of(reads)
        for t in range(1, 3 * n + 1):
            following = step(reads, state)
            on_cycles = following & structure.successor.keys()
            assert on_cycles >= structure.rotated(state)
            if on_cycles != structure.rotated(state):
                events.append(t)
            calm = t >= structure.g and all(event <= t - structure.g for event in events)
            wrong = structure.calm_formula(state) != following
            assert not (calm and wrong)
            calm_rounds, wrong_guesses, state = calm_rounds + calm, wrong_guesses + wrong, following
        assert len(events) <= len(structure.successor)
    assert calm_rounds
    assert wrong_guesses or n == 1


@each_size
def test_one_number_for_each_cycle_node_gives_the_sets_of_the_whole_path(n):
    rng = random.Random(n)
    for _ in range(150):
        structure = structure_of(random_network(rng, n))
        sets = [structure.feeders[v] for v in structure.path]
        enters = {
            u: next((k for k, U in enumerate(sets) if structure.rotated({u}, k) <= U), len(sets))
            for u in structure.successor
        }
        for k, feeders in enumerate(sets):
            assert feeders == structure.rotated({u for u in enters if enters[u] <= k}, k)


def leaves(networks, state, rounds, branchings=()):
    """Each leaf of a shattered tree: a witness, and (state, children, side) for each branching."""
    if not rounds:
        yield networks[0], branchings
        return
    children = sorted({step(reads, state) for reads in networks}, key=sorted)[:2]
    for side, child in enumerate(children):
        kept = [reads for reads in networks if step(reads, state) == child]
        here = [(state, children, side)] if len(children) == 2 else []
        yield from leaves(kept, child, rounds - 1, (*branchings, *here))


def marks_and_sides(structure, branchings):
    marks, sides, waiting = [], [], structure.g - 1
    for place, (state, children, side) in enumerate(branchings):
        if waiting:
            sides.append(side)
            waiting -= 1
        elif side != (structure.calm_formula(state) == children[1]):
            marks.append(place)
            waiting = structure.g - 1
    return marks, sides


@pytest.mark.parametrize("n", range(2, 8))
def test_leaves_have_short_and_different_descriptions(n):
    rng, marked = random.Random(n), 0
    for _ in range(20):
        base = random_network(rng, n)
        changed = rng.sample(list(itertools.product(range(n), repeat=2)), min(n * n, 7))
        networks = [base]
        for i, j in changed:
            networks += [[*reads[:i], reads[i] ^ {j}, *reads[i + 1 :]] for reads in networks]
        descriptions = []
        for witness, branchings in leaves(networks, random_state(rng, n), 2 * n):
            structure = structure_of(witness)
            marks, sides = marks_and_sides(structure, branchings)
            c = len(structure.successor)
            assert len(marks) <= c
            assert len(sides) <= (c + 1) * (structure.g - 1)
            assert (structure, marks, sides) not in descriptions
            descriptions.append((structure, marks, sides))
            marked += bool(marks)
    assert marked


def marks_up_to(n, d):
    return enumerate(itertools.accumulate(math.comb(d, j) for j in range(n + 1)))


def integer_test_sum(n, d):
    terms = (
        (n - c + 1) ** c * marks << (c + 1) * max(n - c - 1, 0) for c, marks in marks_up_to(n, d)
    )
    return 3 * math.factorial(n) * sum(terms)


@each_size
def test_the_integer_test_covers_the_table_of_choices(n):
    for d in range(n * n + 1):
        choices = sum(
            math.perm(n, c + h) * (h + 1) ** c * marks << c * (n - c - h) + (c + 1) * max(h - 1, 0)
            for c, marks in marks_up_to(n, d)
            for h in range(min(1, n - c), n - c + 1)
        )
        assert choices <= integer_test_sum(n, d)


@pytest.mark.parametrize(("n", "value"), list(enumerate([1, 2, 3, 5, 6, 7, 9, 10, 12, 14, 15], 1)))
def test_the_values_found_by_search_pass_the_integer_test(n, value):
    assert 2**value <= integer_test_sum(n, value)


@pytest.mark.parametrize(
    ("n", "bound"),
    [
        (13, 132),
        (16, 183),
        (17, 201),
        (24, 346),
        (32, 548),
        (64, 1721),
        (128, 5721),
        (256, 20109),
        (1024, 280968),
    ],
)
def test_the_published_bounds_are_where_the_integer_test_starts_to_fail(n, bound):
    assert 2**bound <= integer_test_sum(n, bound)
    assert 2 ** (bound + 1) > integer_test_sum(n, bound + 1)
