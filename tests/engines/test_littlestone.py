"""The Littlestone search and its proofs, with every symmetry rule at work."""

import copy
import itertools
import random
import subprocess
import sys

import pytest

import shatterproof
from enumeration import plain_littlestone, rows_of, table
from shatterproof import get_class
from shatterproof.engines import limits
from shatterproof.engines.dimensions import littlestone
from shatterproof.engines.dimensions.automorphisms import Automorphisms
from shatterproof.engines.dimensions.columns import Columns
from shatterproof_verify.tallies import Tallies


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    """Small classes get the rules that are meant for large ones."""
    monkeypatch.setattr(littlestone, "FAILURES_BEFORE_SYMMETRY", 1)
    monkeypatch.setattr(littlestone, "MANY_CELLS", 8)
    monkeypatch.setattr(littlestone, "MANY_POINTS", 0)


def symmetric_table(seed):
    """Skewed rows, closed under a permutation of the points and of each point's labels."""
    draw = random.Random(seed)
    weights = draw.choice([[1, 1], [3, 1], [4, 1, 1], [1, 1, 1]])
    points, labels = draw.sample(range(7), 7), range(len(weights))
    names = [draw.sample(labels, len(labels)) if seed % 2 else labels for _ in points]
    rows = [draw.choices(labels, weights, k=7) for _ in range(draw.randint(3, 8))]
    for row in rows:
        if (image := [names[x][row[points[x]]] for x in range(7)]) not in rows:
            rows.append(image)
    return table(rows + rows[: seed % 3 == 0] + [[0] * 7] * (seed % 5 == 0))


def solved(cls):
    result = shatterproof.solve(cls, measure="littlestone")
    assert (result.exact, result.certified) == (True, ["lower", "upper"])
    return result


def upper_only(certificate, bound, proof):
    claim = certificate["claim"] | {"lower": None, "upper": bound}
    return certificate | {"claim": claim, "proofs": {"upper": proof}}


def generators(cls):
    search = littlestone.Littlestone(cls)
    whole = search.columns.whole
    search.symmetry = Automorphisms(whole.by_point(whole.parts), lambda: None)
    return [[list(row) for row in rows] for rows in search.symmetries()]


@pytest.mark.parametrize("seed", range(60))
def test_symmetric_tables_match_the_definition_in_engine_and_checker(seed):
    cls = symmetric_table(seed)
    result, value = solved(cls), plain_littlestone(rows_of(cls))
    assert result.value == value
    proof = {"kind": "halving", "symmetries": generators(cls)}
    assert shatterproof.verify(upper_only(result.certificate, value, proof))
    verdict = shatterproof.verify(upper_only(result.certificate, value - 1, proof))
    assert verdict.reason.startswith("mistake bound")


def test_most_of_those_tables_have_their_symmetry_found():
    assert sum(bool(generators(symmetric_table(seed))) for seed in range(60)) >= 40


@pytest.mark.parametrize("seed", range(8))
def test_every_failure_that_is_marked_is_true(seed):
    cls = symmetric_table(seed)
    search = littlestone.Littlestone(cls)
    search.dimension(cls.spaces.everything)
    for space, depth in search.too_deep.items():
        rows = {tuple(cls.table.rows[cls.row[f]]) for f in cls.spaces.members(space)}
        assert plain_littlestone(rows) < depth


@pytest.mark.parametrize(
    "name",
    [
        "disjunction:n=5,k=2",
        "disjunction:n=6,k=1",
        "decision-list:n=4,length=1",
        "decision-list:n=3,length=2",
        "boolean:n=2",
        "voter:n=3,q=3",
        "threshold:n=3,degree=1",
        "threshold:n=2,weights=signed",
    ],
)
def test_twins_lose_no_point(name):
    cls = get_class(name)
    result, rows = solved(cls), rows_of(cls)
    assert cls.interchangeable_nodes
    assert result.value == plain_littlestone(rows)
    proof = {"kind": "halving", "symmetries": []}
    assert shatterproof.verify(upper_only(result.certificate, result.value, proof))
    assert not shatterproof.verify(upper_only(result.certificate, result.value - 1, proof))
    if not cls.dynamical:
        for move in (lambda x: (*x[1:], x[0]), lambda x: (x[1], x[0], *x[2:])):
            order = [cls.index(move(x)) for x in cls.states()]
            assert {tuple(row[x] for x in order) for row in rows} == rows


@pytest.mark.parametrize("seed", range(20))
def test_counting_by_functions_finds_exactly_the_contested_points(seed):
    draw = random.Random(seed)
    widths = [draw.randint(2, 9) for _ in range(60)]
    cls = table([[draw.randrange(width) for width in widths] for _ in range(90)])
    spaces, columns = cls.spaces, Columns(cls, cls.spaces, lambda: None)
    for power in range(1, 5):
        space = sum(1 << f for f in draw.sample(range(90), draw.randint(2**power, 4 << power)))
        parts = {x: [part for _, part in spaces.successors(space, x)] for x in cls.states()}
        expected = [x for x in parts if sum(p.bit_count() >= 2**power for p in parts[x]) > 1]
        assert Tallies(cls).contested(space, power) == expected
        crowded = columns.crowded(space, 2**power)
        assert [columns.points[p] for p in crowded.points] == expected
        found = [list(filter(None, split)) for split in crowded.by_point(crowded.parts)]
        assert found == [parts[x] for x in expected]


