"""The sat and smt engines, and solver-guided search."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, settings

import shatterproof
from shatterproof.engines.evolution import guided, lemmas, sat, smt
from shatterproof.engines.evolution.solvers import oracle, race
from shatterproof.inputs.python import python_class
from shatterproof.planner.certifying import certificate_of, certified_result
from shatterproof.planner.plan import Plan
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from solver_cases import NAMED, games, named_class, value


def settled(engine, problem, proof_limit=10**6):
    """Run an engine's work in this process."""
    bounds = Bounds(problem)
    lemmas.solve(bounds, without="span")
    for side, bound, proof in engine.findings(problem, 0, bounds.upper, proof_limit):
        (bounds.raise_lower if side == "lower" else bounds.cut_upper)(bound, proof)
    return bounds


def assert_verified(bounds, expected):
    verdict = shatterproof.verify(certificate_of(bounds))
    assert (verdict.lower, verdict.upper) == (expected, expected), verdict


@pytest.mark.parametrize("engine", [sat, smt])
@given(games())
def test_the_engines_agree_with_enumeration(engine, game):
    cls, horizon, start, expected = game
    assert_verified(settled(engine, Problem(cls, "evolution", horizon, start)), expected)


@settings(max_examples=25)
@given(games())
def test_the_refuter_alone_agrees_with_enumeration(game):
    cls, horizon, start, expected = game
    advance = race.Attempt.advance

    def refuter_only(attempt, group, k, turn):
        return None if group is race.level else advance(attempt, group, k, turn)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(race.Attempt, "advance", refuter_only)
        assert_verified(settled(sat, Problem(cls, "evolution", horizon, start)), expected)


@settings(max_examples=25)
@given(games())
def test_a_glance_at_every_depth_agrees_with_enumeration(game):
    cls, horizon, start, expected = game
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(race, "GLANCE_DEPTH", 0)
        assert_verified(settled(sat, Problem(cls, "evolution", horizon, start)), expected)


@pytest.mark.parametrize("engine", [sat, smt])
def test_a_turn_that_runs_out_proves_nothing(engine, monkeypatch):
    monkeypatch.setattr(race, "FIRST_TURN", 1)
    assert_verified(settled(engine, Problem(named_class("threshold:n=4"), horizon=6)), 5)


def test_a_proof_past_the_limit_is_left_out():
    bounds = settled(sat, Problem(named_class("threshold:n=4"), horizon=6), proof_limit=1)
    assert (bounds.upper, bounds.proved["upper"]) == (5, 6)


def test_a_formula_that_outgrows_memory_ends_the_work(monkeypatch):
    monkeypatch.setattr(race, "MAX_CLAUSES", 3000)
    findings = sat.findings(Problem(named_class("threshold:n=4"), horizon=6), 0, 6, 0)
    assert next(findings).side == "lower"
    with pytest.raises(TooLarge):
        list(findings)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("threshold:n=4 --horizon 6 --engine sat", 5),
        ("threshold:n=4 --horizon 6 --engine smt", 5),
        ("gf:n=4 --horizon 5 --engine sat", 4),
        ("gf:n=3,q=3,rank=1 --horizon 4 --start 2,0,2 --engine sat", 2),
        ("intmat:n=3,rank=2 --horizon 3 --engine smt", 3),
        ("intmat:n=3,rank=1 --start 12,-20,30 --engine smt", 2),
        ("intmat:n=2 --start 0,-4 --engine smt", 2),
        ("intmat:n=3,rank=0 --engine smt", 0),
        ("threshold:n=7,degree=1,symmetric=true", 2),
        ("threshold:n=7,degree=2,symmetric=true", 7),
        pytest.param("threshold:n=5 --horizon 7 --engine sat", 6, marks=pytest.mark.slow),
        pytest.param("threshold:n=6 --horizon 8 --engine sat", 7, marks=pytest.mark.slow),
        pytest.param("gf:n=6 --horizon 7 --engine sat", 6, marks=pytest.mark.slow),
        pytest.param("threshold:n=6,symmetric=true", 6, marks=pytest.mark.slow),
    ],
)
def test_known_values_from_the_command_line(cli, arguments, expected):
    [result] = cli("solve", *arguments.split(), "--json").json
    assert (result["lower"], result["upper"]) == (expected, expected)
    assert result["certified"] == ["lower", "upper"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("threshold:n=12 --horizon 40 --engine sat", ["clauses", "--engine search"]),
        ("gf:n=30 --horizon 30 --engine smt", ["clauses", "--engine linear"]),
        ("gf:n=1000 --horizon 2 --engine sat", ["limit", "--engine linear"]),
        ("intmat:n=40 --engine smt", ["products", "--engine linear"]),
        ("intmat:n=2 --horizon 2 --engine sat", ["--engine smt"]),
    ],
)
def test_what_cannot_fit_is_refused(cli, arguments, words):
    finished = cli("solve", *arguments.split())
    assert finished.code == 2
    assert all(word in finished.err for word in words), finished.err


