"""Rule templates and example trees, against the plays that they stand for, and forged."""

import itertools
import random
from collections import Counter

import pytest
from pysat.solvers import Solver

import shatterproof
from enumeration import rows_of, table
from game_definitions import online_value, trajectory_value
from shatterproof import get_class
from shatterproof.engines.hunting.templates import Choices
from shatterproof.planner import templates as planning
from shatterproof_model.errors import InputError
from shatterproof_model.problem import Problem
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rejection import Rejected
from shatterproof_verify.templates import open_values, read_rule_template
from shatterproof_verify.templates.circuit import state_bits, template_circuit
from shatterproof_verify.templates.clauses import failure_clauses


def fault(problem, bound, proof):
    try:
        check_side(problem, "lower", bound, proof, lambda: None)
    except Rejected as rejection:
        return rejection.rule
    return None


def sparse_parities(c, n):
    w = c.matrix(n, n)
    for row in w:
        c.require(c.count(row) <= 2)
    return [total % 2 for total in c.matvec(w, c.state(n))]


def uneven_network():
    return shatterproof.Network(
        values=[range(3), range(2), range(3)],
        parameters=lambda i: itertools.product(range(3), range(2)),
        step=lambda i, p, x: (x[p[0]] + p[1]) % (3, 2, 3)[i],
    )


WIRING = [["a", "b", "2"], ["b", "c", "1"], ["a", "c", "-1"], ["c", "a", "1"], ["b", "b", "1"]]
CLASSES = {
    "circuit": lambda: shatterproof.python_class(sparse_parities, n=4),
    "network": uneven_network,
    "voters": lambda: get_class("voter:n=3,q=3"),
    "degree": lambda: get_class("threshold:n=4,degree=2"),
    "signed": lambda: get_class("threshold:n=4,weights=signed"),
    "symmetric": lambda: get_class("threshold:n=4,symmetric=true"),
    "wiring": lambda: get_class({"family": "wiring", "nodes": list("abc"), "edges": WIRING}),
}


def member_on(cls, proof, path):
    """By the manual's words. None if it is not a member."""

    def holds(condition):
        if condition < 2:
            return condition
        bit, *ways = proof["tests"][condition - 2]
        return holds(ways[path[bit]])

    chosen = [(place, value) for place, value, when in proof["entries"] if holds(when)]
    if len(values := dict(chosen)) < len(chosen):
        return None
    if cls.circuit:
        raw = [values.get(place, 0) for place in range(cls.circuit.parameter_bits)]
    elif cls.weights:
        raw = [[values.get(i * cls.n + j, 0) for j in range(cls.n)] for i in range(cls.n)]
    else:
        raw = [values.get(node, 0) for node in range(cls.n)]
    try:
        return cls.function(raw)
    except InputError:
        return None


def forks_as_claimed(cls, proof):
    streams, rounds = {}, proof["rounds"]
    for path in itertools.product((0, 1), repeat=len(rounds)):
        if (member := member_on(cls, proof, path)) is None:
            return False
        streams[path] = [tuple(proof["start"])]
        for _ in range(max(rounds, default=0)):
            streams[path].append(cls.apply(member, streams[path][-1]))
    for a, b in itertools.combinations(streams, 2):
        t = next(t for t, x, y in zip(rounds, a, b, strict=True) if x != y)
        if streams[a][:t] != streams[b][:t] or streams[a][t] == streams[b][t]:
            return False
    return True


def edited(cls, proof, rng):
    rounds, tests, entries = (list(proof[key]) for key in ("rounds", "tests", "entries"))
    proof, move = proof | {"rounds": rounds, "tests": tests, "entries": entries}, rng.randrange(6)
    when = rng.randrange(1, 2 + len(tests))
    if move == 0 and entries:
        entries.pop(rng.randrange(len(entries)))
        return proof
    if move < 3 and len(rounds) < 5:
        rounds.append(max(rounds, default=0) + rng.choice([1, 1, 2]))
        tests.append([len(rounds) - 1, 0, 1])
        when = 1 + len(tests)
    elif move == 3 and rounds:
        tests.append([rng.randrange(len(rounds)), when, rng.randrange(2 + len(tests))])
        when = 1 + len(tests)
    i, j = rng.randrange(cls.n), rng.randrange(cls.n)
    if cls.circuit:
        entries.append([i * cls.n + j, 1, when])
    elif weights := cls.weights:
        value = weights.edges[i].get(j, 1) if weights.edges else rng.choice([1, 1, -1])
        cells = {(i, j), (j, i)} if weights.symmetric else {(i, j)}
        entries += [[row * cls.n + column, value, when] for row, column in cells]
    else:
        entries.append([i, rng.randrange(1, len(cls.factors[i].rules)), when])
    return proof


