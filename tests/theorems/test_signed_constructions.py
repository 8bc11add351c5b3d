"""The pulser, and the steps of Theorem 4, in docs/proofs/threshold.md.

`weight(i, j)` is what node j gives node i. A state is the set of nodes on.
"""

import collections
import itertools
import math
import random
from typing import NamedTuple

import pytest


def step(nodes, weight, state):
    return {i for i in nodes if sum(weight(i, j) for j in state) > 0}


class Question(NamedTuple):
    places: tuple
    threshold: int

    def answer(self, vector):
        return sum(vector[j] for j in self.places) > self.threshold


def subsets(k):
    return [S for size in range(k + 1) for S in itertools.combinations(range(k), size)]


def sums(places, vectors):
    return collections.Counter(sum(w[j] for j in places) for w in vectors)


def median_split(places, vectors):
    """The size of the smaller part, and the best question about these places."""
    counts = sums(places, vectors)
    lower = zip(
        sorted(counts), itertools.accumulate(counts[s] for s in sorted(counts)), strict=True
    )
    return max((min(size, len(vectors) - size), Question(places, s)) for s, size in lower)


def greedy_tree(k):
    """The question after each sequence of answers, and a vector for each leaf."""
    questions, level = {}, {(): list(itertools.product((-1, 0, 1), repeat=k))}
    while all(len(vectors) > 1 for vectors in level.values()):
        for answers, vectors in level.items():
            questions[answers] = max(median_split(S, vectors) for S in subsets(k))[1]
        level = {
            (*answers, a): [w for w in vectors if questions[answers].answer(w) == a]
            for answers, vectors in level.items()
            for a in (False, True)
        }
    return questions, {answers: vectors[0] for answers, vectors in level.items()}


@pytest.mark.parametrize("k", range(1, 8))
def test_vectors_that_differ_in_r_places_tie_on_few_subsets(k):
    rng = random.Random(k)
    for _ in range(50):
        difference = [rng.choice((-1, 0, 1)) - rng.choice((-1, 0, 1)) for _ in range(k)]
        r = k - difference.count(0)
        ties = sum(not sum(difference[j] for j in S) for S in subsets(k))
        assert ties**2 * r <= 4**k


@pytest.mark.parametrize("k", range(2, 6))
def test_the_median_misses_half_by_at_most_half_the_commonest_sum(k):
    rng, every = random.Random(k), list(itertools.product((-1, 0, 1), repeat=k))
    for places in subsets(k):
        vectors = rng.sample(every, rng.randint(1, len(every)))
        smaller, question = median_split(places, vectors)
        yes = sum(map(question.answer, vectors))
        assert smaller == min(yes, len(vectors) - yes)
        assert 2 * smaller >= len(vectors) - max(sums(places, vectors).values())


@pytest.mark.parametrize(("k", "depth"), [(3, 4), (5, 7)])
def test_a_greedy_tree_has_more_tests_than_entries(k, depth):
    questions, leaves = greedy_tree(k)
    assert set(leaves) == set(itertools.product((False, True), repeat=depth))
    for answers, vector in leaves.items():
        assert all(questions[answers[:t]].answer(vector) == answers[t] for t in range(depth))


class Walker(NamedTuple):
    which: int
    count: int
    answers: tuple
    phase: str  # "ask", "read", or one of the two ways to load: "no" and "yes"


