"""The tree's formula against plain enumeration."""

import dataclasses
import hashlib
import itertools

import pytest
from hypothesis import given, settings
from pysat.solvers import Cadical195

from enumeration import all_functions, table
from shatterproof import get_class
from shatterproof_encodings import plain_forks
from shatterproof_encodings.forks import ENCODING, ForkFormula, clause_bound
from shatterproof_encodings.formats import dimacs_lines
from shatterproof_encodings.formula import dimacs
from shatterproof_encodings.shapes import turning, whole_tree
from shatterproof_model.circuits.circuit import TRUE
from solver_cases import NAMED, games, named_class, satisfiable, value


def built(coding, horizon, k, start=None):
    formula = ForkFormula(coding, horizon - k, start)
    for fork in whole_tree(k):
        formula.fork(fork)
    return formula


def assert_value(cls, horizon, start, expected):
    for k in {expected, expected + 1} & set(range(horizon + 1)):
        assert satisfiable(built(cls.coding, horizon, k, start).clauses) == (k == expected)


@settings(max_examples=100)
@given(games())
def test_the_checkers_own_formula_is_satisfiable_up_to_the_value(game):
    cls, horizon, start, expected = game
    horizon = cls.state_count if horizon is None else horizon
    for k in {expected, expected + 1} & set(range(horizon + 1)):
        formula = plain_forks.PlainForks(cls.coding, horizon - k, start)
        for fork in whole_tree(k):
            formula.fork(fork)
        assert satisfiable(formula.clauses) == (k == expected)


@pytest.mark.parametrize("q", [2, 3, 5, 7, 11])
def test_the_checkers_starts_are_just_the_states(q):
    formula = plain_forks.PlainForks(get_class(f"gf:n=1,q={q}").coding, 0)
    [bits] = formula.states[""]
    for number in range(1 << len(bits)):
        spelled = [[bit if number >> place & 1 else -bit] for place, bit in enumerate(bits)]
        assert satisfiable(formula.clauses + spelled) == (number < q)


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("threshold:n=3,degree=2", "869705341b5f7552"),
        ("gf:n=2,q=3", "a0808d5c1b316819"),
        ("automaton:n=3", "f55832a1f266dfe8"),
    ],
)
def test_the_checkers_clauses_never_change(name, digest):
    formula = plain_forks.PlainForks(get_class(name).coding, 1)
    for fork in whole_tree(3):
        formula.fork(fork)
    assert hashlib.sha256("\n".join(dimacs_lines(formula)).encode()).hexdigest()[:16] == digest


@settings(max_examples=100)
@given(games())
def test_the_formula_is_satisfiable_up_to_the_value(game):
    cls, horizon, start, expected = game
    assert_value(cls, cls.state_count if horizon is None else horizon, start, expected)


@pytest.mark.parametrize(
    "name", [name for name in NAMED if "automaton" not in name and "q=5" not in name]
)
def test_symmetry_breaking_loses_no_tree_from_any_start(name):
    cls = named_class(name)
    for start in [None, *cls.states()]:
        assert_value(cls, 4, start, value(cls, 4, start))


def test_a_tree_may_need_forced_rounds():
    cls = table([[1, 2, 3 + a, 5 + b, 5 + b, 5, 6] for a in (0, 1) for b in (0, 1)])
    for horizon, expected in enumerate([0, 0, 0, 1, 2, 2]):
        assert_value(cls, horizon, "0", expected)


def test_a_pattern_that_is_no_state_is_no_start():
    """The patterns that GF(3) leaves unused have images too, which would make a fork."""
    cls = get_class("gf:n=1,q=3")
    formula = built(dataclasses.replace(cls.coding, symmetry=None), 1, 1)
    both_bits = [[dimacs(bit)] for bit in formula.lines[""].states[0]]
    assert satisfiable(formula.clauses)
    assert not satisfiable(ForkFormula(formula.coding, 0).clauses + both_bits)


