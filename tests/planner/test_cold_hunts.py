"""What a hunt does while its kernels compile."""

from concurrent.futures import Future

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enumeration import evolution_complexity, tables, wirings
from shatterproof import get_class, hunt
from shatterproof.engines.evolution import search
from shatterproof.engines.evolution.search import stand_in
from shatterproof.engines.evolution.search.arena import Arena
from shatterproof.engines.hunting import annealing
from shatterproof.planner import hunts
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.problem import Problem


@pytest.fixture(scope="module")
def started():
    """The kernels that were asked for. None is ever ready."""
    asked = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "MAX_STAND_IN_STATES", 1 << 14)
        patch.setattr(Arena, "compiled", lambda self: asked.append("search") or Future())
        patch.setattr(annealing, "prepare", lambda call: asked.append("anneal") or Future())
        patch.setattr(Arena, "search", None)
        yield asked


@given(tables() | wirings(), st.sampled_from([None, 1, 3]), st.sampled_from([-1, 1000]))
@settings(max_examples=30)
def test_python_reaches_the_true_value_under_a_timeout(started, cls, horizon, seconds):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stand_in, "SEARCH_SECONDS", seconds)
        result = hunt(cls, horizon=horizon, timeout=1000)
    assert result.lower == evolution_complexity(cls, horizon)
    assert "lower" in result.certified


def test_a_hunt_starts_every_kernel_before_it_waits(started):
    started.clear()
    bounds = Bounds(Problem(get_class("threshold:n=4,weights=signed")))
    assert any(isinstance(step, Future) for step in hunts.steps(bounds, Run()))
    assert started == ["anneal", "search"]


def test_the_kernel_relieves_python(started):
    problem, compiled = Problem(get_class("threshold:n=3")), Future()
    compiled.set_result(None)
    with pytest.raises(search.Relieved):
        stand_in.StandIn(Arena(problem), compiled).search(None, 0, None)
