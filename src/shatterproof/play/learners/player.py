"""A learner at play. Whatever it gets wrong about the interface becomes one clear message."""

import contextlib
import functools
import math
import numbers
import random
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, cast

from shatterproof.inputs.user_code import describe
from shatterproof.play.learners import Learner, LearnerClass
from shatterproof.play.learners.base import BuiltIn
from shatterproof.play.learners.distributions import ProductDistribution
from shatterproof_model.captions import Captions, text
from shatterproof_model.classes.base import read_vector
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.games.options import Coordinates
from shatterproof_model.games.rules import zero_one
from shatterproof_model.games.tables import ViewTable
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Label, State

Loss = int | Fraction | float
TOLERANCE = 1e-6  # on the sum of a distribution, which may come from 32-bit floats


class LearnerError(InputError):
    """The learner raised, or broke the interface. The message names the round."""


class Player:
    """Each round is one `predict`, any number of `loss`, and one `update`."""

    def __init__(self, problem: Problem, learner: Learner, rounds_played: int = 0) -> None:
        self.problem, self.learner, self.round = problem, learner, rounds_played + 1
        # A user's learner deals in the user's own states.
        self.captions = Captions() if isinstance(learner, BuiltIn) else problem.captions
        self.rules = rules = problem.rules
        # In these games what the learner is shown or told depends on what it does.
        self.steers = bool(rules.proper or rules.feedback or rules.picker == "learner")
        self.exposes_distribution = not self.steers and self._has("distribution")
        self.named: tuple[Function] | None = None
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
        player = Player(problem, learner)
        if isinstance(learner, BuiltIn) and not learner.plays_any_game:
            if player.rules.hides_states:
                raise InputError("this learner must see whole states; try minimax, or your own")
            if player.rules.moves is not None:
                raise InputError("this learner's moves are answers; try minimax, or your own")
        if player.rules.proper and not player._has("member"):
            raise InputError("a proper learner needs a method member(); try minimax, or your own")
        return player

    def _has(self, method: str) -> bool:
        return callable(getattr(self.learner, method, None))

    @property
    def move(self) -> Label:
        """As the game's round takes it."""
        return self.member() if self.rules.proper else self.prediction

    def member(self) -> Function:
        """The function that a proper learner names for this round."""
        if self.named is None:
            raw = _plain(self._call("member"))
            try:
                self.named = (self.problem.cls.function(raw),)
            except InputError as error:
                raise self._error(f"member returned no member of the class: {error}") from None
        return self.named[0]

    def choose(self, points: list[State]) -> State:
        """The point that a self-directed learner labels next; by default, the first."""
        if not self._has("choose"):
            return points[0]
        offered = [self.captions.own(x) for x in points]
        point = _plain(self._call("choose", list(offered)))
        if (point := tuple(point) if type(point) is list else point) not in offered:
            raise self._error(f"choose returned {brief(point)}, which is not an unlabelled point")
        return points[offered.index(point)]

    def predict(self, state: State) -> None:
        if self.rules.proper:
            self.prediction = self.problem.cls.apply(self.member(), state)
            self.distribution = {self.prediction: 1}
            return
        if self.exposes_distribution:
            self.distribution = self._read_distribution(
                self._call("distribution", self._own(state))
            )
        self.prediction = self._read_state(
            self._call("predict", self._own(state)), "predict returned"
        )
        if not self.exposes_distribution:
            self.distribution = {self.prediction: 1}

    def loss(self, answer: Label) -> Loss:
        """The expected loss. None stands for a round that passes unseen."""
        if answer is None:
            return 0
        if self.rules.loss is zero_one:
            return 1 - self.distribution.get(answer, 0)
        return sum(p * self.rules.loss(move, answer) for move, p in self.distribution.items())

    def update(self, state: State, answer: Label) -> None:
        """Tell the learner as much of the answer as the game does."""
        if self.rules.feedback is None or answer is None:
            self._call("update", self._own(state), self._own(answer, True))
        else:
            self._signal(state, self.rules.feedback(self.prediction, answer))
        self.round, self.named = self.round + 1, None

    def _signal(self, state: State, signal: Label) -> None:
        """A learner with no method `told` hears of a signal if it names or denies one answer."""
        move, feedback, shown = self.prediction, self.rules.feedback, self._own(state)
        own_move = self._own(move, True) if self.rules.moves is None else move
        if self._has("told"):
            self._call("told", shown, own_move, signal)
            return
        assert feedback
        answers = _answers(self.problem)
        possible = [y for y in answers if feedback(move, y) == signal]
        if self._has("wrong") and possible == [y for y in answers if y != move]:
            self._call("wrong", shown, own_move)
        elif len(possible) == 1:
            self._call("update", shown, self._own(possible[0], True))

    def _own(self, state: Label, answer: bool = False) -> Any:
        return None if state is None else self.captions.own(state, answer)

    def _call(self, method: str, *arguments: Any) -> Any:
        try:
            return getattr(self.learner, method)(*arguments)
        except (Exception, SystemExit) as error:
            raise self._error(f"{method} raised {describe(error)}") from error

    def _error(self, what: str) -> LearnerError:
        return LearnerError(f"in round {self.round}, the learner's {' '.join(what.split())}")

    def _label(self, own: Any) -> State:
        """A move, as the game spells it."""
        cls, view = self.problem.cls, self.rules.view
        if self.rules.moves is not None or isinstance(view, ViewTable):
            moves = self.rules.moves or _answers(self.problem)
            for spelling in (tuple(own) if type(own) is list else own, text(own)):
                with contextlib.suppress(ValueError):
                    return cast(State, moves[moves.index(spelling)])
            raise InputError(f"{brief(own)} is not among the game's moves")
        raw = self.captions.plain(own, answer=True)
        if isinstance(view, Coordinates):
            return read_vector(raw, "what it sees", len(view.places), range(cls.base or 0))
        return cls.label(raw)

    def _read_state(self, raw: Any, source: str) -> State:
        with contextlib.suppress(InputError):
            return self._label(raw)
        try:
            plain = _plain(raw)
            plain = [_plain(entry) for entry in plain] if isinstance(plain, list | tuple) else plain
            return self._label(plain)
        except InputError as error:
            wanted = "state" if self.problem.cls.dynamical else "label"
            wanted = wanted if self.rules.moves is None else "move"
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


@functools.lru_cache(1)
def _answers(problem: Problem) -> list[Label]:
    return problem.game().answers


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