def test_a_circuit_is_tabulated_alike_by_points_and_by_functions():
    cls = get_class("disjunction:n=6,k=2")
    spaces = cls.distinct_spaces(lambda: None)
    columns = Columns(cls, spaces, lambda: None)
    assert columns.points == list(cls.states())[1:]
    for example, part in zip(columns.examples(), columns.whole.parts, strict=True):
        assert spaces.narrow(spaces.everything, *example) == part


def test_the_threshold_functions_of_four_variables_need_few_positions():
    points = list(itertools.product((0, 1), repeat=4))
    weights = itertools.product(range(-3, 4), repeat=4)
    sums = [[sum(itertools.compress(w, x)) for x in points] for w in weights]
    rows = {tuple(int(s >= least) for s in row) for row in sums for least in (*row, 99)}
    result = solved(table(sorted(rows)))
    assert (len(rows), result.value) == (1882, 9)
    assert result.positions < 5000


SINGLETONS = [[int(x == f) for x in range(4)] for f in range(4)]
SWAP = [["0", "0", "1", "0"], ["0", "1", "1", "1"], ["1", "0", "0", "0"], ["1", "1", "0", "1"]]


@pytest.mark.parametrize(
    ("rows", "symmetry", "reason"),
    [
        (SINGLETONS, SWAP, None),
        (SINGLETONS, [], "is not a permutation"),
        (SINGLETONS, SWAP[:2], "is not a permutation"),
        (SINGLETONS, SWAP + SWAP[:1], "is not a permutation"),
        (SINGLETONS, SWAP[1::2], "does not map points to points"),
        (SINGLETONS, [["0", "0", "0", "1"], ["0", "1", "0", "0"]], "leaves the class"),
        ([*SINGLETONS, [1, 0, 1, 0]], SWAP, "leaves the class"),
        (SINGLETONS, [["0", "2", "1", "2"]], "fits every member or none"),
    ],
)
def test_a_symmetry_is_tested_before_it_is_used(rows, symmetry, reason):
    result = solved(table(rows))
    proof = {"kind": "halving", "symmetries": [symmetry]}
    verdict = shatterproof.verify(upper_only(result.certificate, result.value, proof))
    assert verdict if reason is None else reason in verdict.reason


def test_a_cube_has_one_row_for_each_level():
    honest = solved("boolean:n=2").certificate
    levels = honest["proofs"]["lower"]["levels"]
    assert len(levels) == 4
    forgeries = [
        ("shattering", [*levels[:3], levels[0]]),
        ("depth", levels[:3]),
        ("branching", [*levels[:3], [levels[3][0], 1, 1]]),
    ]
    for rule, forged in forgeries:
        certificate = copy.deepcopy(honest)
        certificate["proofs"]["lower"]["levels"] = forged
        assert shatterproof.verify(certificate).reason.startswith(rule)


def test_levels_count_only_the_members_that_keep_to_their_labels():
    certificate = solved(table([[0, 0], [0, 1], [1, 0], [2, 1]])).certificate
    proof = {"kind": "littlestone-tree", "levels": [["0", "1", "0"], ["1", "0", "1"]]}
    certificate["claim"] |= {"lower": 2, "upper": None}
    certificate["proofs"] = {"lower": proof}
    assert shatterproof.verify(certificate).reason.startswith("shattering")


def test_a_linear_class_is_bounded_by_its_dimension_and_no_lower():
    result = solved("gf:n=2,q=3")
    assert result.value == plain_littlestone(rows_of(get_class("gf:n=2,q=3"))) == 2
    proof = {"kind": "halving", "advice": []}
    assert not shatterproof.verify(upper_only(result.certificate, 1, proof))


def test_a_large_field_stays_within_the_memory_budget():
    program = (
        "import resource, shatterproof\n"
        "result = shatterproof.solve('gf:n=1,q=65521', measure='littlestone')\n"
        "peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss\n"
        "print(result.value, len(result.certified), peak)"
    )
    value, sides, peak = map(int, subprocess.check_output([sys.executable, "-c", program]).split())
    assert (value, sides) == (1, 2)
    assert peak * (1 if sys.platform == "darwin" else 1024) < limits.MAX_BYTES


@pytest.mark.parametrize("seed", range(48))
def test_the_quick_counts_find_every_contested_point(seed):
    draw, labels, power = random.Random(seed), 2 + seed % 3, seed % 4
    cls = shatterproof.get_class([draw.choices("abcd"[:labels], k=9) for _ in range(24)])
    spaces, space = cls.spaces, draw.randrange(1, 1 << 24) & draw.randrange(1 << 24) or 1
    sizes = {x: [p.bit_count() for _, p in spaces.successors(space, x)] for x in cls.states()}
    plain = [x for x, row in sizes.items() if sum(size >> power > 0 for size in row) > 1]
    assert Tallies(cls).contested(space, power) in (None, plain)
    columns = Columns(cls, spaces, lambda: None)
    if (splits := columns.crowded(space, 1 << power)) is not None:
        assert [columns.points[p] for p in splits.points] == plain
