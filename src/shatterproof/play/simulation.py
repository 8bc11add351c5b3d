"""`simulate`: a certificate's adversary against a learner.

At a fork the adversary takes the child that the learner is less likely to predict. That costs a
deterministic learner one mistake, and a randomized one at least half a mistake in expectation.
"""

import itertools
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from shatterproof.planner.certificates import CertificateLike
from shatterproof.play.adversaries import Adversary, Position, load_adversary
from shatterproof.play.adversaries.strategy import GameStream, duel
from shatterproof.play.adversaries.walk import Stream, walk
from shatterproof.play.learners import LearnerClass, LearnerLike, get_learner, learner_name
from shatterproof.play.learners.game import Played, finish_round, game_table, unit
from shatterproof.play.learners.player import Loss, Player, seeded, show, spell
from shatterproof_model.errors import InputError
from shatterproof_model.games import MEASURES
from shatterproof_model.problem import Problem, statement
from shatterproof_model.terms import Function, Json, State, Value
from shatterproof_model.words import count
from shatterproof_verify.lines import Lines

DEFAULT_TRIALS = 200
LEAST_TRIALS = 30  # fewer would not bear out the normal interval
SCOUTS = 25  # copies of a learner whose predictions estimate its distribution at a fork
COMPARED_ROUNDS = 150  # replayed, to tell whether a learner's losses are left to chance


@dataclass(frozen=True)
class Simulation:
    """`mistakes` is a count or, if `randomized`, a mean: exact unless it has an interval."""

    problem: Problem
    learner: str
    mistakes: Loss
    lower: Value  # the certificate's bound
    path: str
    states: tuple[State, ...] = field(repr=False)  # x_0 on, or else each round's input
    witness: Function = field(repr=False)
    game: tuple[Played, ...] = field(repr=False)
    randomized: bool = False
    interval: tuple[float, float] | None = None  # at 95%
    trials: int | None = None
    best_loss: int = 0  # the witness's, which no function beats

    @property
    def regret(self) -> Loss:
        return self.mistakes - self.best_loss

    @property
    def rounds(self) -> int:
        return len(self.game)

    def to_json(self) -> dict[str, Json]:
        return {
            "class": self.problem.cls.name,
            "horizon": self.problem.horizon,
            "learner": self.learner,
            "mistakes": spell(self.mistakes),
            "lower": self.problem.spell(self.lower),
            "regret": spell(self.regret),
            "rounds": self.rounds,
            "randomized": self.randomized,
            "interval": self.interval,
            "trials": self.trials,
            "path": self.path,
            "witness": self.witness,
            "game": [played.to_json() for played in self.game],
        }

    @property
    def total(self) -> str:
        noun = unit(self.problem, self.randomized)
        noun = noun[:-1] if self.mistakes == 1 and not self.randomized else noun
        total = f"{self.learner}: {show(self.mistakes)} {noun} in {count(self.rounds, 'round')}"
        if self.interval:
            low, high = self.interval
            total += f" (estimate from {self.trials} trials; 95% interval {low:.2f} to {high:.2f})"
        if MEASURES[self.problem.measure].needs_horizon:
            total += (
                f"; the best function makes {self.best_loss}, so the regret is {show(self.regret)}"
            )
        return total

    def __str__(self) -> str:
        table = game_table(self.problem, self.game, self.randomized)
        claim = statement(self.problem, self.lower, None)
        return "\n".join([*table, self.total, f"certified: {claim}"])


def simulate(
    certificate: CertificateLike, learner: LearnerLike, *, seed: int = 0, trials: int | None = None
) -> Simulation:
    """Play one game. With `trials`, or if the losses vary between runs, estimate their mean."""
    if trials is not None and trials < LEAST_TRIALS:
        raise InputError(f"an estimate needs at least {LEAST_TRIALS} trials, not {trials}")
    adversary, learner_class = load_adversary(certificate), get_learner(learner)
    problem, interval = adversary.problem, None
    with seeded(seed):
        player = Player.start(problem, learner_class)
        if trials is not None and player.steers:
            raise InputError("in this game the adversary sees each move, so there are no trials")
        stream, game = _play(adversary, [player])
        if trials is None and not player.steers and not _repeats(player, learner_class, game):
            trials = DEFAULT_TRIALS
        if trials is not None:
            scouts = [Player.start(problem, learner_class) for _ in range(SCOUTS)]
            stream, game = _play(adversary, scouts)
            game, interval = _estimate(problem, learner_class, game, trials)
    return Simulation(
        problem,
        learner_name(learner),
        sum(played.loss for played in game),
        adversary.lower,
        stream.path,
        stream.states if isinstance(stream, Stream) else tuple(played.state for played in game),
        stream.witness,
        tuple(game),
        player.exposes_distribution or trials is not None,
        interval,
        trials,
        stream.loss if isinstance(stream, GameStream) else 0,
    )


def _play(
    adversary: Adversary | Lines, players: list[Player]
) -> tuple[Stream | GameStream, list[Played]]:
    """Answer so as to cost the players most in all, and record the first one's game."""
    if isinstance(adversary, Lines):
        return duel(adversary, players)
    game: list[Played] = []

    def play_round(state: State, answers: Sequence[State]) -> int:
        for player in players:
            player.predict(state)
        costs = [sum(player.loss(answer) for player in players) for answer in answers]
        branch = costs.index(max(costs))
        game.append(finish_round(players, state, answers[branch], len(answers) > 1))
        return branch

    def choose(position: Position, children: tuple[Position, ...], forks: int) -> int:
        return play_round(position.state, [child.state for child in children])

    stream = walk(adversary, choose)
    for state, answer in itertools.pairwise(stream.states[len(game) :]):
        play_round(state, [answer])
    return stream, game


def _replay(problem: Problem, learner_class: LearnerClass, stream: list[Played]) -> list[Played]:
    player, game = Player.start(problem, learner_class), []
    for r in stream:
        player.predict(r.state)
        game.append(finish_round([player], r.state, r.answer, r.forced))
    return game


def _repeats(player: Player, learner_class: LearnerClass, game: list[Played]) -> bool:
    """Whether fresh copies of the learner play the same game on the same stream."""
    if getattr(player.learner, "repeatable", False) or not game:
        return True

    def outcomes(rounds: list[Played]) -> list[State | Loss]:
        return [r.loss if player.exposes_distribution else r.prediction for r in rounds]

    return all(
        outcomes(_replay(player.problem, learner_class, game)) == outcomes(game)
        for _ in range(math.ceil(COMPARED_ROUNDS / len(game)))
    )


def _estimate(
    problem: Problem, learner_class: LearnerClass, stream: list[Played], trials: int
) -> tuple[list[Played], tuple[float, float]]:
    """Each round's mean loss over fresh runs on one fixed stream, and the interval of their sum."""
    sums, totals = [0.0] * len(stream), []
    for _ in range(trials):
        game = _replay(problem, learner_class, stream)
        sums = [total + played.loss for total, played in zip(sums, game, strict=True)]
        totals.append(math.fsum(played.loss for played in game))
    mean = statistics.fmean(totals)
    # Trials that all agree show no spread, so the rule of three sets the least margin.
    margin = max(1.96 * statistics.stdev(totals) / math.sqrt(trials), 3 / trials)
    most = float(len(game) * (problem.cls.n if "loss" in dict(problem.options) else 1))
    means = [replace(played, loss=total / trials) for played, total in zip(game, sums, strict=True)]
    return means, (max(0.0, mean - margin), min(most, mean + margin))
