"""The open games and the measures beside ours: known values, definitions, refusals, forgeries."""

import copy
import itertools
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import game_definitions as plain
import shatterproof
from enumeration import evolution_complexity, rows_of, table, tables, wirings
from shatterproof import InputError, get_class


def verified(cls, **options):
    result = shatterproof.solve(cls, jobs=1, **options)
    assert (result.exact, result.certified) == (True, ["lower", "upper"])
    return result.value


def classifier(rows):
    points, names = [f"x{i}" for i in range(len(rows[0]))], [f"f{i}" for i in range(len(rows))]
    cells = [list(map(str, row)) for row in rows]
    return get_class({"family": "table", "states": points, "names": names, "rows": cells})


@st.composite
def classifiers(draw, points=3, labels=3, functions=6):
    size = draw(st.integers(1, points))
    row = st.lists(st.integers(0, labels - 1), min_size=size, max_size=size)
    return classifier(draw(st.lists(row, min_size=2, max_size=functions)))


SINGLETONS = classifier([[int(x == f) for x in range(5)] for f in range(5)])
THRESHOLDS = classifier([[int(x >= f) for x in range(7)] for f in range(8)])
SPANS = [(0, 0), *itertools.combinations(range(7), 2)]
INTERVALS = classifier([[int(a <= x < b) for x in range(6)] for a, b in SPANS])
ROTATIONS = classifier([w[i:] + w[:i] for w in ("00011", "01011") for i in range(5)])
HEXAGON = classifier(["12", "32", "34", "54", "56", "16"])


@pytest.mark.parametrize(
    ("options", "values"),
    [
        ({"observe": "0"}, (2, 3, 2)),
        ({"loss": "hamming"}, (2, 4, 3)),
        ({"resets": 1}, (2, 4, 2)),
        ({"resets": "2"}, (3, 5, 2)),
        ({"errors": 1, "horizon": 12}, (3, None, 4)),
        ({"errors": 2, "horizon": 12}, (5, None, 6)),
        ({"errors": 2}, (5, None, 6)),
    ],
)
def test_known_values_on_trajectories(options, values):
    for name, value in zip(("threshold:n=2", "threshold:n=3", "gf:n=2"), values, strict=True):
        assert value is None or verified(name, **options) == value


@pytest.mark.parametrize(("family", "values"), [("threshold", [2, 3, 4]), ("gf", [2, 4, 6])])
def test_known_values_of_higher_order(family, values):
    assert [verified(f"{family}:n=2,order={p}") for p in (1, 2, 3)] == values


@pytest.mark.parametrize(
    ("cls", "values"),
    [
        (SINGLETONS, [1, 1, Fraction(15, 16), 1, 4]),
        (THRESHOLDS, [1, 3, Fraction(3, 2), 1, 3]),
        (INTERVALS, [2, 4, Fraction(139, 64), 2, 4]),
        (ROTATIONS, [2, 3, Fraction(13, 8), 3, 3]),
    ],
)
def test_known_values_of_classifiers(cls, values):
    found = [verified(cls, measure=name) for name in ("VC dimension", "ldim", "RL", "sd")]
    assert [*found, verified(cls, proper=True)] == values


def test_known_values_with_more_labels_or_with_errors():
    assert [verified(HEXAGON, measure=name) for name in ("natarajan", "ds")] == [1, 2]
    assert verified(classifier(list(itertools.product(range(3), repeat=2))), bandit=True) == 4


@pytest.mark.parametrize(("n", "value"), list(enumerate([1, 3, 3, 4, 4, 5, 5, 5], 1)))
def test_known_values_of_experts(n, value):
    experts = classifier([[x >> i & 1 for x in range(1 << n)] for i in range(n)])
    assert verified(experts, errors=1) == value


@pytest.mark.parametrize(
    ("name", "entries", "output"),
    [
        ("threshold:n=1,order=3,weights=signed", (-1, 0, 1), lambda total: int(total > 0)),
        ("threshold:n=2,order=2", (0, 1), lambda total: int(total > 0)),
        ("gf:n=1,order=2,q=3", (0, 1, 2), lambda total: total % 3),
    ],
)
def test_higher_order_matches_its_definition(name, entries, output):
    cls = get_class(name)
    n, windows = cls.parameters["n"], list(cls.states())
    rows = [
        [x[n:] + tuple(output(sum(map(int.__mul__, row, x))) for row in w) for x in windows]
        for w in itertools.product(itertools.product(entries, repeat=cls.n), repeat=n)
    ]
    assert rows_of(cls) == set(map(tuple, rows))
    assert verified(cls) == evolution_complexity(table([list(map(cls.index, r)) for r in rows]))