def grown(cls, rng):
    """Templates made by random edits, each of the last that was right."""
    for _ in range(40):
        start = [rng.randrange(count) for count in cls.values]
        kept = {"kind": "rule-template", "start": start, "rounds": [], "tests": [], "entries": []}
        for _ in range(40):
            proof = edited(cls, kept, rng)
            yield proof, (is_right := forks_as_claimed(cls, proof))
            kept = proof if is_right else kept


@pytest.mark.parametrize("name", CLASSES)
def test_the_simulation_and_the_clauses_agree_with_plain_enumeration(name):
    cls, rng, seen = CLASSES[name](), random.Random(name), Counter()
    for proof, is_right in grown(cls, rng):
        k = len(proof["rounds"])
        if seen[k, is_right] == (10 if is_right else 25):
            continue
        seen[k, is_right] += 1
        is_accepted = fault(Problem(cls), k, proof) is None
        assert is_right or not is_accepted, proof
        try:
            circuit = template_circuit(read_rule_template(cls, k, proof), lambda: None)
        except Rejected:
            continue  # a value that no member has, though perhaps no path selects it
        assert is_accepted == is_right, proof
        clauses = failure_clauses(
            circuit, state_bits(cls, proof["start"]), proof["rounds"], lambda: None
        )
        with Solver("minisat22", clauses) as solver:
            assert solver.solve() != is_right, proof
    assert seen[2, True]
    assert seen[3, False]


# A token walks 0 -> 1 -> 2, and node 3 shows a bit for each step.
WALK = {
    "kind": "rule-template",
    "start": [1, 0, 0, 0],
    "rounds": [1, 2, 3],
    "tests": [[0, 0, 1], [1, 0, 1], [2, 0, 1]],
    "entries": [[4, 1, 1], [9, 1, 1], [12, 1, 2], [13, 1, 3], [14, 1, 4]],
}


@pytest.mark.parametrize(
    ("rule", "change"),
    [
        (None, {}),
        ("branching factor", {"rounds": [1, 2]}),
        ("branching", {"rounds": [1, 2, 2]}),
        ("branching", {"rounds": [0, 1, 2]}),
        ("shown early", {"rounds": [1, 2, 4]}),
        ("shown early", {"tests": [[1, 0, 1], [0, 0, 1], [2, 0, 1]]}),
        ("masked", {"tests": [[0, 0, 1], [1, 0, 1], [2, 0, 2]]}),
        ("masked", {"start": [0, 0, 0, 0]}),
        ("masked", {"entries": [*WALK["entries"], [15, 1, 1]]}),
        ("membership", {"entries": [*WALK["entries"], [12, 1, 3]]}),
        ("membership", {"entries": [*WALK["entries"], [0, -1, 4]]}),
        ("format", {"entries": [*WALK["entries"], [16, 1, 1]]}),
        ("format", {"entries": [*WALK["entries"], [-1, 1, 1]]}),
        ("format", {"entries": [*WALK["entries"], [3, True, 1]]}),
        ("format", {"tests": [[0, 0, 2], [1, 0, 1], [2, 0, 1]]}),
        ("format", {"tests": [[0, 0, 1], [1, 0, 1], [3, 0, 1]]}),
        ("format", {"start": [2, 0, 0, 0]}),
        ("format", {"free": []}),
    ],
)
def test_forged_templates_are_rejected_by_name(rule, change):
    assert fault(Problem(get_class("threshold:n=4")), 3, WALK | change) == rule


