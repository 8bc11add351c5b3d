"""Noisy streams, which no function at all produces."""

import functools
import itertools
import operator
import random
from collections.abc import Callable, Sequence

from shatterproof.play.adversaries.forks import run_on
from shatterproof.play.streaming.records import Stream
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError
from shatterproof_model.problem import Problem
from shatterproof_model.terms import State, vector

LEAST_ROUNDS = 2  # a contradiction takes two transitions


def noise_source(problem: Problem, rate: float, rng: random.Random) -> Callable[[Stream], Stream]:
    """A function that corrupts each state after x_0 with probability `rate`."""
    cls = problem.cls
    if not 0 < rate <= 1:
        raise InputError(f"the noise must be a probability from 0 to 1, not {rate}")
    if cls.state_count == 1 or (problem.horizon is not None and problem.horizon < LEAST_ROUNDS):
        raise InputError("a stream that no function produces needs two states and two rounds")
    corrupt = _corrupter(cls, rng)

    def add_noise(stream: Stream) -> Stream:
        clean = list(stream.states)
        run_on(cls, stream.witness, clean, LEAST_ROUNDS)
        states = clean[:1] + [corrupt(x) if rng.random() < rate else x for x in clean[1:]]
        if len(set(itertools.pairwise(states))) == len(set(states[:-1])):
            # Some other function might explain this, so show a state again, with a new successor.
            earlier, later = sorted(rng.sample(range(len(states) - 1), 2))
            states[later] = states[earlier]
            if states[later + 1] == states[earlier + 1]:
                states[later + 1] = corrupt(states[later + 1])
        known = dict(itertools.pairwise(clean))
        images = (known[x] if x in known else cls.apply(stream.witness, x) for x in states[:-1])
        wrong = list(map(operator.ne, states, clean))
        forced = tuple(t for t in stream.forced if t < wrong.index(True))
        markov_loss = sum(map(operator.ne, images, states[1:]))
        return Stream(stream.path, tuple(states), stream.witness, forced, markov_loss, sum(wrong))

    return add_noise


def _corrupter(cls: FunctionClass, rng: random.Random) -> Callable[[State], State]:
    if cls.n and 1 not in cls.values:
        return functools.partial(_change_entry, cls.values, rng)
    names = list(cls.states())
    return lambda x: names[(cls.index(x) + rng.randrange(1, len(names))) % len(names)]


def _change_entry(values: Sequence[int | None], rng: random.Random, state: State) -> State:
    state, i = vector(state), rng.randrange(len(values))
    base = values[i]
    entry = (state[i] + rng.randrange(1, base)) % base if base else state[i] + rng.choice((-1, 1))
    return (*state[:i], entry, *state[i + 1 :])
