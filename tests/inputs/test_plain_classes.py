"""Classes in ordinary Python, from the user's code to the certificate and back."""

import enum
import json
from itertools import combinations, count, permutations, product
from pathlib import Path

import numpy as np
import pytest

import shatterproof
from shatterproof import Classifiers, Functions, InputError, Network, TooLarge


@shatterproof.family
def lcg(m=5):
    """Congruential generators."""
    return Functions(range(m), product(range(m), repeat=2), lambda p, x: (p[0] * x + p[1]) % m)


@shatterproof.family
def andor(n):
    return Network(
        values=[(0, 1)] * n,
        parameters=lambda i: product((all, any), product((0, 1), repeat=n)),
        step=lambda i, p, x: int(p[0](x[j] for j in range(n) if p[1][j])),
    )


@shatterproof.family
def rumour(n=2):
    """Each node repeats one node."""
    return Network([("no", "yes")] * n, lambda i: range(n), lambda i, j, x: x[j])


def exact(cls, **options):
    result = shatterproof.solve(cls, **options)
    assert result.lower == result.upper
    assert shatterproof.verify(result, cls=cls).upper == result.lower
    return result.lower


def test_known_values():
    assert [exact(andor(n)) for n in (2, 3, 4, 5)] == [2, 3, 5, 7]
    cube = list(product((0, 1), repeat=4))
    assert exact(Functions(cube, permutations(range(4)), lambda p, x: tuple(x[j] for j in p))) == 3
    intervals = Classifiers(range(6), combinations(range(8), 2), lambda p, x: p[0] <= x < p[1] - 1)
    assert (exact(intervals), exact(intervals, measure="ds")) == (4, 2)


def test_labels_that_read_as_points_stay_labels():
    cls = Classifiers(range(3), range(4), lambda t, x: int(x >= t))
    assert shatterproof.solve(cls).problem.measure == "littlestone"


def test_ranges_lists_and_claims_use_the_keys():
    results = shatterproof.solve(lcg(m=range(2, 5)))
    assert [(r.problem.parameters["m"], r.lower) for r in results] == [(2, 1), (3, 2), (4, 2)]
    assert [r.lower for r in shatterproof.solve([lcg(2), "threshold:n=3", lcg])] == [1, 3, 2]
    assert shatterproof.check("C[m=m+1] <= m", lcg(m=[2, 3])).verdict == "holds"
    assert shatterproof.check("C >= m - 1", lcg(m=range(2, 5))).verdict == "refuted"