def stream_pairs(formula):
    """The two streams in each model of a formula with one fork."""
    streams = [formula.lines[line].states for line in ("", "1")]
    variables = {bit >> 1 for states in streams for state in states for bit in state} - {0}
    with Cadical195(formula.clauses) as solver:
        while solver.solve():
            model = set(solver.get_model())
            yield tuple(
                tuple(
                    formula.coding.state([b == TRUE or dimacs(b) in model for b in x])
                    for x in states
                )
                for states in streams
            )
            solver.add_clause([-v if v in model else v for v in variables])


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("threshold:n=3,degree=1", None),
        ("threshold:n=3,degree=1", (0, 1, 1)),
        ("gf:n=2", None),
        ("gf:n=1,q=7", None),
        ("gf:n=3,rank=1", (0, 0, 1)),
        ("gf:n=3,rank=1", (1, 0, 0)),
        pytest.param("gf:n=2,q=3", None, marks=pytest.mark.slow),
    ],
)
def test_the_models_are_the_trees_and_keep_the_least_of_each_orbit(name, start):
    cls = named_class(name)

    def order(pair):
        return [[cls.index(x) for x in stream] for stream in pair]

    starts = list(cls.states()) if start is None else [start]
    streams = {
        (x, y := cls.apply(f, x), cls.apply(f, y)) for f in all_functions(cls) for x in starts
    }
    trees = {(a, b) for a in streams for b in streams if a[0] == b[0] and order([a]) < order([b])}
    unbroken = built(dataclasses.replace(cls.coding, symmetry=None), 2, 1, start)
    assert set(stream_pairs(unbroken)) == trees

    if cls.family == "gf":
        group = [
            w
            for w in itertools.product(cls.states(), repeat=cls.n)
            if cls.linear.rank_of(w) == cls.n
        ]
    else:
        group = list(itertools.permutations([(1, 0, 0), (0, 1, 0), (0, 0, 1)]))

    moves = [{x: cls.apply(g, x) for x in cls.states()} for g in group]
    moves = [move for move in moves if start is None or move[start] == start]

    def is_least(tree):
        """A symmetry may move the whole tree, or one stream if it fixes that stream's fork."""
        left, right = tree
        fork = next(t for t in range(3) if left[t] != right[t])
        for move in moves:
            a, b = ([move[x] for x in stream] for stream in tree)
            if order([a, b]) < order(tree) or order([b, a]) < order(tree):
                return False
            if tuple(b[: fork + 1]) == right[: fork + 1] and order([b]) < order([right]):
                return False
        return True

    kept = set(stream_pairs(built(cls.coding, 2, 1, start)))
    assert set(filter(is_least, trees)) <= kept <= trees
    assert kept < trees or start == (0, 0, 1)  # outside the first unit vectors' span


def test_the_refuters_groups_make_up_the_whole_tree_with_parents_first():
    forks = [fork for turns in range(5) for fork in turning(5, turns)]
    assert sorted(forks) == sorted(whole_tree(5))
    assert all(forks.index(fork[:-1]) < i for i, fork in enumerate(forks) if fork)


@pytest.mark.parametrize("name", NAMED)
def test_the_size_is_known_beforehand(name):
    coding = named_class(name).coding
    assert len(built(coding, 5, 3).clauses) <= clause_bound(coding.split, 8, 5)


WIRING = {
    "family": "wiring",
    "nodes": ["a", "b", "c"],
    "edges": [["b", "a", "1"], ["a", "a", "-0.5"], ["c", "a", "2"], ["a", "b", "1"]],
}
WIDE = {
    "family": "wiring",
    "nodes": list("abcdefghijkl"),
    "edges": [[x, "a", str((-3) ** (i % 2) * (900 + i))] for i, x in enumerate("abcdefghijkl")],
}
PINNED = [
    ("threshold:n=4", None, "319622a0c9ea9db6"),
    ("threshold:n=4,weights=signed,degree=2,symmetric=true", (0, 1, 1, 0), "befab1f659a8a7aa"),
    ("gf:n=3,rank=2", None, "0b47b6eb885bda12"),
    ("gf:n=2,q=5,rank=1", None, "cfbc62799492889e"),
    ("automaton:n=4", None, "cd456d6e380794b5"),
    (WIRING, None, "06b2babaf41243f2"),
    (WIDE, None, "c1c0229770935c04"),
    (table([[0, 2, 1], [1, 1, 0], [2, 0, 0]]), None, "c48bb128dc10bb02"),
]


@pytest.mark.parametrize(("name", "start", "digest"), PINNED)
def test_the_clauses_never_change(name, start, digest):
    """Released refutations cite clauses by number. Other clauses need another name."""
    text = "\n".join(dimacs_lines(built(get_class(name).coding, 5, 3, start)))
    assert (ENCODING, hashlib.sha256(text.encode()).hexdigest()[:16]) == ("forks-1", digest)
