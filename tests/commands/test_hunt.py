import itertools
import math
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shatterproof
from enumeration import evolution_complexity, tables, wirings
from shatterproof.commands.hunt import hunt
from shatterproof.engines.hunting import wins
from shatterproof.engines.hunting.constructions import opening
from shatterproof.engines.hunting.counters import best_counters
from shatterproof.engines.hunting.pulsers import Pulser
from shatterproof.inputs.names import get_problems
from shatterproof.planner.annealers import annealers
from shatterproof.planner.certifying import certificate_of
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run


def bounds_of(cls, horizon=None):
    [problem] = get_problems(cls, horizon=horizon)
    return Bounds(problem)


def taken(steps):
    """The steps alone, waiting for any kernel that is being compiled."""
    return (step for step in steps if step is None or step.result())


def verified(bounds):
    return shatterproof.verify(certificate_of(bounds)).lower


def test_the_opening_matches_every_counter_up_to_256_nodes():
    """The counters by plain enumeration: up to four selector cycles, and every data cycle."""
    cheapest = {}
    for count in range(1, 5):
        for lengths in itertools.combinations(range(2, 20), count):
            period = math.lcm(*lengths)
            cheapest[period] = min(sum(lengths), cheapest.get(period, 999))
    shapes = [(period, cost) for period, cost in cheapest.items() if period < 300 and cost < 26]
    for n in range(5, 257):
        best = max(
            min(period, n - cost - q) * q
            for period, cost in shapes
            for q in range(max(1, n // 3 - 8), n - cost)
            if math.gcd(period, q) == 1
        )
        assert best_counters(n, n, 1 << 15)[0].mistakes(1 << 15) >= best


@pytest.mark.parametrize(
    ("n", "mistakes"), [(9, 10), (12, 16), (13, 21), (24, 78), (32, 156), (64, 725), (256, 14399)]
)
def test_the_opening_is_verified(n, mistakes):
    opening(bounds := bounds_of(f"threshold:n={n}"))
    assert verified(bounds) == mistakes


@given(st.integers(1, 40), st.integers(0, 40), st.integers(0, 300))
def test_counters_force_what_they_promise_within_the_degree_and_the_horizon(n, degree, horizon):
    for counter in best_counters(n, degree, horizon, 4):
        bounds = bounds_of(f"threshold:n={n},degree={degree}", horizon)
        counter.draft(horizon).report(bounds, n)
        assert verified(bounds) == counter.mistakes(horizon)


@pytest.mark.parametrize(
    ("pulsing", "exposing", "workers"),
    [((3,), (4,), 3), ((2, 3), (5, 7), 8), ((2, 3, 5), (7, 11, 13), 20), ((7,), (2, 3), 9)],
)
def test_pulsers_force_what_they_promise(pulsing, exposing, workers):
    pulser, n = Pulser(pulsing, exposing, workers), 2 * sum(pulsing + exposing) + workers
    bounds = bounds_of(f"threshold:n={n},weights=signed")
    pulser.draft(10**6).report(bounds, n)
    assert verified(bounds) == pulser.mistakes(10**6)


def test_the_opening_imports_nothing_heavy():
    script = (
        "import sys; from shatterproof import hunt; hunt('threshold:n=32');"
        "assert not {'numba', 'numpy', 'sympy', 'pysat'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@given(st.one_of(tables(), wirings()), st.sampled_from([None, 1, 2, 3]))
def test_a_hunt_reaches_the_true_value_of_a_small_class(cls, horizon):
    result = hunt(cls, horizon=horizon)
    assert result.lower == evolution_complexity(cls, horizon)
    assert "lower" in result.certified


@pytest.mark.parametrize(("name", "value"), [("n=4", 5), ("n=3,weights=signed", 4)])
def test_the_rounds_above_the_compiled_recursion_are_exact(monkeypatch, name, value):
    monkeypatch.setattr(wins, "STEP_WORK", 200)
    bounds = bounds_of(f"threshold:{name}")
    search = wins.steps(bounds.problem.cls, bounds, Run())
    assert sum(1 for _ in taken(search)) > 5
    assert verified(bounds) == value


@settings(max_examples=25)
@given(
    st.one_of(
        wirings(8, 40),
        st.builds(
            "threshold:n={},degree={},weights={},symmetric={}".format,
            st.sampled_from([1, 3, 7, 12, 70]),
            st.sampled_from([0, 1, 2, 3, 70]),
            st.sampled_from(["binary", "signed"]),
            st.sampled_from(["true", "false"]),
        ),
    ),
    st.sampled_from([4, 1000]),
    st.integers(0, 9),
)
def test_every_annealed_template_is_verified(cls, horizon, seed):
    bounds = bounds_of(cls, horizon)
    bounds.on_change = lambda bounds: found.append(verified(bounds) == bounds.lower)
    found = []
    search = annealers(bounds, None, Run(), seed, jobs=1)[0]
    list(itertools.islice(taken(search), 5))
    assert all(found)


@pytest.mark.parametrize("name", ["n=12,weights=signed"])
def test_the_search_beats_the_constructions_in_the_variants(name):
    built, found = (hunt(f"threshold:{name}", budget=budget) for budget in (0, 60))
    assert found.lower > built.lower
    assert found.backing("lower") == "verified by template"


def test_the_search_beats_the_counter_at_nine_nodes():
    result = hunt("threshold:n=9", budget=100)
    assert (result.lower, result.backing("lower")) == (12, "verified by tree")


@pytest.mark.slow
def test_the_default_hunt_reaches_fourteen_at_ten_nodes():
    assert shatterproof.verify(hunt("threshold:n=10")).lower == 14


def test_a_tree_from_fewer_nodes_is_padded(monkeypatch):
    monkeypatch.setattr(wins, "MAX_CELLS", 3**4 * 2**4)
    bounds = bounds_of("threshold:n=6,weights=signed")
    smaller = wins.searchable(bounds.problem)
    list(taken(wins.steps(smaller, bounds, Run())))
    assert (smaller.n, verified(bounds)) == (4, 7)


def test_a_range_never_falls():
    results = hunt("threshold:n=28..40,degree=2", budget=3, horizon=50)
    assert [r.lower for r in results] == sorted(r.lower for r in results)
    assert all("lower" in r.certified for r in results)


@pytest.mark.parametrize(
    ("name", "value"), [("gf:n=64", 64), ("intmat:n=9,rank=3", 4), ("automaton:n=20", 2)]
)
def test_other_families(name, value):
    assert shatterproof.verify(hunt(name, budget=100)).lower >= value


def test_a_budget_repeats_byte_for_byte(cli):
    for file in ("a.json", "b.json"):
        assert cli("hunt", "threshold:n=16,degree=3", "--budget", 20, "-o", file).code == 0
    assert Path("a.json").read_bytes() == Path("b.json").read_bytes()


@pytest.mark.usefixtures("counted_time")
def test_a_timeout_keeps_a_verified_bound(cli):
    [result] = cli("hunt", "threshold:n=20", "--timeout", 0.2, "--json").json
    assert result["lower"] >= 45
    assert "lower" in result["certified"]


@pytest.mark.parametrize(
    "arguments",
    [("threshold:n=4", "--budget", -1), ("disjunction:n=3", "--resets", 2), ("threshold",)],
)
def test_bad_usage(cli, arguments):
    finished = cli("hunt", *arguments)
    assert (finished.code, finished.err.count("\n")) == (2, 1)


@pytest.mark.parametrize("start", [(0, 0, 0), (0, 0, 1), (0, 1, 1), (1, 1, 1)])
@pytest.mark.parametrize("keys", ["", ",weights=signed", ",symmetric=true"])
def test_a_hunt_keeps_to_a_given_start(keys, start):
    """`solve` with a timeout hunts too, and so does `check`."""
    name = f"threshold:n=3{keys}"
    found = shatterproof.hunt(name, start=start, budget=20)
    assert found.lower == shatterproof.solve(name, start=start).value
    assert "lower" in found.certified
