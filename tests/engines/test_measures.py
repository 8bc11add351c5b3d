"""Every measure against its plain definition, and against values computed elsewhere."""

import math
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shatterproof
from enumeration import (
    all_functions,
    evolution_complexity,
    linear_program,
    maps_of,
    plain_ds,
    plain_littlestone,
    rows_of,
    table,
    tables,
    wirings,
)
from shatterproof import InputError, get_class
from shatterproof.engines import limits
from shatterproof.engines.dimensions.littlestone import Littlestone
from shatterproof.engines.games.randomized import round_value
from shatterproof.measures import largest_projection, size
from shatterproof.play.learners.optimal import RandomizedOptimal
from shatterproof_model.problem import Problem

BASELINE = Path(__file__).parents[2] / "benchmarks/baselines/littlestone_recursion.py"


def verified(cls, measure, **options):
    result = shatterproof.solve(cls, measure=measure, **options)
    assert result.exact
    assert result.certified == ["lower", "upper"]
    return result.value


@pytest.mark.parametrize(
    ("name", "measure", "horizon", "values"),
    [
        ("threshold:n=1..3", "littlestone", None, [1, 3, 6]),
        ("disjunction:n=4..4", "littlestone", None, [4]),
        ("disjunction:n=6..6,k=2", "littlestone", None, [4]),
        ("disjunction:n=8..8,k=1", "littlestone", None, [3]),
        ("decision-list:n=3,length=1..3", "littlestone", None, [3, 4, 5]),
        ("boolean:n=1..3", "littlestone", None, [2, 4, 8]),
        ("boolean:n=1..3", "ds", None, [2, 4, 8]),
        ("threshold:n=3", "randomized", "1..3", ["7/8", "37/24", "2"]),
        ("gf:n=2", "randomized", "6..6", ["5/4"]),
        ("threshold:n=2", "markov-regret", "1..3", ["3/4", "1", "185/144"]),
        ("threshold:n=2", "flow-regret", "1..3", ["3/4", "1", "119/96"]),
    ],
)
def test_known_values_are_verified_on_both_sides(cli, name, measure, horizon, values):
    timed = [] if horizon is None else ["--horizon", horizon]
    done = cli("solve", name, "--measure", measure, *timed, "--json")
    assert done.code == 0
    found = [(line["lower"], line["upper"], line["certified"]) for line in done.json]
    assert found == [(value, value, ["lower", "upper"]) for value in values]


@given(tables(6, 30) | wirings(3, 5))
def test_dimensions_match_their_definitions(cls):
    rows = rows_of(cls)
    assert verified(cls, "littlestone") == plain_littlestone(rows)
    assert verified(cls, "ds") == plain_ds(rows)


@pytest.mark.parametrize(
    "name", ["decision-list:n=3,length=2", "disjunction:n=3,k=2", "automaton:n=2", "gf:n=2"]
)
def test_dimensions_of_circuits_and_matrices_match_their_definitions(name):
    rows = rows_of(get_class(name))
    assert verified(name, "littlestone") == plain_littlestone(rows)
    assert verified(name, "ds") == plain_ds(rows)


@pytest.mark.parametrize("seed", range(30))
def test_dimensions_of_skewed_tables_where_halving_is_not_optimal(seed):
    draw = random.Random(seed)
    weights = draw.choice([[5, 1], [3, 1], [4, 1, 1], [1, 1, 1, 1]])
    cls = table([draw.choices(range(len(weights)), weights, k=7) for _ in range(40)])
    assert verified(cls, "littlestone") == plain_littlestone(rows_of(cls))
    assert verified(cls, "ds") == plain_ds(rows_of(cls))


def test_a_hexagon_is_a_pseudo_cube_but_a_path_is_not():
    hexagon = [[0, 0, 0], [0, 1, 0], [1, 1, 0], [1, 2, 0], [2, 2, 0], [2, 0, 0]]
    assert verified(table(hexagon), "ds") == 2
    assert verified(table(hexagon[1:]), "ds") == 1


