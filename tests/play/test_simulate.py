import itertools
import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from shatterproof import solve
from shatterproof.play.learners.player import LearnerError
from shatterproof.play.simulation import simulate

EDGES = f"{Path(__file__).parents[2]}/examples/edge_learner.py:EdgeLearner"


def learner(predict, **methods):
    methods = {"update": lambda self, state, answer: None} | methods
    return type("L", (), {"__init__": lambda *_: None, "predict": predict, **methods})


@pytest.fixture(scope="module")
def tree():
    return solve("threshold:n=3")


def test_a_template_forces_its_bound_from_a_learner_in_a_file(cli):
    cli("hunt", "threshold:n=32", "--budget", 0, "-o", "hard.json")
    [result] = cli("simulate", "hard.json", "--learner", EDGES, "--json").json
    assert result["mistakes"] >= result["lower"] >= 156
    assert result["rounds"] == len(result["game"])
    assert not result["randomized"]


@pytest.mark.parametrize(
    ("name", "horizon"),
    [("threshold:n=3", 7), ("gf:n=5,q=3", None), ("intmat:n=4,rank=2", 6), ("gf:n=2,rank=0", 2)],
)
def test_the_record_is_a_realizable_game(name, horizon):
    solved = solve(name, horizon=horizon)
    result, cls = simulate(solved, "memorize"), solved.problem.cls
    witness = cls.function(result.witness)
    assert [(r.state, r.answer) for r in result.game] == list(itertools.pairwise(result.states))
    assert all(cls.apply(witness, r.state) == r.answer for r in result.game)
    assert [r.loss for r in result.game if r.forced] == [1] * solved.value
    assert result.mistakes == sum(r.prediction != r.answer for r in result.game)
    assert horizon in (None, result.rounds)


@pytest.mark.parametrize(
    "convert", [list, np.array, lambda x: np.array(x) > 0, lambda x: tuple(np.array(x, np.uint8))]
)
def test_a_prediction_may_be_a_list_or_an_array(tree, convert):
    converted = simulate(tree, learner(lambda self, x: convert(x)))
    assert converted.to_json() == simulate(tree, learner(lambda self, x: x)).to_json()


@pytest.mark.parametrize("wrong", [None, "1,0,1", (0, 1), (0, 1, 2), (0.0, 1.0, 0.5), np.eye(3), 1])
def test_what_is_not_a_state_is_named_with_its_round(tree, wrong):
    calls = itertools.count(1)
    with pytest.raises(LearnerError, match=r"^in round 2, .* not a state[^\n]*$"):
        simulate(tree, learner(lambda self, x: wrong if next(calls) == 2 else x))


@pytest.mark.parametrize(
    "wrong",
    [[1], {(0, 0, 0): 0.5}, {(0, 0): 1}, {(0, 0, 0): 2, (1, 0, 0): -1}, {(0, 0, 0): np.nan}],
)
def test_what_is_not_a_distribution_is_named_with_its_round(tree, wrong):
    with pytest.raises(LearnerError, match="in round 1, the learner's distribution"):
        simulate(tree, learner(lambda self, x: x, distribution=lambda self, x: wrong))


STATES = list(itertools.product((0, 1), repeat=3))


def test_an_exposed_distribution_gives_the_exact_expectation(tree):
    uniform = dict.fromkeys(STATES, Fraction(1, 8))
    guesser = learner(lambda self, x: random.choice(STATES), distribution=lambda self, x: uniform)
    result = simulate(tree, guesser)
    assert (result.mistakes, result.interval) == (Fraction(7, 8) * result.rounds, None)
    assert result.to_json()["mistakes"] == str(result.mistakes)


@pytest.mark.parametrize("draw", [lambda: random.randrange(8), lambda: np.random.randint(8)])
def test_hidden_randomness_gives_a_seeded_estimate(tree, draw):
    guesser, before = learner(lambda self, x: STATES[draw()]), random.getstate()
    result = simulate(tree, guesser, seed=1)
    low, high = result.interval
    assert low < 7 / 8 * result.rounds < high < low + 0.3
    assert result.game == simulate(tree, guesser, seed=1).game
    assert result.game != simulate(tree, guesser, seed=2).game
    assert random.getstate() == before


def test_a_distribution_that_depends_on_earlier_draws_is_not_called_exact(tree):
    def distribution(self, x):
        self.guess = random.choice(STATES)
        return {self.guess: 1}

    assert simulate(tree, learner(lambda self, x: self.guess, distribution=distribution)).interval


def test_an_estimate_agrees_with_the_exact_expectation(tree):
    exact = simulate(tree, "randomized-halving")
    assert simulate(tree, "randomized-halving", trials=30).mistakes == pytest.approx(exact.mistakes)


BROKEN = """class L:
    def __init__(self, problem):
        print("starting")
        self.left = 2
    def predict(self, x):
        return x
    def update(self, x, y):
        self.left -= 1
        1 / self.left
"""


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (BROKEN, "mine.py:L", "in round 2, the learner's update raised ZeroDivisionError"),
        (BROKEN, "mine.py:L", "(mine.py, line 9)"),
        (BROKEN, "mine.py:M", "does not define M"),
        (BROKEN, "other.py:L", "no such file"),
        (BROKEN, "mine.py", "unknown learner"),
        (BROKEN, "span", "only the linear classes"),
        ("x = 1\ndef (", "mine.py:L", "line 2"),
        ("import sys\nsys.exit(0)", "mine.py:L", "SystemExit"),
        ("L = 3", "mine.py:L", "must be a class"),
        ("class L: pass", "mine.py:L", "before round 1"),
    ],
)
def test_a_broken_learner_gets_one_line(cli, text, name, message):
    cli("solve", "threshold:n=3", "-o", "c.json")
    Path("mine.py").write_text(text)
    done = cli("simulate", "c.json", "--learner", name)
    assert (done.code, done.out) == (2, "")
    assert message in done.err.splitlines()[-1]


def test_the_command_equals_the_library(cli):
    cli("solve", "threshold:n=3", "-o", "c.json")
    assert cli("simulate", "c.json", "--learner", "soa").out == f"{simulate('c.json', 'soa')}\n"
    assert cli("simulate", "c.json").code == 2
    assert "--worst-case" in cli("simulate", "c.json", "--learner", "soa", "--horizon", 2).err
