"""The check of a learner, in Python and compiled, against plain enumeration and forgeries."""

import contextlib
import copy
import functools
import itertools
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shatterproof
from enumeration import tables, wirings
from fuzzing import capped, mutate_json
from positions import random_positions
from shatterproof.inputs.names import get_problems
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_verify.evolution import thresholds, walker
from shatterproof_verify.evolution.walker import Opening
from shatterproof_verify.files import read_json
from shatterproof_verify.flat import Machine
from shatterproof_verify.proofs import learner
from shatterproof_verify.rejection import Rejected
from shatterproof_verify.shell.compiled import Compiled

ROOT = Path(__file__).parents[2]
RELEASED = [f"tests/data/format-1/{name}.json.gz" for name in ("python", "table", "wiring")]
NO_ADVICE = {"kind": "learner", "ceilings": [], "advice": []}


def favourites_mistakes(problem):
    """The most on any line that begins with a stream. Only a repeat ends a line."""
    cls, spaces = problem.cls, problem.cls.spaces

    @functools.cache
    def answers(space, x):
        parts = dict(spaces.successors(space, x))
        return parts, max(parts, key=lambda y: (spaces.count(parts[y]), cls.index(y)))

    def most(stream, space=spaces.everything, t=0):
        if stream[t] in stream[:t] or t == problem.horizon:
            return 0
        parts, favourite = answers(space, stream[t])
        lines = [stream] if t + 1 < len(stream) else [(*stream, y) for y in parts]
        return max(
            (line[t + 1] != favourite) + most(line, parts[line[t + 1]], t + 1) for line in lines
        )

    return most


def assert_tight(problem, streams):
    """Each machine accepts the favourite's true mistakes after each stream, and no fewer."""
    most, simulation = favourites_mistakes(problem), learner.LearnerRuns(problem, 0, NO_ADVICE, int)
    walkers = [simulation.walkers(machine)(int) for machine in (Machine(), Compiled(1))]
    for stream in streams:
        mistakes, numbers = most(tuple(stream)), tuple(map(problem.cls.index, stream))
        for each in walkers:
            assert each.finish(Opening(0, mistakes, numbers))
            with pytest.raises(Rejected, match="mistake bound"):
                each.finish(Opening(0, mistakes - 1, numbers))


@pytest.mark.parametrize(
    ("name", "horizon", "rounds", "count"),
    [
        ("threshold:n=4", None, 1, 20),
        ("threshold:n=5", None, 2, 100),
        ("threshold:n=5", 5, 2, 20),
        ("threshold:n=6", None, 3, 100),
        ("threshold:n=7", None, 4, 60),
        ("threshold:n=9", None, 6, 20),
        ("threshold:n=6,degree=2", None, 3, 30),
        ("threshold:n=4,weights=signed", None, 3, 20),
        pytest.param("threshold:n=7", None, 3, 300, marks=pytest.mark.slow),
        pytest.param("threshold:n=8", None, 5, 500, marks=pytest.mark.slow),
        pytest.param("threshold:n=12", None, 8, 20, marks=pytest.mark.slow),
    ],
)
def test_every_rule_keeps_the_mistakes_of_each_position(name, horizon, rounds, count):
    [problem] = get_problems(name, horizon=horizon)
    assert_tight(problem, [stream for stream, _ in random_positions(problem, rounds, count)])


@given(tables(6, 150) | wirings(), st.none() | st.integers(0, 5))
def test_small_classes_from_every_start_in_arrays_that_must_grow(cls, horizon):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(walker, "FIRST_ROUNDS", 2)
        patch.setattr(walker, "FIRST_POOL", 1)
        patch.setattr("shatterproof_verify.evolution.layout.HELD_BITS", 1)
        problem = Problem(cls, "evolution", horizon)
        assert_tight(problem, [[x] for x in cls.states()])


@pytest.mark.parametrize("name", ["voter:n=3,q=3", "automaton:n=5", "gf:n=2,q=3"])
def test_other_kinds_of_class(name):
    [problem] = get_problems(name)
    assert_tight(problem, [[x] for x in problem.cls.states()])


@pytest.mark.parametrize("most", [1, 2, 4])
def test_a_circuit_whose_last_words_of_assignments_hold_no_member(most):
    def sparse(c):
        w = c.matrix(3, 3)
        c.require(c.count(entry for row in w for entry in row) <= most)
        return [total > 0 for total in c.matvec(w, c.state(3))]

    problem = Problem(shatterproof.python_class(sparse))
    assert problem.cls.spaces.everything.bit_length() <= 512 - 8
    assert_tight(problem, [[x] for x in problem.cls.states()])


@given(st.integers(1, 2000).flatmap(lambda n: st.tuples(st.just(n), st.integers(0, 2**n - 1))))
def test_a_set_is_the_sum_of_its_words(sized):
    (size, mask), machine = sized, Compiled(1)
    width = machine.width(size)
    assert machine.split(mask, width) == [mask >> 63 * k & 2**63 - 1 for k in range(width)]


def test_twins_with_three_values_stand_for_their_mirror_images_and_may_not_be_parted():
    cls = shatterproof.Network(
        [range(3)] * 3,
        lambda i: itertools.product((0, 1), repeat=3),
        lambda i, chosen, x: (1 + sum(itertools.compress(x, chosen))) % 3,
    )
    problem = Problem(cls)
    assert cls.interchangeable_nodes
    assert_tight(problem, [[x] for x in cls.states()])
    start, parting = cls.index((1, 1, 0)), cls.index((2, 1, 1))
    simulation = learner.LearnerRuns(problem, 0, NO_ADVICE | {"advice": [[0, start, parting]]}, int)
    with pytest.raises(Rejected, match="prediction"):
        simulation.walkers(Machine())(int).finish(Opening(0, 2, (start,)))


