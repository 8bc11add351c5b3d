"""A class of Littlestone dimension d whose Markovian regret grows far more slowly than sqrt(Td).

docs/proofs/regret.md proves the bound.

shatterproof solve python:examples/queries.py:queries,d=1..2 --measure RM --horizon 4
"""

import math
from collections import Counter
from itertools import product

from shatterproof import Functions, family


def words(d):
    return ["word " + "".join(bits) for bits in product("01", repeat=d)]


def step(word, state):
    kind, value = state.split()
    return "bit " + word.split()[1][int(value)] if kind == "query" else word


@family
def queries(d=2):
    """A member answers query i with bit i of its word, and anything else with the whole word."""
    states = [*(f"query {i}" for i in range(d)), "bit 0", "bit 1", *words(d)]
    return Functions(states, words(d), step)


class Waiting:
    """The learner B of the proof, for the rounds before the best member's word has appeared."""

    def __init__(self, d):
        self.d, self.lead = d, Counter()  # of each query: the answers 1 less the answers 0

    def distribution(self, state):
        if not state.startswith("query"):
            return {f"query {i}": 1 / self.d for i in range(self.d)}
        # Exponential weights over the words, at the rate 8/d, treat each bit by itself.
        one = (1 + math.tanh(4 / self.d * self.lead[state])) / 2
        return {"bit 0": 1 - one, "bit 1": one}

    def update(self, state, answer):
        if state.startswith("query") and answer.startswith("bit"):
            self.lead[state] += 1 if answer == "bit 1" else -1


class Switching:
    """Exponential weights over T experts. Expert t waits, but trusts a word shown in round t."""

    def __init__(self, d, horizon):
        self.waiting, self.rate = Waiting(d), math.sqrt(8 * math.log(horizon) / horizon)
        self.experts = Counter(
            {(None, 0.0): horizon}
        )  # by the word that they trust, and their loss

    def advice(self, word, state):
        return {step(word, state): 1} if word else self.waiting.distribution(state)

    def distribution(self, state):
        least, odds = min(loss for _, loss in self.experts), Counter()
        for (word, loss), count in self.experts.items():
            weight = count * math.exp(self.rate * (least - loss))
            odds.update({y: weight * p for y, p in self.advice(word, state).items()})
        return {y: weight / odds.total() for y, weight in odds.items()}

    def update(self, state, answer):
        before, self.experts = self.experts, Counter()
        for (word, loss), count in before.items():
            after = loss + 1 - self.advice(word, state).get(answer, 0)
            switching = int(word is None and answer.startswith("word"))
            self.experts[word, after] += count - switching
            if switching:
                self.experts[answer, after] += 1
        self.waiting.update(state, answer)
