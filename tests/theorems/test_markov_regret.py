"""Markovian regret, as in docs/proofs/regret.md."""

import itertools
import math
import random
import runpy
from collections import Counter
from pathlib import Path

import pytest

from shatterproof import check

FILE = Path(__file__).parents[2] / "examples" / "queries.py"
EXAMPLE = runpy.run_path(str(FILE))


def regret(learner, d, states):
    rounds, paid = list(itertools.pairwise(states)), 0
    for state, answer in rounds:
        paid += 1 - learner.distribution(state).get(answer, 0)
        learner.update(state, answer)
    counts = Counter(rounds)
    return paid - min(
        sum(count for (x, y), count in counts.items() if EXAMPLE["step"](word, x) != y)
        for word in EXAMPLE["words"](d)
    )


def coin_tosses(d, horizon, rng):
    """Each query in turn, with a random answer: the stream that costs `coins` sqrt(Td)."""
    pairs = ((f"query {t % d}", f"bit {rng.randrange(2)}") for t in range(horizon // 2))
    return ["bit 0", *itertools.chain.from_iterable(pairs)]


def test_the_dimension_and_the_minimax_regret():
    claim = "L == d and RM <= d^2/11 + 2 + sqrt(T*log(T)/2) < T"
    verdict = check(claim, f"python:{FILE}:queries,d=1..2", horizon=5)
    assert (verdict.verdict, verdict.certified) == ("holds", True)


@pytest.mark.parametrize("d", [1, 4, 8])
def test_while_no_word_appears_the_regret_does_not_grow(d):
    """Alternate answers are the worst for exponential weights, which the other rounds repay."""
    pairs = ((f"query {t % d}", f"bit {t // d % 2}") for t in range(2000))
    for states in [*itertools.chain.from_iterable(pairs)], coin_tosses(d, 4000, random.Random(d)):
        assert regret(EXAMPLE["Waiting"](d), d, states) <= d * d / 11 + 1


def test_on_every_short_stream_without_a_word():
    states = ["query 0", "query 1", "bit 0", "bit 1"]
    worst = max(regret(EXAMPLE["Waiting"](2), 2, s) for s in itertools.product(states, repeat=6))
    assert 0.5 <= worst <= 2 * 2 / 11 + 1


def test_the_whole_learner_meets_its_bound():
    d, horizon, rng = 6, 600, random.Random(0)
    words, states = EXAMPLE["words"](d), coin_tosses(d, rng.randrange(300), rng)
    states += rng.sample(words, 10)
    word, noise = rng.choice(words), [*words, *states[:40]]
    while len(states) <= horizon:
        states.append(
            rng.choice(noise) if rng.random() < 0.2 else EXAMPLE["step"](word, states[-1])
        )
    bound = d * d / 11 + 2 + math.sqrt(horizon * math.log(horizon) / 2)
    assert regret(EXAMPLE["Switching"](d, horizon), d, states) <= bound
    assert regret(EXAMPLE["Waiting"](d), d, states) > bound


@pytest.mark.parametrize("r", [1, 2, 3, 10, 100])
def test_the_gain_at_one_node_of_the_lower_bound(r):
    """The difference of the labels' counts is the number of heads in 2r tosses, less r."""
    mean_size = sum(math.comb(2 * r, heads) * abs(heads - r) for heads in range(2 * r + 1)) / 4**r
    assert mean_size >= math.sqrt(r) / 2