def test_a_template_is_held_to_its_claim():
    cls = get_class("threshold:n=4")
    assert fault(Problem(cls, horizon=2), 3, WALK) == "horizon"
    assert fault(Problem(cls, start=(0, 1, 0, 0)), 3, WALK) == "start"
    assert fault(Problem(get_class("threshold:n=4,degree=2")), 3, WALK) == "membership"
    assert fault(Problem(get_class("threshold:n=4,symmetric=true")), 3, WALK) == "membership"
    assert fault(Problem(get_class("intmat:n=4")), 3, WALK) == "format"
    assert fault(Problem(cls, "randomized"), 3, WALK) == "proof kind"
    with pytest.raises(shatterproof.TooLarge):
        fault(Problem(cls), 3, WALK | {"rounds": [1, 2, 10**12]})


def test_a_refutation_serves_where_the_open_values_are_too_intricate(monkeypatch):
    problem = Problem(shatterproof.python_class(sparse_parities, n=3))
    choices = Choices()
    choices.add([0], [{3: 1}, {3: 1, 6: 1}])
    choices.add([0, 1], [{}, {1: 1}, {1: 1}, {}])
    monkeypatch.setattr(open_values, "MAX_RESULTS", -1)
    proof = planning.template_proof(problem, choices, (1, 0, 0), 2, lambda: [1, 2], lambda: None)
    assert proof["steps"]
    assert forks_as_claimed(problem.cls, proof)
    assert fault(problem, 2, proof) is None
    assert fault(problem, 2, proof | {"steps": proof["steps"][:-1]})
    assert fault(problem, 2, proof | {"start": [0, 0, 0]})
    assert fault(problem, 2, proof | {"rounds": [1, 3]})
    with pytest.raises(Rejected):
        planning.template_proof(problem, choices, (0, 1, 0), 2, lambda: [1, 2], lambda: None)


def random_examples(cls, rng, depth, play, run):
    """Each leaf gets a best witness, so that only the rules of the game are in doubt."""
    states = list(cls.states())

    def point():
        last = (play + run)[-1][1] if play + run and rng.random() < 0.8 else None
        return rng.choice(states) if last is None else last

    if depth and rng.random() < 0.2:
        run = [*run, [point(), rng.choice(states)]]
    if not depth:
        best = min(cls.members(), key=lambda f: sum(cls.apply(f, x) != y for x, y in play + run))
        return {"rounds": run, "witness": best}
    x, answers = point(), rng.sample(states, 2)
    below = [random_examples(cls, rng, depth - 1, play + run, [[x, y]]) for y in answers]
    return {"rounds": run, "children": below}


@pytest.mark.parametrize(
    "game", [{}, {"errors": 1}, {"resets": 1}, {"errors": 1, "resets": 1}, {"measure": "L"}]
)
def test_no_example_tree_proves_more_than_the_value(game):
    rng, tight = random.Random(0), 0
    for _ in range(12):
        rows = {tuple(rng.choices(range(3), k=3)) for _ in range(rng.randrange(2, 7))}
        cls = table(sorted(rows))
        if "measure" in game:
            problem, value = Problem(cls, "littlestone"), online_value(rows_of(cls))
        else:
            problem = shatterproof.inputs.names.get_problems(cls, horizon=3, **game)[0]
            value = trajectory_value(cls, 3, **game)
        for depth in [value, value + 1] * 25:
            proof = {"kind": "example-tree", "root": random_examples(cls, rng, depth, [], [])}
            if fault(problem, depth, proof) is None:
                assert depth == value, proof
                tight += 1
    assert tight


def test_forged_example_trees_are_rejected_by_name():
    cls = get_class("threshold:n=1")
    off, on = ({"rounds": [[[1], [y]]], "witness": [[y]]} for y in (0, 1))

    def broken(second, problem=None, bound=1):
        proof = {"kind": "example-tree", "root": {"rounds": [], "children": [off, second]}}
        return fault(problem or Problem(cls), bound, proof)

    assert broken(on) is None
    assert broken(off) == "branching"
    assert (
        broken(on | {"rounds": [[[0], [0]], [[1], [1]]]}, Problem(cls, "littlestone"))
        == "branching"
    )
    assert broken(on, bound=2) == "branching factor"
    assert broken(on | {"rounds": []}) == "format"
    assert broken(on | {"witness": [[2]]}) == "membership"
    assert broken(on | {"witness": [[0]]}) == "shattering"
    assert broken(on, Problem(cls, start=(0,))) == "resets"
    assert broken(on | {"rounds": on["rounds"] * 2}, Problem(cls, horizon=1)) == "horizon"
    assert broken(on, Problem(cls, "randomized")) == "proof kind"
