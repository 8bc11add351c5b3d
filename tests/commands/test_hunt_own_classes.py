"""A hunt on a user's class: constructions found inside it, padding, and annealing."""

import itertools
import json
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shatterproof
from enumeration import evolution_complexity
from shatterproof import Network, family, hunt, python_class, solve
from shatterproof.engines.hunting import annealing, wins
from shatterproof.engines.hunting.annealing import circuits
from shatterproof.engines.hunting.pulsers import Pulser
from shatterproof.planner import carrying, hunts
from shatterproof.planner.annealers import annealers
from shatterproof.planner.certifying import certificate_of
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.classes.shapes import Weights
from shatterproof_model.problem import Problem
from shatterproof_verify.proofs import check_side

EXAMPLES = Path(__file__).parents[2] / "examples"
CIRCUITS = f"python:{EXAMPLES}/circuits.py"
SHUFFLES = f"python:{EXAMPLES}/adversaries/permutations.py:shuffles"


def proved(result):
    """The bound that the checker accepts when it reads the certificate afresh."""
    assert "lower" in result.certified
    return shatterproof.verify(result).lower


def built(name, **options):
    return proved(hunt(name, budget=0, **options))


def conjunctions(c, n):
    x = c.state(n)
    return [c.dot(reads, [~bit for bit in x]) == 0 for reads in c.matrix(n, n)]


def quorum(c, n):
    shared = c.integer(1, 2)
    return [total >= shared for total in c.matvec(c.matrix(n, n), c.state(n))]


def sparse(c, n, degree):
    for row in (w := c.matrix(n, n)):
        c.require(c.count(row) <= degree)
    return [total > 0 for total in c.matvec(w, c.state(n))]


def undirected(c, n):
    x, w = c.state(n), [c.bits(i + 1) for i in range(n)]
    return [c.any(w[max(i, j)][min(i, j)] & x[j] for j in range(n)) for i in range(n)]


def cells(c, n):
    """Each node of a ring is any function of itself and the node before."""
    x = c.state(n)
    tables = enumerate(c.matrix(n, 4))
    return [c.choose(x[i], *(c.choose(x[i - 1], *t[k : k + 2]) for k in (0, 2))) for i, t in tables]


@family
def pairs(n):
    """Each node is the AND of at most two nodes."""
    groups = [group for k in range(3) for group in itertools.combinations(range(n), k)]
    return Network([(0, 1)] * n, lambda i: groups, lambda i, p, x: int(all(x[j] for j in p)))


@family
def dials(n):
    """Each node of a ring counts modulo 3, by a step that depends on the node before."""
    return Network(
        values=[range(3)] * n,
        parameters=lambda i: itertools.product(range(3), repeat=3),
        step=lambda i, p, x: (x[i] + p[x[i - 1]]) % 3,
        inputs=lambda i: [i - 1, i],
    )


@pytest.mark.parametrize("name", ["threshold", "andor", "biased", "nor"])
def test_a_circuit_gets_the_counter(name):
    assert built(f"{CIRCUITS}:{name},n=13") == 21


@pytest.mark.slow
@pytest.mark.parametrize("name", ["threshold", "andor", "biased", "nor"])
@pytest.mark.parametrize(("n", "mistakes"), [(13, 21), (20, 46), (32, 156)])
def test_a_whole_hunt_does_as_well(name, n, mistakes):
    assert proved(hunt(f"{CIRCUITS}:{name},n={n}")) >= mistakes


@pytest.mark.parametrize(
    ("make", "like"),
    [
        (lambda: python_class(conjunctions, n=13), "n=13"),
        (lambda: python_class(quorum, n=13), "n=13"),
        (lambda: python_class(sparse, n=19, degree=3), "n=19,degree=3"),
        (lambda: f"python:{EXAMPLES}/adversaries/juntas.py:juntas,n=17", "n=17,degree=2"),
        (lambda: f"{CIRCUITS}:threshold,n=8,least=-2,most=2", "n=8"),
        (lambda: pairs(n=9), "n=9,degree=2"),
    ],
    ids=["negated", "coupled", "degree", "listed", "many bits a weight", "network"],
)
def test_a_class_gets_what_the_threshold_networks_in_it_get(make, like):
    assert built(make()) >= built(f"threshold:{like}") > 5


