"""A learner at play. Whatever it gets wrong about the interface becomes one clear message."""

import contextlib
import math
import numbers
import random
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from shatterproof.inputs.user_code import describe
from shatterproof.play.learners import Learner, LearnerClass
from shatterproof.play.learners.base import BuiltIn
from shatterproof.play.learners.distributions import ProductDistribution
from shatterproof.runtime.run import Stop
from shatterproof_model.captions import Captions
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.problem import Problem
from shatterproof_model.terms import State

Loss = int | Fraction | float
TOLERANCE = 1e-6  # on the sum of a distribution, which may come from 32-bit floats


class LearnerError(InputError):
    """The learner raised, or broke the interface. The message names the round."""


class Player:
    """Each round is one `predict`, any number of `loss`, and one `update`."""

    def __init__(self, problem: Problem, learner: Learner, rounds_played: int = 0) -> None:
        self.problem, self.learner, self.round = problem, learner, rounds_played + 1
        self.exposes_distribution = callable(getattr(learner, "distribution", None))
        # A user's learner deals in the user's own states.
        self.captions = Captions() if isinstance(learner, BuiltIn) else problem.cls.captions
        self.prediction: State = 0  # until the first round
        self.distribution: Mapping[State, Loss] = {}

    @staticmethod
    def start(problem: Problem, learner_class: LearnerClass) -> "Player":
        try:
            learner = learner_class(problem)
        except TooLarge as error:
            raise TooLarge(f"the class is too large for this learner: {error}") from None
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise LearnerError(f"before round 1, the learner raised {describe(error)}") from error
        return Player(problem, learner)

    def predict(self, state: State) -> None:
        if self.exposes_distribution:
            self.distribution = self._read_distribution(self._call("distribution", state))
        self.prediction = self._read_state(self._call("predict", state), "predict returned")
        if not self.exposes_distribution:
            self.distribution = {self.prediction: 1}

    def loss(self, answer: State) -> Loss:
        """The probability that the prediction misses `answer`."""
        return 1 - self.distribution.get(answer, 0)

    def update(self, state: State, answer: State) -> None:
        self._call("update", state, answer)
        self.round += 1

    def _call(self, method: str, *arguments: State) -> Any:
        try:
            return getattr(self.learner, method)(*map(self.captions.own, arguments, (False, True)))
        except Stop:
            raise
        except (Exception, SystemExit) as error:
            raise self._error(f"{method} raised {describe(error)}") from error

    def _error(self, what: str) -> LearnerError:
        return LearnerError(f"in round {self.round}, the learner's {' '.join(what.split())}")

    def _read_state(self, raw: Any, source: str) -> State:
        with contextlib.suppress(InputError):
            return self.problem.cls.label(self.captions.plain(raw, answer=True))
        try:
            plain = _plain(raw)
            plain = [_plain(entry) for entry in plain] if isinstance(plain, list | tuple) else plain
            return self.problem.cls.label(self.captions.plain(plain, answer=True))
        except InputError as error:
            wanted = "state" if self.problem.cls.dynamical else "label"
            raise self._error(f"{source} something that is not a {wanted}: {error}") from None

    def _read_distribution(self, raw: Any) -> Mapping[State, Loss]:
        if isinstance(raw, ProductDistribution):
            return raw
        if not isinstance(raw, Mapping):
            raise self._error(f"distribution must map states to probabilities, not {brief(raw)}")
        result: dict[State, Loss] = {}
        for state, p in raw.items():
            if not isinstance(p, numbers.Real) or not 0 <= float(p) <= 1 + TOLERANCE:
                raise self._error(f"distribution holds {brief(p)}, which is not a probability")
            state = self._read_state(state, "distribution holds")
            probability: Loss = p if isinstance(p, int | Fraction) else min(float(p), 1.0)
            result[state] = result.get(state, 0) + probability
        if abs((total := math.fsum(result.values())) - 1) > TOLERANCE:
            raise self._error(f"distribution sums to {total:.8g}, not 1")
        return result


def _plain(value: Any) -> Any:
    """Arrays become lists, and booleans and numpy's scalars become Python's."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return int(value) if isinstance(value, bool) else value


@contextlib.contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed the global generators of `random` and numpy, which learners draw from, for a while."""
    import numpy as np

    saved, saved_numpy = random.getstate(), np.random.get_state()
    random.seed(f"learner {seed}")
    np.random.seed(random.getrandbits(32))
    try:
        yield
    finally:
        random.setstate(saved)
        np.random.set_state(saved_numpy)


def spell(loss: Loss) -> int | str | float:
    """A loss in JSON: a fraction is a string, unless it is too long for anyone to read."""
    if not isinstance(loss, Fraction):
        return loss
    return str(loss) if loss.denominator < 10**1000 else float(loss)


def show(loss: Loss) -> str:
    if isinstance(loss, float) or loss.denominator > 10**6:
        return f"{float(loss):.6g}"
    return str(loss)
