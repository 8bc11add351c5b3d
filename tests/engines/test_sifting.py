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
from shatterproof_verify.proofs import sifting as checker
from solver_cases import circuits, named_class, value

RINGS = [f"automaton:n={n}" for n in (1, 2, 3, 4, 5, 7)]


def assert_sifted(cls, horizon):
    sifting.solve(bounds := Bounds(Problem(cls, horizon=horizon)), Run())
    assert bounds.lower == bounds.upper == value(cls, horizon)
    certificate = certificate_of(bounds)
    certificate["proofs"]["upper"] = sifting.PROOF
    verdict = shatterproof.verify(certificate)
    assert (verdict.lower, verdict.upper) == (bounds.lower, bounds.upper)
    if bounds.upper:
        certificate["claim"] |= {"lower": None, "upper": bounds.upper - 1}
        del certificate["proofs"]["lower"]
        assert shatterproof.verify(certificate).reason.startswith("mistake bound")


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
    assert result.backing("upper") == "verified by sifting"


@given(circuits(), st.integers(1, 3))
def test_the_checker_lists_just_the_starts_that_fork_at_once(cls, need):
    sieve, maps = checker.Sieve(cls.circuit, lambda: None), maps_of(cls)

    def forks(x):
        parts = [{tuple(f.values()) for f in maps if f[x] == y} for y in {f[x] for f in maps}]
        return sum(plain_littlestone(part) >= need - 1 for part in parts) > 1

    count, starts = sieve.starts(need)
    expected = sorted(cls.index(x) for x in cls.states() if forks(x))
    assert (count, sorted(starts)) == (len(expected), expected)


def test_the_checker_renames_states_as_the_class_does():
    cls = named_class("automaton:n=9")
    for symmetry in cls.symmetries:
        rename = checker._renaming(cls, symmetry)
        for x in cls.states():
            assert rename(cls.index(x)) == cls.index(cls.renamed(symmetry, x))


def test_sifting_proves_nothing_of_a_class_with_no_circuit():
    certificate = shatterproof.solve("threshold:n=2").certificate
    certificate["proofs"]["upper"] = sifting.PROOF
    assert shatterproof.verify(certificate).reason.startswith("proof kind")