class Machine:
    """The workers are the integers below m."""

    def __init__(self, k, periods):
        self.k, self.periods = k, periods
        self.questions, self.leaves = greedy_tree(k)
        self.m = max(periods[0] * periods[1], k * periods[2] * periods[3])
        self.free = {}
        self.nodes = [*range(self.m)] + [
            Walker(which, count, answers, phase)
            for which, period in enumerate(periods)
            for count in range(period)
            for answers in self.questions
            for phase in ("ask", "read", "no", "yes")
        ]

    def row_and_block(self, u):
        a, b, c, d = (u % period for period in self.periods)
        return a * self.periods[1] + b, c * self.periods[3] + d

    def onward(self, node):
        answers = (*node.answers, node.phase == "yes")
        if answers in self.questions:
            return node._replace(answers=answers, phase="ask")
        return Walker(node.which, (node.count + 1) % self.periods[node.which], (), "ask")

    def drive(self, worker, node):
        if node.phase == "read":
            return -1
        if node.phase == "ask":
            high, low = divmod(worker, self.periods[1])
            if node.which == 0:
                return -self.questions[node.answers].threshold if high == node.count else -self.k
            return -2 * self.k if node.which == 1 and low != node.count else 0
        node, (block, place) = self.onward(node), divmod(worker, self.k)
        high, low = divmod(block, self.periods[3])
        if node.which == 2:
            return int(high == node.count and place in self.questions[node.answers].places)
        return -1 if node.which == 3 and low != node.count else 0

    def link(self, new, old):
        same = (new.count, new.answers) == (old.count, old.answers)
        match old.phase, new.phase:
            case ("no" | "yes", "ask"):
                return int(new == self.onward(old))
            case ("ask", "read") | ("read", "no"):
                return int(same)
            case ("read", "yes"):
                return same - 1
            case ("ask", "yes"):
                return -self.k
        return 0

    def weight(self, i, j):
        if isinstance(j, int):
            if isinstance(i, int):
                return self.free[i, j]
            return {"no": -1, "yes": 1}.get(i.phase, 0)
        if isinstance(i, int):
            return self.drive(i, j)
        return self.link(i, j) if i.which == j.which else 0


@pytest.mark.parametrize(
    ("k", "periods"), [(2, (2, 5, 1, 3)), (3, (1, 5, 2, 3)), (1, (2, 5, 3, 7))]
)
def test_the_walkers_show_every_answer_and_nothing_else(k, periods):
    rng, machine = random.Random(k), Machine(k, periods)
    assert all(
        abs(machine.weight(i, j)) <= 2 * k
        for j in machine.nodes[machine.m :]
        for i in machine.nodes
    )
    chosen = [rng.choice(list(machine.leaves)) for _ in range(math.prod(periods))]
    for entry in itertools.product(range(machine.m), repeat=2):
        machine.free[entry] = rng.choice((-1, 0, 1))
    for u, leaf in enumerate(chosen):
        row, block = machine.row_and_block(u)
        machine.free |= {(row, block * k + j): w for j, w in enumerate(machine.leaves[leaf])}

    expected = []
    for u, leaf in enumerate(chosen):
        row, block = machine.row_and_block(u)
        for t, answer in enumerate(leaf):
            for phase, workers in [
                ("ask", {block * k + j for j in machine.questions[leaf[:t]].places}),
                ("read", {row} if answer else set()),
                ("yes" if answer else "no", set()),
            ]:
                walkers = {Walker(w, u % p, leaf[:t], phase) for w, p in enumerate(periods)}
                expected.append(workers | walkers)
    for state, following in itertools.pairwise(expected):
        assert step(machine.nodes, machine.weight, state) == following


@pytest.mark.parametrize(
    ("first", "second", "m"), [((3,), (4,), 3), ((5,), (2, 3), 4), ((2, 3), (5, 7), 6)]
)
def test_a_pulser_shows_every_bit_once_within_2pq_rounds(first, second, m):
    rng, r, periods = random.Random(m), len(first), first + second
    Q, P = math.prod(first), math.prod(second)
    bits = {entry: rng.randint(0, 1) for entry in itertools.product(range(m), repeat=2)}
    nodes = [*range(m), *((c, t) for c, period in enumerate(periods) for t in range(2 * period))]

    def weight(i, j):
        if isinstance(j, int):
            return bits.get((i, j), 0)
        clock, time = j
        if not isinstance(i, int):
            return int(i == (clock, (time + 1) % (2 * periods[clock])))
        match = i % periods[clock] == time // 2
        if time % 2:
            return 0 if clock < r or match else -1
        if clock < r:
            return 1 if match else -1
        return -1 if clock < 2 * r - 1 else 0

    state, shown = {(clock, 0) for clock in range(len(periods))}, []
    for u in range(P * Q):
        i, j = u % P, u % Q
        state = step(nodes, weight, state)
        assert state & set(range(m)) == {j} & set(range(m))
        state = step(nodes, weight, state)
        assert state & set(range(m)) == ({i} if bits.get((i, j)) else set())
        shown += [(i, j)] if (i, j) in bits else []
    assert sorted(shown) == sorted(bits)
