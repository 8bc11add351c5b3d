"""`simulate`: a certificate's adversary against a learner.

At a fork the adversary takes the child that the learner is less likely to predict. That costs a
deterministic learner one mistake, and a randomized one at least half a mistake in expectation. In
any other game it gives the reply whose loss, added to what the strategy forces later, is greatest.

To find out whether a learner is random, the stream is replayed on fresh copies. If it is, and has
no distribution, the votes of other copies choose the stream.
"""

import math
import statistics
from dataclasses import dataclass, field, replace

from shatterproof.numerals import counted
from shatterproof.planner.certificates import CertificateLike
from shatterproof.play.adversaries import Line, Opponent, load_adversary
from shatterproof.play.duel import duel
from shatterproof.play.learners import LearnerClass, LearnerLike, get_learner, learner_name
from shatterproof.play.learners.player import Loss, Player, seeded, show, spell
from shatterproof.play.record import Played, finish_round, game_table
from shatterproof.words.games import amount
from shatterproof_model.errors import InputError
from shatterproof_model.games.rules import zero_one
from shatterproof_model.problem import Problem, statement
from shatterproof_model.terms import Function, Json, State, Value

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
    best_loss: Value = 0  # the witness's, which no function beats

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
            "below_the_bound": self.shortfall,
            "path": self.path,
            "witness": self.witness,
            "game": [played.to_json() for played in self.game],
        }

    @property
    def total(self) -> str:
        paid = amount(self.problem.rules, show(self.mistakes), self.randomized)
        total = f"{self.learner}: {paid} in {counted(self.rounds, 'round')}"
        if self.interval:
            low, high = self.interval
            total += f" (estimate from {self.trials} trials; 95% interval {low:.2f} to {high:.2f})"
        if self.problem.rules.regret:
            total += (
                f"; the best function makes {self.best_loss}, so the regret is {show(self.regret)}"
            )
        return total

    @property
    def shortfall(self) -> str | None:
        """Why the learner paid less than the certificate's bound, if it did."""
        rules = self.problem.rules
        if (self.regret if rules.regret else self.mistakes) >= self.lower:
            return None
        if not rules.randomized:
            return "the bound is for deterministic learners, and this one tosses coins"
        if self.trials and (rules.feedback or rules.proper):
            return "this is a mean of sampled games, in which the adversary does not wait"
        if self.trials:
            return (
                f"the learner hides its coins, so this stream was chosen from {SCOUTS} sample runs "
                "and may not be its worst; give it a method distribution() for the exact figure"
            )
        return "the bound is a limit, which the adversary nears by waiting ever longer"

    def __str__(self) -> str:
        table = game_table(self.problem, self.game, self.randomized)
        claim = statement(self.problem, self.lower, None)
        below = [f"below the bound: {self.shortfall}"] if self.shortfall else []
        return "\n".join([*table, self.total, f"certified: {claim}", *below])


def simulate(
    certificate: CertificateLike, learner: LearnerLike, *, seed: int = 0, trials: int | None = None
) -> Simulation:
    """Play one game. With `trials`, or if the losses vary between runs, estimate their mean."""
    if trials is not None and trials < LEAST_TRIALS:
        raise InputError(f"an estimate needs at least {LEAST_TRIALS} trials, not {trials}")
    opponent, learner_class = load_adversary(certificate), get_learner(learner)
    problem, totals = opponent.problem, list[Loss]()
    with seeded(seed):
        player = Player.start(problem, learner_class)
        if trials is not None and player.steers and not problem.rules.randomized:
            raise InputError("in this game the adversary sees each move, so there are no trials")
        line, game = duel(opponent, [player])
        if player.steers and problem.rules.randomized:
            trials = trials or DEFAULT_TRIALS
            totals = [_sampled_total(opponent, learner_class, line) for _ in range(trials)]
        elif trials or not (player.steers or _repeats(player, learner_class, game)):
            trials = trials or DEFAULT_TRIALS
            scouts = [Player.start(problem, learner_class) for _ in range(SCOUTS)]
            line, game = duel(opponent, scouts)
            game, totals = _mean_game(problem, learner_class, game, trials)
    witness, states = line.witness(), [played.state for played in game]
    return Simulation(
        problem,
        learner_name(learner),
        statistics.fmean(totals) if totals else sum(played.loss for played in game),
        opponent.lower,
        line.path,
        (*states, line.shown) if opponent.forks else tuple(states),
        witness,
        tuple(game),
        player.exposes_distribution or trials is not None,
        _interval(totals, len(game) if _is_bounded(problem, player) else math.inf),
        trials,
        line.retrace(witness)[0],
    )


def _is_bounded(problem: Problem, player: Player) -> bool:
    """Whether every trial has the same rounds, each of which costs at most 1."""
    return problem.rules.loss is zero_one and not player.steers


def _sampled_total(opponent: Opponent, learner_class: LearnerClass, shown: Line) -> Loss:
    """Under a regret, it is scaled to the best member of the game that is shown."""
    line, game = duel(opponent, [Player.start(opponent.problem, learner_class)])
    total = sum(played.loss for played in game)
    if opponent.problem.rules.regret:
        total += shown.retrace(shown.witness())[0] - line.retrace(line.witness())[0]
    return total


def _replay(problem: Problem, learner_class: LearnerClass, stream: list[Played]) -> list[Played]:
    player, game = Player.start(problem, learner_class), []
    for r in stream:
        player.predict(r.state)
        game.append(finish_round([player], r.state, r.answer, r.forced, r.picked))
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


def _mean_game(
    problem: Problem, learner_class: LearnerClass, stream: list[Played], trials: int
) -> tuple[list[Played], list[Loss]]:
    """Each round's mean loss over fresh runs on one fixed stream, and each run's total."""
    sums, totals = [0.0] * len(stream), list[Loss]()
    for _ in range(trials):
        game = _replay(problem, learner_class, stream)
        sums = [total + played.loss for total, played in zip(sums, game, strict=True)]
        totals.append(math.fsum(played.loss for played in game))
    means = [replace(played, loss=total / trials) for played, total in zip(game, sums, strict=True)]
    return means, totals


def _interval(totals: list[Loss], most: float) -> tuple[float, float] | None:
    if not totals:
        return None
    mean, spread = statistics.fmean(totals), statistics.stdev(map(float, totals))
    # Trials that all agree show no spread, so the rule of three sets the least margin.
    margin = max(1.96 * spread / math.sqrt(len(totals)), 3 / len(totals))
    return max(0.0, mean - margin), min(float(most), mean + margin)