def test_a_symmetric_class_gets_the_comb():
    assert built(python_class(undirected, n=12)) >= 6


@pytest.mark.slow
def test_large_players():
    assert built(f"python:{EXAMPLES}/adversaries/juntas.py:juntas,n=157") >= 315
    assert built("threshold:n=802,degree=2") >= 1605
    assert built("threshold:n=4096,degree=3") > 4096


@pytest.mark.slow
def test_a_pulser_is_found_only_where_nodes_may_inhibit():
    proof = Pulser((3,), (4,), 3).draft(99).proof(17)
    signed, unsigned = (
        Problem(shatterproof.get_class(f"{CIRCUITS}:threshold,n=17,least={w}")) for w in (-1, 0)
    )
    limits = Weights(17, 17, signed=True)
    check_side(signed, "lower", 9, carrying.from_networks(proof, limits, signed, int), int)
    assert carrying.from_networks(proof, limits, unsigned, int) is None


@settings(max_examples=25)
@given(st.lists(st.integers(0, 1), min_size=2, max_size=24), st.integers(1, 24), st.data())
def test_a_construction_from_any_start_is_verified(start, degree, data):
    keys = data.draw(st.sampled_from(["", ",weights=signed", ",symmetric=true"]))
    horizon = data.draw(st.sampled_from([None, 1, 9]))
    name = f"threshold:n={len(start)},degree={degree}{keys}"
    result = hunt(name, start=start, horizon=horizon, budget=0)
    assert proved(result) == result.lower


@pytest.mark.parametrize("ones", [1, 4, 9])
def test_a_start_costs_at_most_two_nodes(ones):
    start = [0] * (20 - ones) + [1] * ones
    least = built("threshold:n=18")
    assert built("threshold:n=20", start=start) >= least
    assert built(f"{CIRCUITS}:nor,n=20", start=start) >= least
    assert built(python_class(conjunctions, n=20), start=[1 - bit for bit in start]) >= least


def random_circuit(seed, n):
    def circuit(c):
        rng, x, bits = random.Random(seed), c.state(n), c.bits(6)
        wires = x + bits
        for _ in range(12):
            a, b = (~wire if rng.random() < 0.4 else wire for wire in rng.sample(wires, 2))
            wires.append(rng.choice([a & b, a | b, a ^ b]))
        c.require(c.count(bits) <= rng.randint(2, 6))
        return rng.sample(wires[-8:], n)

    return python_class(circuit)


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 4), st.sampled_from([None, 2]), st.booleans())
def test_templates_of_any_circuit_against_enumeration(seed, n, horizon, fixed):
    cls, start = random_circuit(seed, n), (1,) * n if fixed else None
    problem, run = Problem(cls, horizon=horizon, start=start), Run()
    begin = circuits.CircuitWalks(cls.coding, start, horizon or 99, None, run.poll)
    walk = annealing.Annealer(begin, random.Random(seed))
    walk.step()
    check_side(problem, "lower", walk.best.forks, walk.best.proof(), run.poll)
    carrying.construct_within(bounds := Bounds(problem), n, 99, run.poll)
    assert shatterproof.verify(certificate_of(bounds))
    assert max(walk.best.forks, bounds.lower) <= evolution_complexity(cls, horizon)


def annealed(cls, held, count, jobs=1):
    bounds = Bounds(Problem(cls))
    search = annealers(bounds, held, Run(), 0, jobs)[0]
    list(itertools.islice((step for step in search if step is None or step.result()), count))
    return shatterproof.verify(certificate_of(bounds)).lower


@pytest.mark.parametrize("make", [lambda: python_class(cells, n=12), lambda: dials(n=9)])
def test_annealing_serves_a_class_that_holds_no_construction(make):
    assert built(cls := make()) <= 1
    assert annealed(cls, None, 10) >= 3


def test_other_cores_anneal_too(monkeypatch):
    shifts = []
    monkeypatch.setattr(annealing.Annealer, "work_a_shift", lambda self, _: shifts.append(self))
    assert annealed(shatterproof.get_class("threshold:n=8"), None, 5, jobs=3) > 5
    assert len(set(shifts)) == 2


@pytest.mark.slow
def test_a_signed_circuit_is_annealed_as_the_built_in_class_is():
    cls = shatterproof.get_class(f"{CIRCUITS}:threshold,n=12,least=-1")
    assert annealed(cls, Weights(12, 12), 150) == 22