@given(tables(5, 20))
def test_the_standard_optimal_label_leaves_the_largest_dimension(cls):
    search, spaces = Littlestone(cls), cls.spaces
    for x in cls.states():
        depths = {
            y: plain_littlestone({tuple(cls.table.rows[cls.row[f]]) for f in spaces.members(part)})
            for y, part in spaces.successors(spaces.everything, x)
        }
        assert depths[search.prediction(spaces.everything, x)] == max(depths.values())


def test_the_baseline_agrees_on_a_table_with_labels(tmp_path):
    draw, path = random.Random(0), tmp_path / "labels.csv"
    rows = [[f"f{f}", *draw.choices("ab", [4, 1], k=12)] for f in range(100)]
    path.write_text("\n".join(map(",".join, [["function", *map(str, range(12))], *rows])))
    printed = subprocess.check_output([sys.executable, BASELINE, path])
    assert verified(f"table:{path}", "littlestone") == int(printed)


@pytest.mark.parametrize("measure", ["randomized", "markov-regret", "flow-regret"])
@given(cls=tables(3, 8), horizon=st.integers(1, 3))
def test_minimax_values_match_a_linear_program(measure, cls, horizon):
    values = {x: linear_program(maps_of(cls), measure, horizon, x) for x in cls.states()}
    assert verified(cls, measure, horizon=horizon) == pytest.approx(max(values.values()))
    assert verified(cls, measure, horizon=horizon, start="0") == pytest.approx(values["0"])


@pytest.mark.parametrize("measure", ["randomized", "markov-regret", "flow-regret"])
def test_long_games_on_two_states_match_a_linear_program(measure):
    cls = table([[0, 0], [1, 0], [1, 1]])
    expected = linear_program(maps_of(cls), measure, 7, "0")
    assert verified(cls, measure, horizon=7, start="0") == pytest.approx(expected)


@pytest.mark.parametrize("measure", ["randomized", "markov-regret", "flow-regret"])
@pytest.mark.parametrize("name", ["threshold:n=3,degree=1", "threshold:n=2,weights=signed"])
def test_interchangeable_nodes_lose_no_start(name, measure):
    every = [verified(name, measure, horizon=2, start=x) for x in get_class(name).states()]
    assert verified(name, measure, horizon=2) == max(every)


@given(st.lists(st.fractions(-3, 3, max_denominator=4), min_size=1, max_size=6))
def test_a_round_is_worth_the_best_prefix_of_the_sorted_costs(costs):
    ranked = sorted(costs, reverse=True)
    prefixes = [Fraction(sum(ranked[:m]) + m - 1, m) for m in range(1, len(costs) + 1)]
    assert round_value(costs) == max(prefixes)


@given(tables(5, 12))
def test_the_endless_game_equals_one_as_long_as_the_states_are_many(cls):
    assert verified(cls, "randomized") == verified(cls, "randomized", horizon=cls.state_count)


@given(tables(4, 12), st.sampled_from([None, 2]))
def test_the_optimal_learner_meets_the_value_on_its_worst_stream(cls, horizon):
    def expected_mistakes(f, x):
        learner, total = RandomizedOptimal(Problem(cls, horizon=horizon)), 0
        for _ in range(horizon or cls.state_count):
            odds = learner.distribution(x)
            assert sum(odds.values()) == 1
            y = cls.apply(f, x)
            learner.update(x, y)
            x, total = y, total + 1 - odds.get(y, 0)
        return total

    worst = max(expected_mistakes(f, x) for f in all_functions(cls) for x in cls.states())
    assert worst == verified(cls, "randomized", horizon=horizon)


def test_a_long_line_of_choices_needs_no_deep_recursion():
    length = 1100
    rows = [[min(x + 1, f) for x in range(length)] for f in range(length)]
    assert verified(table(rows), "randomized", start="0") == 1 - Fraction(1, 2 ** (length - 1))


