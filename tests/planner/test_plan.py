"""The planner's choice of method, and its sharing of the time."""

import itertools

import pytest

import shatterproof
from enumeration import evolution_complexity
from shatterproof import InputError, get_class
from shatterproof.engines.evolution import search
from shatterproof.planner import hunts, methods, plan
from shatterproof.runtime import run
from shatterproof.runtime.bounds import Bounds
from shatterproof_model.problem import Problem


def test_a_result_names_the_method_behind_each_side():
    assert shatterproof.solve("threshold:n=4").methods == {
        "lower": "recursion",
        "upper": "recursion",
    }
    assert shatterproof.solve("gf:n=3").methods == {"lower": "chain", "upper": "lemma"}
    assert shatterproof.hunt("threshold:n=32").methods["lower"] == "construction"


def test_too_many_starts_go_to_one_formula(monkeypatch):
    monkeypatch.setattr(methods, "FEW_STARTS", 0)
    monkeypatch.setattr(search, "spaces_obstacle", lambda problem: "it cannot be listed")
    result = shatterproof.solve("automaton:n=3", horizon=5, proof_limit=10**6)
    assert result.value == evolution_complexity(get_class("automaton:n=3"), 5)
    assert (result.methods["lower"], result.certified) == ("SAT", ["lower", "upper"])


def test_an_engine_refuses_another_question():
    with pytest.raises(InputError, match="does not compute evolution with loss"):
        shatterproof.solve("threshold:n=2", loss="hamming", engine="sat")


@pytest.mark.parametrize("step", [1, 7, 40])
def test_a_solve_that_runs_out_of_time_has_hunted_for_half_of_it(monkeypatch, step):
    """On a made-up clock, the exact method never ends and each step of the hunt finds one more."""
    now = [0.0]

    class Clock:
        monotonic = staticmethod(lambda: now[0])

    def never_ending(bounds, work, chosen):
        while True:
            now[0] += 1
            work.poll()

    def steps(bounds, work, seed, hurried):
        for found in itertools.count(1):
            now[0] += step
            work.poll()
            bounds.raise_lower(found)
            yield

    for module in (plan, run):
        monkeypatch.setattr(module, "time", Clock)
    monkeypatch.setattr(plan, "settle", never_ending)
    monkeypatch.setattr(plan.Plan, "open", lambda self: None)
    monkeypatch.setattr(hunts, "steps", steps)
    bounds = Bounds(Problem(get_class("threshold:n=3")))
    with pytest.raises(run.Stop):
        plan.Plan(bounds).solve(run.Run(deadline=1000))
    assert 500 // step <= bounds.lower <= 700 // step