def searched(problem, proof_limit=0):
    bounds = Bounds(problem)
    guided.solve(bounds, Run())
    sat.certify(bounds, Run(proof_conflicts=proof_limit))
    assert bounds.exact
    assert shatterproof.verify(certificate_of(bounds)).lower == bounds.lower
    return bounds


@settings(max_examples=100)
@given(games())
def test_guided_search_agrees_with_enumeration(game):
    cls, horizon, start, expected = game
    assert searched(Problem(cls, "evolution", horizon, start)).lower == expected


@pytest.mark.parametrize("name", [name for name in NAMED if "threshold" in name])
def test_guided_search_up_to_symmetry_from_any_start(name, monkeypatch):
    monkeypatch.setattr(oracle, "SPARE_CLAUSES", 20)  # the solver is replaced again and again
    cls = named_class(name)
    for start in cls.states():
        assert searched(Problem(cls, start=start)).lower == value(cls, None, start)


def test_node_symmetry_changes_no_value_at_five_nodes():
    cls = named_class("threshold:n=5,symmetric=true")
    for start in [(0, 1, 0, 0, 1), (1, 0, 1, 1, 0), (0, 0, 1, 0, 0)]:
        plain = guided.GuidedSearch(cls.coding, Run())
        plain.kinds = ()
        found = searched(Problem(cls, start=start)).lower
        assert plain.plan(start, 32, found)
        assert not plain.plan(start, 32, found + 1)


def test_guided_search_certifies_its_upper_bound_by_refutation():
    assert_verified(searched(Problem(named_class("threshold:n=3,symmetric=true")), 10**6), 2)


@pytest.mark.parametrize("keys", ["n=3", "n=4,degree=2", "n=3,weights=signed"])
def test_a_class_that_cannot_list_its_members_gets_a_learner_through_its_circuit(keys, monkeypatch):
    name = f"threshold:{keys},symmetric=true"
    listed = named_class(name)
    cases = [(horizon, x) for horizon in (None, 3) for x in (None, *listed.states())]
    expected = {case: value(listed, *case) for case in cases}
    monkeypatch.setattr("shatterproof_model.classes.matrices.MAX_LISTED_ROWS", 1)
    kinds = set()
    for (horizon, start), truth in expected.items():
        result = shatterproof.solve(name, horizon=horizon, start=start)
        assert (result.value, result.certified) == (truth, ["lower", "upper"])
        forged = result.certificate
        kinds.add(forged["proofs"]["upper"]["kind"])
        if truth:
            del forged["proofs"]["lower"]
            forged["claim"] |= {"lower": None, "upper": truth - 1}
            for compile in (False, True):
                assert not shatterproof.verify(forged, compile=compile)
    assert "learner" in kinds
    with pytest.raises(shatterproof.TooLarge):
        list(shatterproof.get_class(name))


def test_guided_search_ends_a_forced_run_that_would_take_for_ever():
    def counter(c):
        x, step = c.state(60), c.bit()
        return [x[0] | step, *(x[i] ^ c.all(x[1:i]) for i in range(1, 60))]

    bounds = Bounds(Problem(python_class(counter), start=(0,) * 60))
    guided.solve(bounds, Run(time.monotonic() + 60))
    assert (bounds.lower, bounds.upper) == (1, 1)


def test_symmetric_networks_on_six_nodes_need_no_horizon():
    assert shatterproof.solve("threshold:n=6,symmetric=true", proof_limit=0).value == 6


def test_a_timeout_keeps_the_bounds_so_far():
    def stop_soon(bounds):
        if bounds.lower >= 3:
            run.deadline = min(run.deadline, time.monotonic() + 0.2)

    run = Run()
    bounds = Bounds(Problem(named_class("threshold:n=8"), horizon=11), stop_soon)
    plan = Plan(bounds)
    result = certified_result(plan, lambda: plan.settle(run, "sat"), run)
    assert 3 <= result.lower < result.upper == 11


def children(pid):
    files = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for file in files for child in file.read_text().split()]


def is_running(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux's /proc")
@pytest.mark.parametrize(
    ("engine", "number"), [("sat", signal.SIGINT), ("smt", signal.SIGINT), ("sat", signal.SIGKILL)]
)
def test_a_signal_leaves_no_solver_behind(engine, number):
    command = [sys.executable, "-m", "shatterproof", "solve", "threshold:n=8", "--horizon", "11"]
    with subprocess.Popen(
        [*command, "--engine", engine, "--json", "--timeout", "120"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stderr.readline()  # the first line of progress
        [solver] = children(process.pid)
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        out, err = process.communicate()
    if number == signal.SIGINT:
        assert (process.returncode, json.loads(out)["upper"]) == (130, 11)
        assert "Traceback" not in err
        assert not is_running(solver)
    deadline = time.monotonic() + 60
    while is_running(solver):
        assert time.monotonic() < deadline
        time.sleep(0.05)