@pytest.mark.parametrize(
    ("small", "large"),
    [
        (lambda: f"{CIRCUITS}:nor,n=4", lambda: f"{CIRCUITS}:nor,n=5"),
        (lambda: f"{SHUFFLES},n=5", lambda: f"{SHUFFLES},n=8"),
        (lambda: "threshold:n=4", lambda: f"{CIRCUITS}:andor,n=5"),
        (lambda: "threshold:n=4", lambda: "threshold:n=5,weights=signed"),
        (lambda: pairs(n=4), lambda: pairs(n=5)),
    ],
)
def test_a_tree_is_extended(small, large):
    known = solve(small())
    assert built(large := large(), extend=known) == known.lower > built(large)


def test_a_template_is_extended():
    comb = hunt("threshold:n=8,weights=signed,symmetric=true", budget=0)
    problem = Problem(shatterproof.get_class(f"{CIRCUITS}:andor,n=9"))
    for known in [comb, hunt(f"{CIRCUITS}:nor,n=8", budget=0), hunt(pairs(n=8), budget=0)]:
        proof = carrying.carried(
            known.certificate["proofs"]["lower"], known.problem.cls, problem, int
        )
        check_side(problem, "lower", known.lower, proof, int)
    players = hunt("threshold:n=17,degree=2", budget=0)
    larger = Problem(shatterproof.get_class("threshold:n=19,degree=3"))
    proof = carrying.carried(
        players.certificate["proofs"]["lower"], players.problem.cls, larger, int
    )
    assert proof["kind"] == "rule-template"
    check_side(larger, "lower", players.lower, proof, int)


def test_a_range_of_a_users_class_never_falls(monkeypatch, caplog):
    monkeypatch.setattr(wins, "searchable", lambda problem: problem.cls.n == 5 and problem.cls)
    monkeypatch.setattr(hunts, "_guided", lambda *_: iter(()))
    small, large = hunt([shatterproof.get_class(f"{SHUFFLES},n={n}") for n in (5, 8)], budget=4)
    assert proved(large) == proved(small) == 4
    assert "larger bounds are likely" in caplog.text


@pytest.mark.slow
def test_a_large_class_is_searched_on_fewer_nodes(monkeypatch, caplog):
    monkeypatch.setattr(wins, "MAX_USERS_NODES", 6)
    assert proved(hunt(f"{SHUFFLES},n=14", budget=30)) >= 5
    assert "larger bounds are likely" in caplog.text


def test_only_a_bound_for_the_same_measure_is_handed_on():
    results = hunt("threshold:n=2..3", measure=["L", "C"], budget=4)
    assert [proved(result) for result in results][1::2] == [2, 3]


def test_a_table_is_extended_to_itself():
    table = [[0, 0, 1], [1, 2, 0], [1, 0, 0], [2, 2, 1]]
    assert built(table, extend=(known := solve(table))) == known.lower > 0


def test_a_class_that_was_searched_whole_gets_no_hint(caplog):
    assert proved(hunt(f"{SHUFFLES},n=4")) == 3
    assert not caplog.text


def test_what_cannot_be_extended(cli):
    assert cli("solve", "threshold:n=4", "-o", "four.json").code == 0
    extend = "--budget", 0, "--extend"
    assert cli("hunt", "threshold:n=5", "--json", *extend, "four.json").json[0]["lower"] == 5
    for refused in [("-o", "four.json"), ("--measure", "SD")]:
        assert cli("hunt", "threshold:n=5", *refused, *extend, "four.json").code == 2
    assert cli("hunt", "threshold:n=5", *extend, "missing.json").code == 2
    forged = json.loads(Path("four.json").read_text())
    forged["claim"]["lower"] = forged["claim"]["upper"] = 6
    Path("forged.json").write_text(json.dumps(forged))
    assert cli("hunt", "threshold:n=5", *extend, "forged.json").code == 1
    for name, keys in [
        ("threshold:n=3", {}),
        (f"{SHUFFLES},n=6", {}),
        ("threshold:n=5", {"horizon": 2}),
    ]:
        with pytest.warns(UserWarning, match="was not found"):
            assert built(name, extend="four.json", **keys) < 5