@pytest.mark.parametrize("n", [3, 7, 12])
def test_the_lanes_hold_the_allowed_columns_and_the_reachable_nodes(n):
    """The bounds have slack, so a slip here would seldom change a verdict. Any states will do."""
    [problem], rng = get_problems(f"threshold:n={n}"), random.Random(n)
    line, rows, *_ = learner.LearnerRuns(problem, 0, NO_ADVICE, int).walkers(Machine())(int).board

    def draw(density):
        return {j for j in range(n) if rng.random() < density}

    def mask(nodes):
        return sum(1 << j for j in nodes)

    for _ in range(40):
        allowed, x = [set(range(n)) for _ in range(n)], draw(0.2)
        for t in range(1, 12):
            y, merged = draw(0.2), draw(0.1)
            line.stream[t - 1], line.stream[t], rows.merged[t - 1] = mask(x), mask(y), mask(merged)
            thresholds.narrow(rows, line, t)
            allowed = [row if i in y | merged else row - x for i, row in enumerate(allowed)]
            for j in range(n):
                readers = (i for i in range(n) if j in allowed[i])
                assert thresholds.readers(rows, t, 1 << j) == mask(readers)
            x = reachable = y
            for _ in range(n):
                reachable = reachable | {i for i in range(n) if allowed[i] & reachable}
            assert thresholds.reachable_nodes(rows, line, t) == mask(reachable)
            assert rows.live[t] == mask(set().union(*allowed))


def forgeries(genuine, rng):
    """The genuine proof; then with a smaller bound, without some advice, or a smaller ceiling."""
    yield genuine
    for kind in ("bound", "advice", "ceilings", "ceilings"):
        forged = copy.deepcopy(genuine)
        del forged["proofs"]["lower"]
        forged["claim"]["lower"], proof = None, forged["proofs"]["upper"]
        if kind == "bound":
            forged["claim"]["upper"] -= 1
        elif kind == "advice":
            del proof["advice"][len(proof["advice"]) // 2 :]
        elif positive := [pair for pair in proof["ceilings"] if pair[1]]:
            rng.choice(positive)[1] -= 1
        yield forged


@pytest.mark.parametrize("name", ["certificates/threshold-n5.json.gz", *RELEASED])
def test_the_verdict_depends_on_neither_the_machine_nor_the_jobs(name, monkeypatch):
    monkeypatch.setattr(learner, "OPENINGS", 64)
    monkeypatch.setattr(learner, "GLANCE", 4)
    accepted = []
    for certificate in forgeries(read_json(ROOT / name), random.Random(0)):
        accepted.append(verdict := shatterproof.verify(certificate, "upper", compile=False))
        for jobs in (1, 3):
            compiled = shatterproof.verify(certificate, "upper", jobs=jobs, compile=True)
            assert (compiled.compiled, compiled.reason) == (verdict.verified, verdict.reason)
    assert [bool(verdict) for verdict in accepted[:2]] == [True, False]


@pytest.mark.parametrize("name", ["threshold:n=4", "threshold:n=3,weights=signed", "voter:n=3"])
def test_a_mutant_gets_the_same_verdict_from_both_machines(name):
    """Python's integers never wrap and its lists test each index, so a difference shows either."""
    genuine, rng = shatterproof.solve(name, engine="search").certificate, random.Random(name)
    del genuine["proofs"]["lower"]
    start = next(iter(shatterproof.get_class(name).states()))
    value, genuine["claim"]["lower"] = genuine["claim"]["upper"], None
    advice = genuine["proofs"]["upper"].get("advice") or [[0, 5, 0], [1, 0, None], [2, 1, 1]]
    genuine["proofs"]["upper"] = NO_ADVICE | {"advice": advice, "ceilings": [[list(start), 2]]}
    assert shatterproof.verify(genuine, compile=True).compiled
    outcomes = set()
    for _ in range(60):
        mutant = copy.deepcopy(genuine)
        mutant["claim"]["upper"] = rng.choice([value - 1, value, value, 10**30])
        mutate_json(rng, mutant["proofs"]["upper"], rng.choice(["advice", "ceilings"]), [genuine])
        with capped(mutant), contextlib.suppress(TooLarge):
            plain, compiled = (shatterproof.verify(mutant, compile=c) for c in (False, True))
            assert (plain.verified, plain.reason) == (compiled.verified, compiled.reason)
            assert not plain or plain.upper >= value
            outcomes.add(plain.verified)
    assert outcomes == {True, False}


@pytest.mark.parametrize("compile", [False, True])
def test_a_ceiling_cannot_lean_on_itself_or_on_a_later_one(compile):
    claim = {"class": {"family": "threshold", "n": 1}, "measure": "evolution", "upper": 0}
    claim |= {"horizon": None, "start": None, "lower": None}
    proof = NO_ADVICE | {"ceilings": [[[1], 0], [[1], 0]]}
    forged = {"format": 1, "claim": claim, "proofs": {"upper": proof}}
    assert "mistake bound" in shatterproof.verify(forged, jobs=2, compile=compile).reason
