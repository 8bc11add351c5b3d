"""Games that users write: known values, refusals, and certificates that hold them as data."""

import copy
import itertools
import math
import random
import runpy
from fractions import Fraction
from pathlib import Path

import pytest

import shatterproof
from shatterproof import Classifiers, Functions, Game, InputError

EXAMPLES = Path(__file__).parents[2] / "examples" / "games"


def example(file, name):
    return runpy.run_path(EXAMPLES / file)[name]


def verified(cls, **options):
    result = shatterproof.solve(cls, jobs=1, **options)
    assert (result.exact, result.certified) == (True, ["lower", "upper"])
    return result.value


def affine(m):
    pairs = itertools.product(range(m), repeat=2)
    return Functions(states=range(m), parameters=pairs, step=lambda p, x: (p[0] * x + p[1]) % m)


def every_function(points, labels):
    rows = itertools.product(range(labels), repeat=points)
    return Classifiers(points=range(points), parameters=rows, label=lambda row, x: row[x])


def experts(n):
    advice = itertools.product((0, 1), repeat=n)
    return Classifiers(points=advice, parameters=range(n), label=lambda i, x: x[i])


THRESHOLDS = Classifiers(points=range(7), parameters=range(8), label=lambda t, x: int(x >= t))


@pytest.mark.parametrize(("loss", "values"), [("absolute", [4, 6]), ("squared", [8, 18])])
def test_known_real_valued_losses(loss, values):
    assert [verified(affine(m), loss=loss) for m in (5, 7)] == values


def test_the_examples_give_the_known_values():
    assert verified(every_function(3, 4), game=example("lists.py", "pairs")) == 3
    told = example("higher_or_lower.py", "higher_or_lower")
    assert verified(every_function(2, 7), game=told) == 4
    assert verified(THRESHOLDS, game=example("abstaining.py", "abstaining")) == Fraction(5, 4)
    half = Game([0, 1, None], lambda move, y: Fraction(1, 2) if move is None else move != y)
    assert verified(THRESHOLDS, game=half) == 2
    assert all(len(file.read_text().splitlines()) < 10 for file in EXAMPLES.glob("*.py"))


def test_known_values_when_only_a_count_is_seen():
    assert [verified(f"threshold:n={n}", observe=sum) for n in (2, 3)] == [1, 3]


def test_known_limits_of_randomized_experts():
    for k in range(4):
        expected = k + (k + Fraction(1, 2)) * Fraction(math.comb(2 * k, k), 4**k)
        assert verified(experts(2), measure="RL", errors=k) == expected
    values = [verified(experts(3), measure="RL", errors=k) for k in range(3)]
    assert values == [Fraction(3, 4), Fraction(67, 32), Fraction(857, 256)]


def test_an_adversary_may_wait_only_if_the_game_has_no_horizon():
    forged = shatterproof.solve(experts(2), measure="RL", errors=1).certificate
    assert shatterproof.verify(forged, "lower")
    forged["claim"]["horizon"] = 50
    assert shatterproof.verify(forged, "lower").reason.startswith("best reply")


def test_an_adversary_waits_for_a_learner_that_hedges():
    class Hedger:
        def __init__(self, problem):
            pass

        def distribution(self, advice):
            share = (Fraction(sum(advice), 2) * 9 + Fraction(1, 2)) / 10
            return {1: share, 0: 1 - share}

        def predict(self, advice):
            return advice[0]

        def update(self, advice, label):
            pass

    result = shatterproof.solve(experts(2), measure="RL", errors=1)
    assert shatterproof.simulate(result, Hedger).mistakes >= result.value


def test_a_learner_that_hides_its_coins_is_never_below_the_bound_without_a_reason():
    class Tosser:
        def __init__(self, problem):
            self.best = shatterproof.get_learner("minimax")(problem)
            self.predict, self.update = self.best.predict, self.best.update

    result = shatterproof.solve("disjunction:n=3,k=1", measure="RL")
    games = [shatterproof.simulate(result, Tosser, seed=seed, trials=30) for seed in range(6)]
    assert any(game.mistakes < result.value for game in games)
    for game in games:
        assert ("hides its coins" in str(game)) == (game.mistakes < result.value)


def test_a_limit_that_is_not_attained_is_never_called_exact():
    result = shatterproof.solve(every_function(1, 3), measure="RL", bandit=True, errors=1)
    assert not result.exact
    assert "lower" in result.certified
    game = {"measure": "RL", "bandit": True, "errors": 1}
    assert verified(every_function(1, 3), horizon=5, **game) < result.lower
    too_long_to_write = shatterproof.solve(every_function(1, 3), horizon=12, **game)
    assert "lower" in too_long_to_write.certified
    assert 0 < result.lower - too_long_to_write.lower < Fraction(1, 100)


