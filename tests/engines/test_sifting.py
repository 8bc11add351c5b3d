import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shatterproof
from enumeration import maps_of, plain_littlestone, rows_of
from shatterproof.engines.evolution import sifting
from shatterproof.planner.certifying import certificate_of
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.problem import Problem
from solver_cases import circuits, named_class, value

RINGS = [f"automaton:n={n}" for n in (1, 2, 3, 4, 5, 7)]


def assert_sifted(cls, horizon):
    sifting.solve(bounds := Bounds(Problem(cls, horizon=horizon)), Run(proof_limit=0))
    assert bounds.lower == bounds.upper == value(cls, horizon)
    assert shatterproof.verify(certificate_of(bounds)).lower == bounds.lower


@settings(max_examples=150)
@given(circuits(), st.none() | st.integers(0, 3))
def test_sifting_agrees_with_enumeration(cls, horizon):
    assert_sifted(cls, horizon)
    spaces = sifting.LocalSpaces(Problem(cls))
    assert spaces.ceiling(spaces.everything) == plain_littlestone(rows_of(cls))


@pytest.mark.parametrize("name", RINGS)
def test_sifting_a_ring(name):
    assert_sifted(named_class(name), None if name[-1] < "7" else 2)


@pytest.mark.parametrize("name", RINGS[:5])
def test_no_start_is_dropped_that_forks_at_once(name):
    cls = named_class(name)
    spaces, maps = sifting.LocalSpaces(Problem(cls)), maps_of(cls)
    tables = {tuple(f.items()) for f in maps}
    for g in cls.symmetries:
        moved = [{cls.renamed(g, x): cls.renamed(g, y) for x, y in f.items()} for f in maps]
        assert {tuple((x, f[x]) for x in maps[0]) for f in moved} == tables
    for need in (1, 2, 3):
        kept = set(sifting.one_of_each_orbit(spaces.starts(need), cls.symmetries))
        states = {x for x in cls.states() if cls.index(x) in kept}
        for _ in range(2 * cls.n):
            states |= {cls.renamed(g, x) for x in states for g in cls.symmetries}
        assert set(map(cls.index, states)) == set(spaces.starts(need))
        for x in set(cls.states()) - states:
            images = {f[x] for f in maps}
            parts = [[f for f in maps if f[x] == y] for y in images]
            values = [plain_littlestone({tuple(f.values()) for f in part}) for part in parts]
            assert sorted(values)[-2] < need - 1


def test_the_planner_sifts_a_large_ring():
    result = shatterproof.solve("automaton:n=20", engine="search")
    assert (result.value, result.methods["upper"]) == (3, "sifting of starts")


@pytest.mark.parametrize(("limit", "sifts"), [(None, True), (1 << 17, False)])
def test_a_middling_ring_is_sifted_unless_each_start_may_be_checked(limit, sifts):
    result = shatterproof.solve("automaton:n=13", proof_limit=limit)
    assert (result.lower, result.upper) == (3, 3)
    assert ("upper" in result.certified) != sifts