@pytest.mark.parametrize("cls", [[[0, 0]], "all:points=2,labels=2,size=1,rows=11"])
def test_a_wrong_round_can_leave_the_one_label_of_a_constant(cls):
    result = shatterproof.solve(cls, measure="littlestone", errors=2)
    assert (result.value, result.certified) == (2, ["lower", "upper"])


def test_an_error_in_a_system_of_higher_order_changes_only_the_newest_state():
    game = shatterproof.solve("gf:n=1,order=2", errors=1).problem.game()
    assert set(game.round(game.opening((0, 1))).after) == {(1, 0), (1, 1)}


@settings(max_examples=80)
@given(wirings(3, 4), st.data())
def test_games_on_trajectories_match_their_definitions(cls, data):
    some = st.lists(st.integers(0, cls.n - 1), min_size=1, unique=True).map(sorted)
    game = data.draw(
        st.fixed_dictionaries({"observe": some}) | st.just({"errors": 1}) | st.just({})
    )
    game = game | {"resets": data.draw(st.integers(0, 2 if cls.n < 3 else 1))}
    mode = data.draw(st.sampled_from([{}, {"loss": "hamming"}, {"measure": "randomized"}]))
    rounds = data.draw(st.integers(1, 3))
    rules = game | {"loss": mode.get("loss"), "coins": "measure" in mode}
    assert verified(cls, horizon=rounds, **game, **mode) == plain.trajectory_value(
        cls, rounds, **rules
    )


@given(tables(3, 4), st.integers(0, 2), st.integers(0, 1))
def test_games_with_no_horizon_reach_the_limit_of_long_ones(cls, resets, errors):
    game = {"resets": resets, "errors": errors}
    assert verified(cls, **game) == plain.trajectory_value(cls, 24, **game)


@given(wirings(3, 4).filter(lambda cls: cls.n > 1), st.integers(0, 1), st.booleans())
def test_observing_with_no_horizon(cls, resets, coins):
    game, measure = {"observe": [0], "resets": resets}, "M" if coins else "C"
    expected = plain.trajectory_value(cls, 16, coins=coins, **game)
    assert verified(cls, measure=measure, **game) == expected


@settings(max_examples=80)
@given(classifiers(functions=4), st.integers(0, 2), st.booleans(), st.booleans())
def test_games_on_points_match_their_definitions(cls, errors, bandit, proper):
    game = {"errors": errors, "bandit": bandit, "proper": proper}
    assert verified(cls, engine="minimax", **game) == plain.online_value(rows_of(cls), **game)


@given(classifiers(4, 3, 7) | tables(3, 7))
def test_measures_that_are_games_match_their_definitions(cls):
    rows = rows_of(cls)
    assert verified(cls, measure="randomized-littlestone") == plain.online_value(rows, coins=True)
    assert verified(cls, measure="self-directed") == plain.self_directed(rows)


@given(classifiers(5, 2, 30) | classifiers(3, 4, 30) | wirings(2, 4))
def test_shattering_matches_its_definition(cls):
    measure = "vc" if len(cls.labels) == 2 else "natarajan"
    assert verified(cls, measure=measure) == plain.natarajan(rows_of(cls))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("gf:n=2", {"measure": "vc"}, "natarajan or ds"),
        ("gf:n=2", {"observe": "0", "measure": "L"}, "no state is hidden"),
        ("gf:n=2", {"observe": "2"}, "from 0 to 1"),
        ("gf:n=2", {"observe": []}, "from 0 to 1"),
        ("gf:n=2", {"resets": "-1"}, "at least 0"),
        ("gf:n=2", {"errors": "one"}, "whole number"),
        ("gf:n=2", {"errors": 1, "measure": "RM", "horizon": 2}, "no meaning"),
        ("gf:n=2", {"proper": True}, "costs it nothing"),
        ("gf:n=2", {"resets": 1, "measure": "L"}, "no trajectory"),
        ("cutoff:window=3", {"observe": "0"}, "coordinates"),
        ("gf:n=2,order=2,rank=1", {}, "needs order 1"),
        ("gf:n=2,order=2", {"measure": "RF", "horizon": 2}, "order 1"),
        ("threshold:n=2,order=2,symmetric=true", {}, "not square"),
        ("gf:n=40,order=2", {}, "gf:n=40,order=2 has more than"),
        ("threshold:n=4", {"errors": 900}, "past the limit"),
        ("threshold:n=5", {"observe": "0"}, "functions to list"),
    ],
)
def test_what_has_no_meaning_is_refused(name, options, message):
    with pytest.raises(InputError, match=message):
        shatterproof.solve(name, **options)