def test_a_littlestone_tree_is_no_proof_within_a_shorter_horizon():
    forged = shatterproof.solve(THRESHOLDS).certificate
    forged["claim"]["horizon"] = 2
    assert not shatterproof.verify(forged, "lower")
    assert verified(THRESHOLDS, horizon=2) == 2


def test_a_fractional_loss_is_not_taken_for_whole_in_a_claim():
    game = example("abstaining.py", "abstaining")
    assert shatterproof.check("1 < L < 2", THRESHOLDS, game=game).verdict == "holds"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": Game(feedback=lambda move, y: 0)}, "hides the loss"),
        ({"bandit": True, "loss": "absolute"}, "hides the loss"),
        ({"loss": lambda move, y: 1 + (move != y)}, "grow for ever"),
        ({"loss": lambda move, y: move - y}, "at least 0"),
        ({"loss": lambda move, y: 0.5}, "int or a Fraction"),
        ({"loss": lambda move, y: 1 // 0}, "ZeroDivisionError"),
        ({"loss": lambda move, y: random.getrandbits(60)}, "two different results"),
        ({"game": Game(moves=[1, 1.0])}, "moves are equal"),
        ({"game": Game(moves=[])}, "at least one"),
        ({"game": Game(moves=[[0], [1]])}, "hashable"),
        ({"game": Game(moves=itertools.count())}, "past the limit"),
        ({"game": Game(moves=[0, 1]), "proper": True}, "moves must be the answers"),
        ({"game": Game(loss=max), "loss": "absolute"}, "both give the loss"),
        ({"game": max}, "must be a shatterproof.Game"),
        ({"loss": "cubed"}, "absolute, squared"),
        ({"measure": "RM", "horizon": 2, "bandit": True}, "would not see"),
    ],
)
def test_a_game_with_no_value_is_refused_with_the_reason(options, message):
    with pytest.raises(InputError, match=message):
        shatterproof.solve(every_function(1, 3), **options)


def test_moves_and_views_are_compared_as_python_does_and_not_as_text():
    class Seven:
        def __str__(self):
            return "7"

    moves = [7, "7", Seven(), Seven()]
    game = Game(moves, lambda move, y: int(move is not moves[y]))
    assert verified(every_function(1, 4), game=game) == 1
    views = {(0, 0): 1, (0, 1): "1", (1, 0): moves[2], (1, 1): None}
    assert verified("threshold:n=2", observe=views.get) == verified("threshold:n=2")


def test_a_claim_never_runs_the_code_of_a_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.py").write_text("open('ran', 'w').close()\n")
    with pytest.raises(InputError):
        shatterproof.check("C[game=g.py:g] > 0", "gf:n=1")
    assert not Path("ran").exists()


def test_verify_names_a_game_only_once_it_is_confirmed(cli):
    game = f"{EXAMPLES / 'lists.py'}:pairs"
    assert cli("solve", "gf:n=2", "--game", game, "-o", "g.json").out.startswith("C[game=pairs]")
    alone = cli("verify", "g.json").out
    assert "game=pairs" not in alone
    assert "not vouched for pairs" in alone
    assert "verified: C[game=pairs]" in cli("verify", "g.json", "--game", game).out
    for other in (["--game", f"{EXAMPLES / 'abstaining.py'}:abstaining"], ["--errors", 1]):
        assert cli("verify", "g.json", *other).code == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda tables: tables["loss"].pop(),
        lambda tables: tables["loss"][0].append(0),
        lambda tables: tables["loss"][0].__setitem__(1, -1),
        lambda tables: tables["loss"][0].__setitem__(1, 0.5),
        lambda tables: tables["answers"].pop(),
        lambda tables: tables["answers"].reverse(),
        lambda tables: tables.update(moves=[0] * 5),
        lambda tables: tables.update(code="import os"),
        lambda tables: tables.update(loss=[[2 * loss for loss in row] for row in tables["loss"]]),
        lambda tables: tables.update(loss=[[loss // 2 for loss in row] for row in tables["loss"]]),
    ],
)
def test_forged_tables_are_rejected(change):
    forged = copy.deepcopy(shatterproof.solve(affine(5), loss="squared").certificate)
    change(forged["claim"]["loss"])
    assert not shatterproof.verify(forged)


def test_a_users_learner_plays_the_users_moves_and_hears_the_users_signals():
    class Bisector:
        def __init__(self, problem):
            self.low, self.high = 0, 6

        def predict(self, point):
            return (self.low + self.high) // 2

        def told(self, point, move, signal):
            self.low = move + 1 if signal < 0 else self.low
            self.high = move - 1 if signal > 0 else self.high

    game = example("higher_or_lower.py", "higher_or_lower")
    assert shatterproof.worst_case(every_function(1, 7), Bisector, game=game).mistakes == 2
