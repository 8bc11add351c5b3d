"""Every family, through every method, measure, learner and picture that accepts it."""

import functools
import math
from xml.etree import ElementTree

import pytest
from definitions import INFINITE, SAMPLES
from records import record_value

import shatterproof
from enumeration import linear_program, plain_ds, plain_evolution, plain_littlestone
from game_definitions import flow_dimension, natarajan, online_value, self_directed
from shatterproof import LEARNERS, InputError, get_class
from shatterproof.planner.certifying import certified_result
from shatterproof.planner.methods import METHODS, settle
from shatterproof.planner.plan import Plan
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof.words.classes import describe
from shatterproof_model.families import family_names
from shatterproof_model.games import MEASURES
from shatterproof_model.problem import Problem

CLASSES = {get_class(name, labels=True): functions for name, functions in SAMPLES}
every_class = pytest.mark.parametrize("cls", CLASSES, ids=lambda cls: cls.name)
every_system = pytest.mark.parametrize(
    "cls", [cls for cls in CLASSES if cls.dynamical], ids=lambda cls: cls.name
)


def rows(cls):
    return {tuple(f[x] for x in CLASSES[cls][0]) for f in CLASSES[cls]}


@functools.cache
def evolution(cls, horizon=None):
    return plain_evolution(CLASSES[cls], horizon)


def minimax(measure):
    def value(cls):
        starts = CLASSES[cls][0]
        return pytest.approx(max(linear_program(CLASSES[cls], measure, 2, x) for x in starts))

    return {"horizon": 2}, value


# Each measure's options, and its value by enumeration.
DEFINITIONS = {
    "evolution": ({}, evolution),
    "evolution-dimension": (
        {"gamma": "1/2"},
        lambda cls: max(d for d in range(12) if 2 * evolution(cls, d) >= d),
    ),
    "flow-dimension": ({"horizon": 3}, lambda cls: flow_dimension(CLASSES[cls], 3)),
    "littlestone": ({}, lambda cls: plain_littlestone(rows(cls))),
    "ds": ({}, lambda cls: plain_ds(rows(cls))),
    "natarajan": ({}, lambda cls: natarajan(rows(cls))),
    "vc": ({}, lambda cls: natarajan(rows(cls))),
    "self-directed": ({}, lambda cls: self_directed(rows(cls))),
    "randomized-littlestone": ({}, lambda cls: online_value(rows(cls), coins=True)),
    "randomized": minimax("randomized"),
    "markov-regret": minimax("markov-regret"),
    "flow-regret": minimax("flow-regret"),
}


def test_every_family_and_measure_takes_part():
    assert {cls.family for cls in CLASSES} | INFINITE == set(family_names())
    assert DEFINITIONS.keys() == MEASURES.keys()


@every_class
def test_the_members_are_those_of_the_definition(cls):
    states, spaces = list(CLASSES[cls][0]), cls.spaces
    assert set(cls.states()) == set(states)
    assert [cls.index(x) for x in cls.states()] == list(range(cls.state_count))
    members = [cls.function(f) for f in spaces.members(spaces.everything)]
    assert {tuple(cls.apply(f, x) for x in states) for f in members} == rows(cls)
    assert shatterproof.size(cls) == len(rows(cls)) <= cls.size_bound
    images = (set(column) for column in zip(*rows(cls), strict=True))
    assert shatterproof.largest_projection(cls) == max(map(len, images))


@every_system
def test_what_a_class_offers_is_true(cls):
    functions = CLASSES[cls]
    if cls.interchangeable_nodes:
        for move in (lambda x: (*x[1:], x[0]), lambda x: (*x[:2][::-1], *x[2:])):
            assert all({move(x): move(y) for x, y in f.items()} in functions for f in functions)
    if cls.monotone:
        pairs = [(x, z) for x in functions[0] for z in functions[0] if all(map(int.__le__, x, z))]
        assert all(all(map(int.__le__, f[x], f[z])) for f in functions for x, z in pairs)
    if cls.factors:
        rules = ({tuple(y[i] for y in row) for row in rows(cls)} for i in range(cls.n))
        assert math.prod(map(len, rules)) == len(rows(cls))
    assert shatterproof.solve(cls).value == evolution(cls)


@every_class
@pytest.mark.parametrize("measure", DEFINITIONS)
def test_every_measure(cls, measure):
    options, definition = DEFINITIONS[measure]
    many_labels = len({y for row in rows(cls) for y in row}) > 2
    if not (MEASURES[measure].takes_labels or cls.dynamical) or (measure == "vc" and many_labels):
        with pytest.raises(InputError, match="labels"):
            shatterproof.solve(cls, measure=measure, **options)
        return
    if measure.startswith("flow") and cls.order > 1:
        with pytest.raises(InputError, match="order 1"):
            shatterproof.solve(cls, measure=measure, **options)
        return
    result = shatterproof.solve(cls, measure=measure, **options)
    if measure == "markov-regret" and (cls.order > 1 or not cls.dynamical):
        assert result.value == pytest.approx(
            record_value(cls, regret="markov", coins=True, rounds=2)
        )
        return
    assert (result.value, result.certified) == (definition(cls), ["lower", "upper"])


def applicable_methods():
    for cls in CLASSES:
        for question in ["evolution"] * cls.dynamical + ["littlestone"]:
            problem = Problem(cls, question, 3 if question == "evolution" else None)
            methods = {m.solve: m for m in METHODS if m.question in (question, None) and m.final}
            for method in methods.values():
                if not method.obstacle(problem):
                    yield pytest.param(problem, method, id=f"{cls.name}-{question}-{method.name}")


@pytest.mark.parametrize(("problem", "method"), list(applicable_methods()))
def test_every_method(problem, method):
    cls, plan, run = problem.cls, Plan(Bounds(problem)), Run(jobs=1)
    result = certified_result(plan, lambda: settle(plan.bounds, run, [method]), run)
    expected = evolution(cls, 3) if problem.horizon else plain_littlestone(rows(cls))
    assert (result.value, result.certified) == (expected, ["lower", "upper"])


@every_system
def test_every_learner_errs_as_often_as_is_forced_and_the_optimal_one_no_more(cls):
    result, played = shatterproof.solve(cls, horizon=4), {}
    for learner in LEARNERS:
        try:
            played[learner] = game = shatterproof.simulate(result, learner)
        except InputError:
            continue
        assert game.mistakes >= evolution(cls, 4) / (1 + game.randomized) - 1e-9
        pairs = list(zip(game.states, game.states[1:], strict=False))
        assert any(all(f[x] == y for x, y in pairs) for f in CLASSES[cls])
    assert played.keys() >= {"optimal", "randomized-optimal", "soa", "halving", "memorize"}
    assert shatterproof.worst_case(cls, "optimal", horizon=4).mistakes == evolution(cls, 4)


@every_system
def test_streams_and_pictures(cls, tmp_path):
    result = shatterproof.solve(cls)
    shatterproof.write_streams(result, tmp_path / "streams.jsonl", noise=0.2 * (cls.order == 1))
    assert shatterproof.verify(tmp_path / "streams.jsonl").lower == evolution(cls)
    for options in ({}, {"learner": "halving"}):
        shatterproof.draw(result, tmp_path / "figure.svg", **options)
        assert ElementTree.parse(tmp_path / "figure.svg").getroot().tag.endswith("svg")
    shatterproof.draw(result, tmp_path / "page.html")
    assert "<script" in (tmp_path / "page.html").read_text("utf-8")
    assert f"= {result.value} for {describe(cls).title}" in shatterproof.explain(result).title