FORGEABLE = [
    ("threshold:n=3", {"observe": "0"}),
    ("threshold:n=3", {"resets": 1}),
    ("gf:n=2", {"errors": 1}),
    ("gf:n=2", {"loss": "hamming", "resets": 1}),
    ("gf:n=2", {"measure": "L", "bandit": True}),
    (SINGLETONS, {"proper": True}),
    (SINGLETONS, {"measure": "RL"}),
    (INTERVALS, {"measure": "SD"}),
    (INTERVALS, {"measure": "VC"}),
    (HEXAGON, {"measure": "N"}),
]


@pytest.mark.parametrize(("cls", "options"), FORGEABLE)
@pytest.mark.parametrize("side", ["lower", "upper"])
def test_no_proof_bears_a_better_bound(cls, options, side):
    result = shatterproof.solve(cls, **options)
    step = Fraction(1, 1000) if isinstance(result.value, Fraction) else 1
    forged = copy.deepcopy(result.certificate)
    bound = result.problem.spell(result.value + (step if side == "lower" else -step))
    forged["claim"] |= {"lower": None, "upper": None, side: bound}
    unguided = {"kind": "strategy", "starts": [], "nodes": []}
    for proof in (*result.certificate["proofs"].values(), unguided, {"kind": "mixtures"}):
        assert not shatterproof.verify(forged | {"proofs": {side: proof}})


@pytest.mark.parametrize(("cls", "options"), FORGEABLE[1:3] + FORGEABLE[4:6])
def test_an_adversary_needs_its_option_and_a_learner_its_absence(cls, options):
    easy = {name: value for name, value in options.items() if name == "measure"}
    hard, soft = (
        shatterproof.solve(cls, engine="minimax", **o).certificate for o in (options, easy)
    )
    for proved, other, side in ((hard, soft, "lower"), (soft, hard, "upper")):
        claim = other["claim"] | {"lower": None, "upper": None, side: proved["claim"][side]}
        forged = {"format": 1, "claim": claim, "proofs": {side: proved["proofs"][side]}}
        assert not shatterproof.verify(forged)


def test_a_plain_tree_bounds_a_harder_game_but_not_a_partly_hidden_one():
    certificate = shatterproof.solve("threshold:n=3").certificate
    for option, holds in (({"resets": 1}, True), ({"errors": 1}, True), ({"observe": [0]}, False)):
        changed = certificate | {"claim": certificate["claim"] | option}
        assert bool(shatterproof.verify(changed, "lower")) == holds
        assert not shatterproof.verify(changed, "upper")


@pytest.mark.parametrize(
    ("points", "rule"),
    [
        ([["x0", "1", "3"], ["x1", "2", "4"]], "shattering"),
        ([["x0", "1", "3"], ["x1", "2", "2"]], "branching"),
        ([["x0", "1", "3"], ["x0", "1", "3"]], "shattering"),
    ],
)
def test_forged_mixtures(points, rule):
    forged = shatterproof.solve(HEXAGON, measure="N").certificate
    forged["claim"] |= {"lower": 2, "upper": None}
    forged["proofs"] = {"lower": {"kind": "mixtures", "points": points}}
    assert shatterproof.verify(forged).reason.startswith(rule)


def test_a_matrix_that_does_not_shift_the_window_is_no_member():
    cls = get_class("gf:n=1,order=2")
    assert cls.function([[0, 1], [1, 1]])
    for matrix in ([[1, 1], [1, 1]], [[0, 1], [2, 1]]):
        with pytest.raises(InputError):
            cls.function(matrix)


def test_a_hunt_takes_the_options_of_a_game(cli):
    [large] = cli("hunt", "threshold:n=32", "--resets", 1, "--budget", 0, "--json").json
    assert large["lower"] >= 156
    assert large["certified"] == ["lower"]
    [small] = cli("hunt", "threshold:n=3", "--observe", "0", "--json").json
    assert small["lower"] == 3
    assert "lower" in small["certified"]
    assert shatterproof.hunt(SINGLETONS, measure="L", proper=True).lower == 4
    assert shatterproof.hunt("threshold:n=3", observe=[0], budget=0).lower == 0


def test_a_table_over_a_range_names_its_game(cli):
    assert "observe" in cli("solve", "threshold:n=1..2", "--observe", 0).out
