"""The generator and the compiled measures of all classes, against enumeration."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enumeration import evolution_complexity, plain_ds, plain_littlestone
from shatterproof.engines.all_classes import compiled
from shatterproof.engines.all_classes.kernels.kinds import UNKNOWN
from shatterproof.engines.all_classes.listing import batches, every_class
from shatterproof.engines.all_classes.shrinking import smaller
from shatterproof.engines.all_classes.sizes import Size, as_rows, class_count
from shatterproof.planner.vectors import Probe, tally, vectors

GO = bytearray(1)
BURNSIDE = {2: [3, 4, 3, 1], 3: [7, 67, 509, 2984, 13568], 4: [19, 1455, 116113, 7291927]}
ANY = ["size", "K", "littlestone", "ds", "natarajan", "randomized-littlestone", "self-directed"]
TIMED = [Probe(m, t) for m in ("evolution", "randomized") for t in (None, 0, 1, 2, 3)]


def states(n, functions):
    return Size(n, functions, n, True)


def points(n, labels, functions):
    return Size(n, functions, labels, False)


def listed(size, most=1 << 24):
    return sum(len(batch.classes(GO)) for batch in batches(size, most))


def measured(size, rows, probes):
    return vectors(size, np.array([rows], np.uint8), probes, GO, lambda: None)[0][0]


@st.composite
def classes(draw, most_points=6, most_functions=14):
    n, dynamical = draw(st.integers(1, most_points)), draw(st.booleans())
    labels = n if dynamical else draw(st.integers(1, 4))
    random = draw(st.randoms(use_true_random=True))
    columns = [random.sample(range(labels), random.randint(1, labels)) for _ in range(n)]
    rows = [list(map(random.choice, columns)) for _ in range(random.randint(1, most_functions))]
    return Size(n, len(as_rows(rows)), labels, dynamical), rows


@pytest.mark.parametrize("n", BURNSIDE)
def test_the_published_counts(n):
    for functions, count in enumerate(BURNSIDE[n], 1):
        assert listed(states(n, functions)) == class_count(states(n, functions)) == count


@pytest.mark.parametrize(
    "size",
    [
        *(states(n, 1) for n in range(1, 8)),
        *(states(3, m) for m in (6, 22, 25, 27)),
        *(points(4, 2, m) for m in range(1, 17)),
        *(states(5, 2), points(3, 3, 4), points(6, 2, 3), points(2, 5, 3), points(6, 2, 62)),
        *(points(8, 2, 2), points(3, 1, 1), points(1, 16, 8)),
    ],
    ids=str,
)
def test_the_listing_matches_burnsides_lemma(size):
    assert listed(size) == class_count(size)


@pytest.mark.parametrize("size", [states(3, 3), points(4, 2, 4), points(3, 3, 3)], ids=str)
def test_each_class_comes_once_and_in_order_however_the_batches_are_cut(size):
    everything = itertools.combinations(size.every_map(), size.functions)
    expected = sorted({size.canonical(rows) for rows in everything})
    assert list(every_class(size)) == expected
    for most in (1, 7, 100):
        cut = list(batches(size, most))
        assert all(batch.candidates <= most for batch in cut)
        assert [as_rows(rows) for batch in cut for rows in batch.classes(GO)] == expected


def test_a_vast_size_is_listed_lazily():
    size = states(6, 8)
    assert class_count(size) > math.comb(6**6, 8) // 720
    assert next(every_class(size)) == size.first()


@settings(max_examples=80)
@given(classes())
def test_the_compiled_values_match_the_planner_and_enumeration(drawn):
    size, rows = drawn
    cls, names = size.table(as_rows(rows)), ANY + ["vc"] * (size.labels <= 2)
    probes = [*map(Probe, names), *TIMED * size.dynamical]
    asks = [probe.ask(size) for probe in probes]
    assert UNKNOWN not in compiled.values(np.array([rows], np.uint8), size.labels, asks, GO)
    values = dict(zip(probes, measured(size, rows, probes), strict=True))
    assert values == {probe: probe.planned(cls, lambda: None) for probe in probes}
    assert values[Probe("littlestone")] == plain_littlestone(as_rows(rows))
    assert values[Probe("ds")] == plain_ds(as_rows(rows))
    for probe in (probe for probe in probes if probe.measure == "evolution"):
        assert values[probe] == evolution_complexity(cls, probe.horizon)


def test_a_batch_has_the_same_tally_compiled_and_planned():
    [batch], probes = batches(states(3, 3)), [*map(Probe, ANY), *TIMED[:6]]
    rows = list(every_class(batch.size))
    found, firsts, groups = vectors(batch.size, rows, probes, GO, lambda: None)
    expected = [(v, groups.count(i), rows[firsts[i]]) for i, v in enumerate(found)]
    assert tally(batch, probes, GO) == expected


def test_the_hexagon_and_the_largest_class():
    hexagon = [(0, 1), (2, 1), (2, 3), (4, 3), (4, 5), (0, 5)]
    assert measured(points(2, 6, 6), hexagon, [Probe("natarajan"), Probe("ds")]) == (1, 2)
    size = points(6, 2, 62)
    assert measured(size, size.first(), list(map(Probe, ANY[:5]))) == (62, 2, 5, 5, 5)


def test_a_value_that_the_kernel_cannot_write_is_left_to_the_planner():
    size, rows = points(1, 11, 11), [(y,) for y in range(11)]
    assert str(measured(size, rows, [Probe("randomized-littlestone")])[0]) == "10/11"


@given(classes(4, 6))
def test_a_shrinking_step_gives_a_smaller_class_of_the_size_it_says(drawn):
    for size, rows in smaller(drawn[0], as_rows(drawn[1])):
        assert size < drawn[0]
        assert (len(rows[0]), len(set(rows))) == size[:2]
        assert max(map(max, rows)) < size.labels
        assert not size.dynamical or size.labels == size.points
