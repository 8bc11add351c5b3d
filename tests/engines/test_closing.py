"""Closing the game with no horizon: the last fork, the acyclic lemma and templates by SAT."""

import itertools
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shatterproof
from enumeration import maps_of, wirings
from shatterproof import get_class
from shatterproof.engines.evolution import lemmas, sat
from shatterproof.engines.evolution.solvers import last_fork, race
from shatterproof.engines.evolution.solvers.last_fork import find_last_fork
from shatterproof.engines.evolution.solvers.templates import templates
from shatterproof.planner.certifying import certificate_of
from shatterproof.runtime.bounds import Bounds
from shatterproof_model.problem import Problem
from shatterproof_verify.proofs import check_side
from shatterproof_verify.proofs.lemma import acyclic
from solver_cases import games, value

CASCADE = Path(__file__).parents[1] / "data/faults/cascade.txt"


def wiring(*edges):
    edges = [edge.split() for edge in edges]
    nodes = list(dict.fromkeys(node for edge in edges for node in edge[:2]))
    return get_class({"family": "wiring", "nodes": nodes, "edges": edges})


def plain_last_fork(cls):
    maps, states = maps_of(cls), list(cls.states())
    alive, last = [(x, maps) for x in states], 0
    for t in range(1, len(states) + 1):
        parted = [(x, group, {f[x] for f in group}) for x, group in alive]
        last = t if any(len(images) > 1 for *_, images in parted) else last
        alive = [(y, [f for f in group if f[x] == y]) for x, group, ys in parted for y in ys]
    return last


@st.composite
def wired_problems(draw, classes):
    cls = draw(classes)
    start = draw(st.none() | st.sampled_from(list(cls.states())))
    return Problem(cls, "evolution", draw(st.none() | st.integers(1, 4)), start)


@st.composite
def split_wirings(draw):
    halves = [draw(wirings(3, 4)).description for _ in "ab"]
    nodes = [f"{v}{k}" for k, half in enumerate(halves) for v in half["nodes"]]
    edges = [[f"{a}{k}", f"{b}{k}", w] for k, h in enumerate(halves) for a, b, w in h["edges"]]
    return get_class({"family": "wiring", "nodes": draw(st.permutations(nodes)), "edges": edges})


@given(games())
def test_the_last_fork_is_the_one_that_enumeration_finds(game):
    cls, _, start, _ = game
    expected, found = plain_last_fork(cls), find_last_fork(Problem(cls, start=start))
    assert (found.round if found else cls.state_count) == expected
    assert value(cls, expected, start) == value(cls, None, start)


@settings(max_examples=150)
@given(wirings(5, 6))
def test_the_acyclic_lemma_bounds_the_last_fork(cls):
    bound = dict(lemmas.ceilings(Problem(cls))).get("acyclic")
    assert bound == acyclic(Problem(cls))
    assert bound is None or plain_last_fork(cls) <= bound


@given(wired_problems(wirings()))
def test_templates_by_sat_are_verified(problem):
    expected = value(problem.cls, problem.horizon, problem.start)
    found = list(templates(problem, 0, 99))
    for _, bound, proof in found:
        assert check_side(problem, "lower", bound, proof, lambda: None) == "template"
        assert bound <= expected
    assert found or problem.start is not None or not expected


@given(wired_problems(split_wirings()))
def test_a_wiring_in_pieces_is_solved_whole(problem):
    result = shatterproof.solve(problem.cls, horizon=problem.horizon, start=problem.start)
    assert result.value == value(problem.cls, problem.horizon, problem.start)


@settings(max_examples=25)
@given(games())
def test_a_stalled_race_still_cuts_the_upper_bound_soundly(game):
    cls, horizon, start, expected = game
    bounds = Bounds(problem := Problem(cls, "evolution", horizon, start))
    lemmas.solve(bounds)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(race, "CLAUSES_PER_CONFLICT", 0)
        for side, bound, proof in sat.findings(problem, 0, bounds.upper, 10**6, effort=1):
            (bounds.raise_lower if side == "lower" else bounds.cut_upper)(bound, proof)
    verdict = shatterproof.verify(certificate_of(bounds))
    assert verdict.lower <= expected <= verdict.upper == bounds.upper


def test_a_cascade_needs_no_search_of_its_starts():
    result = shatterproof.solve(f"wiring:{CASCADE}")
    assert (result.value, result.positions) == (3, 0)
    assert result.backing("upper") == "verified by acyclic lemma"


def test_a_comb_of_sixty_nodes_is_closed():
    path = [f"p{a} p{b} 1" for a, b in itertools.pairwise(range(31))]
    result = shatterproof.solve(wiring(*path, *(f"p{i} t{i} 1" for i in range(29))))
    assert (result.value, result.certified) == (30, ["lower", "upper"])


def test_with_no_last_fork_and_too_many_states_sat_asks_for_a_horizon(monkeypatch):
    monkeypatch.setattr(last_fork, "MAX_ROUNDS", 2)
    with pytest.raises(shatterproof.TooLarge, match="give a horizon"):
        list(sat.findings(Problem(get_class("automaton:n=30")), 0, 8, 0))
