"""The optimal learner predicts the same whether Python or compiled code rates the answers."""

import functools
import random
from concurrent.futures import Future

import pytest

from enumeration import table
from positions import value_of
from shatterproof import get_class
from shatterproof.engines.evolution import midgame, search
from shatterproof.play.learners.optimal import Optimal
from shatterproof_model.problem import Problem

DRAW = random.Random(0)
CLASSES = [
    "threshold:n=4",
    "threshold:n=3,weights=signed",
    "voter:n=3,q=3",
    table([DRAW.choices(range(8), k=8) for _ in range(300)]),
]


@pytest.mark.parametrize("horizon", [None, 3])
@pytest.mark.parametrize("name", CLASSES, ids=range(len(CLASSES)))
def test_each_prediction_is_the_first_that_leaves_the_hardest_game(monkeypatch, name, horizon):
    monkeypatch.setattr(search, "is_small", lambda problem: False)
    monkeypatch.setattr(search, "tiny_obstacle", lambda problem: "compiled code is faster")
    monkeypatch.setattr(midgame, "QUICK_WORK", 2000)
    cls, draw, calls = get_class(name), random.Random(1), []
    compiled = midgame.MidgameSearch._forces_compiled
    monkeypatch.setattr(
        midgame.MidgameSearch, "_forces_compiled", lambda *a: calls.append(a) or compiled(*a)
    )
    problem, spaces, states = Problem(cls, horizon=horizon), cls.spaces, list(cls.states())
    value = functools.partial(value_of, spaces)
    for _ in range(15):
        learner, space, x, left = Optimal(problem), spaces.everything, draw.choice(states), horizon
        for _ in range(horizon or 6):
            parts, left = dict(spaces.successors(space, x)), left and left - 1
            values = {y: value(part, y, left) for y, part in parts.items()}
            assert learner.predict(x) == max(values, key=values.get)
            y = max(parts, key=lambda y: values[y] + 2 * draw.random())
            learner.update(x, y)
            space, x = parts[y], y if draw.random() < 0.9 else draw.choice(states)
    assert calls
    assert Optimal.bound(problem) == max(value(spaces.everything, x, horizon) for x in states)


def test_python_stands_in_until_the_kernel_is_compiled(monkeypatch):
    monkeypatch.setattr(search, "is_small", lambda problem: False)
    monkeypatch.setattr(search, "tiny_obstacle", lambda problem: "compiled code is faster")
    monkeypatch.setattr(
        "shatterproof.engines.evolution.search.arena.Arena.compiled", lambda _: Future()
    )
    monkeypatch.setattr(search, "MAX_STAND_IN_STATES", 16)
    monkeypatch.delattr(midgame.MidgameSearch, "_forces_compiled")
    assert Optimal.bound(Problem(get_class("threshold:n=4"))) == 5