def test_arrays_are_tables():
    rows = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert exact(rows) == exact(np.array(rows)) == exact(np.array(rows, float)) == 1
    assert exact(rows, measure="littlestone") == 2
    assert exact([["a", "b"], ["b", "b"]]) == 1
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame([["b", "a"], ["a", "a"]], ["swap", "reset"], ["a", "b"])
    assert exact(frame, start="a") == 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (
            lambda: Functions(range(3), [1, 0], lambda p, x: x // p),
            "parameter 0 and state 0 raised Z",
        ),
        (
            lambda: Functions(range(3), [1], lambda p, x: x + p),
            "state 2 returned 3, which is not a",
        ),
        (lambda: Functions([(0,), (1,)], [1], lambda p, x: [0]), "return a tuple"),
        (lambda: Functions([[0]], [1], max), "must be hashable"),
        (lambda: Functions(range(2), [], max), "no parameters"),
        (lambda: Functions(range(2), [0], lambda p, x: next(iter(()))), "raised StopIteration"),
        (
            lambda: Network([(0, 1)] * 2, lambda i: [i], lambda i, p, x: 2 * p),
            "node 1, parameter 1",
        ),
        (lambda: Network([(0, 1)] * 2, range(2), max), "function of the node"),
        (lambda: Network(["ab"] * 2, lambda i: [0], lambda i, p, x: x[1], lambda i: [0]), "inputs"),
        (lambda: shatterproof.solve([[0, 1], [0]]), "equally long"),
        (lambda: shatterproof.solve(np.array([[0, np.nan]])), "empty cell"),
        (lambda: shatterproof.solve(np.zeros(3)), "two dimensions"),
        (lambda: lcg(k=3), "unexpected keyword"),
        (lambda: shatterproof.python_class(lcg.function, m=3), "@shatterproof.family"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_too_large_a_class_is_refused_before_any_step():
    for make in (
        lambda: Functions(count(), [0], pytest.fail),
        lambda: Functions(range(1000), permutations(range(20)), pytest.fail),
        lambda: Network([(0, 1)] * 40, lambda i: [0], pytest.fail),
        lambda: Network([(0, 1)] * 12, lambda i: count(), pytest.fail),
    ):
        with pytest.raises(TooLarge, match="too many to list"):
            make()


def test_inputs_change_nothing_but_the_reach():
    def ring(n, **more):
        return Network([(0, 1)] * n, lambda i: (-1, 0), lambda i, d, x: x[i + d], **more)

    assert ring(4).digest == ring(4, inputs=lambda i: (i - 1, i)).digest
    assert ring(100, inputs=lambda i: (i - 1, i)).size_bound == 2**100


def test_a_certificate_gives_back_the_users_keys_and_states(tmp_path):
    result = shatterproof.solve(rumour(n=3), start="no,yes,no", output=tmp_path / "c.json")
    assert "from no,yes,no" in str(result)
    assert shatterproof.solve(rumour(3), start=("no", "yes", "no")).problem.start == (0, 1, 0)
    seen = []

    class Echo:
        def __init__(self, problem):
            assert problem.parameters == {"n": 3}

        def predict(self, state):
            return state

        def update(self, state, next_state):
            seen.extend([*state, *next_state])

    assert shatterproof.simulate(tmp_path / "c.json", Echo).mistakes >= result.lower > 0
    assert set(seen) == {"no", "yes"}
    verdict = shatterproof.verify(tmp_path / "c.json")
    assert "for rules from 0,1,0" in str(verdict)
    assert "not vouched for rumour,n=3: Each node repeats one node." in str(verdict)
    assert verdict.labels.member((2, 0, 1)) == ["2", "0", "1"]


def test_a_circuits_parameters_are_readable():
    def weighted(c):
        w = c.matrix(1, 2, -1, 2)
        flip = c.bit()
        return (c.dot(w[0], c.state(2)) > 0) ^ flip

    labels = shatterproof.verify(shatterproof.solve(shatterproof.python_class(weighted))).labels
    assert labels.member((0, 0, 1, 1, 1)) == ["w = (-1, 2)", "flip = 1"]


def test_labels_cannot_pass_one_class_for_another():
    forged = json.loads(json.dumps(shatterproof.solve(lcg(m=2)).certificate))
    other = shatterproof.solve(lcg(m=3)).certificate
    forged["labels"]["keys"]["m"] = 3
    assert shatterproof.verify(forged)
    assert "class: " in shatterproof.verify(forged, cls=lcg(m=3)).reason
    assert "digest" in shatterproof.verify(forged | {"digest": other["digest"]}).reason
    for labels in (other["labels"], [], {"name": 1}, {"values": [1]}, {"states": {"0": {}}}):
        assert not shatterproof.verify(forged | {"labels": labels})
    built_in = shatterproof.solve("threshold:n=2").certificate
    assert not shatterproof.verify(built_in | {"labels": {"keys": {"degree": 0}}})
    assert not shatterproof.verify(built_in, cls="threshold:n=3")


def test_any_hashable_values_reach_a_certificate():
    light = enum.StrEnum("light", "red green")
    for states in (light, np.arange(3), [frozenset("ab"), None, 1, "1", object(), 1 << 20_000]):
        states = list(states)
        constants = Functions(states, states, lambda p, x: p)
        assert exact(constants) == exact(constants, start=states[0]) == 1
        assert exact(Network([states] * 2, lambda i, s=states: s, lambda i, p, x: p)) == 1


def test_the_command_names_the_class_that_it_has_confirmed(cli):
    name = f"python:{Path(__file__).parents[2]}/examples/gallery.py:lcg"
    cli("solve", f"{name},m=5", "-o", "lcg.json")
    assert f"C = 2 for {name},m=5 (" in cli("verify", "lcg.json", "--class", f"{name},m=5").out
    assert cli("verify", "lcg.json", "--class", f"{name},m=7").code == 1


@pytest.mark.parametrize("command", ["solve", "check"])
def test_classes_of_one_name_keep_a_certificate_each(tmp_path, command):
    classes = [Functions(range(3), range(count), lambda p, x: p) for count in (3, 1)]
    if command == "solve":
        shatterproof.solve(classes, output=tmp_path)
    else:
        shatterproof.check("C <= 1", classes, output=tmp_path)
    reports = [shatterproof.verify(tmp_path / name) for name in ("table.json", "table_2.json")]
    assert [report.upper for report in reports] == [1, 0]


def rules_of(network):
    return [factor.tables for factor in network.factors]


def test_nodes_that_a_step_cannot_tell_apart_are_stepped_once():
    calls = count()

    def blind(_, s, x):
        next(calls)
        return 2 * sum(map(min, s, x)) > sum(s)

    def subsets(i):
        return product((0, 1), repeat=7)

    shared = Network([(0, 1)] * 7, subsets, blind)
    assert next(calls) < 2 * 128 * 128
    assert rules_of(shared) == rules_of(Network([(0, 1)] * 7, subsets, lambda i, *p: blind(i, *p)))


@pytest.mark.parametrize(
    ("values", "parameters", "step"),
    [
        ([(0, 1)] * 2, [[0], [0]], lambda i, p, x: i),
        ([(0, 1)] * 2, [[0], [0]], lambda i, p, x: any(i for _ in x)),
        ([(0, 1)] * 2, [[0], [0]], lambda i, p, x: locals()["i"]),
        ([(0, 1)] * 2, [[0], [0]], lambda *given: given[0]),
        ([(0, 1)] * 2, [[(1,)], [(True,)]], lambda i, p, x: p[0] is True),
        ([(0, 1)] * 2, [[0.0], [-0.0]], lambda i, p, x: str(p) == "-0.0"),
        ([("a", "b"), ("b", "a")], [[0], [0]], lambda i, p, x: "a"),
    ],
)
def test_nodes_that_differ_in_any_way_keep_their_own_rules(values, parameters, step):
    assert rules_of(Network(values, parameters.__getitem__, step)) == [[b"\0"], [b"\1"]]