@given(tables(6, 16), st.sampled_from(["1/7", "1/3", "1/2", "2/3", "1", "3/2"]))
def test_evolution_dimension_matches_its_definition(cls, gamma):
    depths = [d for d in range(40) if evolution_complexity(cls, d) >= Fraction(gamma) * d]
    assert verified(cls, "evolution-dimension", gamma=gamma) == max(depths)


def test_evolution_dimension_looks_past_a_depth_that_fails():
    name = "signs:set=0+4+5,window=6"
    assert shatterproof.solve(name, horizon=5, start="0").value < 5 / 2
    assert verified(name, "evolution-dimension", gamma="1/2", start="0") == 6


def test_evolution_dimension_serves_infinite_classes_and_tiny_scales():
    assert verified("intmat:n=9,rank=4", "evolution-dimension", gamma="2/3") == 7
    assert verified("gf:n=3", "evolution-dimension", gamma="1/1000000000") == 3_000_000_000


@pytest.mark.parametrize(
    "name",
    [
        "threshold:n=3",
        "threshold:n=3,degree=0",
        "threshold:n=3,degree=1,weights=signed",
        "threshold:n=2,weights=signed",
        "threshold:n=3,symmetric=true",
        "threshold:n=3,symmetric=true,degree=1",
        "threshold:n=3,symmetric=true,weights=signed",
        "gf:n=3,rank=0",
        "gf:n=3,rank=2",
        "gf:n=2,q=3,rank=1",
        "gf:n=2,q=3",
        "automaton:n=2",
        "decision-list:n=3,length=2",
        "disjunction:n=5,k=2",
    ],
)
def test_counts_match_enumeration(name):
    rows = rows_of(get_class(name))
    assert size(name) == len(rows)
    assert largest_projection(name) == max(len(set(column)) for column in zip(*rows, strict=True))


@given(tables() | wirings(3, 7))
def test_counts_of_tables_and_wirings(cls):
    rows = rows_of(cls)
    assert size(cls) == len(rows)
    assert largest_projection(cls) == max(len(set(column)) for column in zip(*rows, strict=True))


def test_counts_of_infinite_classes():
    assert (size("intmat:n=2"), largest_projection("intmat:n=2")) == (None, None)
    assert (size("intmat:n=2,rank=0"), largest_projection("intmat:n=2,rank=0")) == (1, 1)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("threshold:n=6", {"measure": "littlestone"}),
        ("threshold:n=5", {"measure": "ds"}),
        ("threshold:n=7", {"measure": "randomized", "horizon": 9}),
        ("threshold:n=3", {"measure": "markov-regret", "horizon": 12}),
    ],
)
@pytest.mark.usefixtures("counted_time")
def test_a_timeout_keeps_verified_bounds(name, options):
    result = shatterproof.solve(name, timeout=0.3, **options)
    assert not result.exact
    assert result.upper < math.inf
    assert shatterproof.verify(result)


def test_a_search_past_the_limit_of_memory_is_undecided(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 200_000)
    result = shatterproof.solve("threshold:n=2", measure="markov-regret", horizon=6)
    assert (result.lower, result.upper) == (Fraction(185, 144), 6)
    assert result.certified == ["lower", "upper"]
    result = shatterproof.solve("threshold:n=4", measure="littlestone")
    assert result.lower < 11 < result.upper


@pytest.mark.parametrize("measure", ["littlestone", "ds", "randomized"])
def test_the_proof_limit_leaves_a_costly_upper_bound_uncertified(measure):
    result = shatterproof.solve("threshold:n=3", measure=measure, proof_limit=1)
    assert (result.exact, result.certified) == (True, ["lower"])


@pytest.mark.parametrize("name", ["intmat:n=2", "boolean:n=5", "gf:n=9"])
def test_a_class_that_cannot_be_listed_is_refused(name):
    with pytest.raises(InputError, match="list"):
        shatterproof.solve(name, measure="littlestone")
