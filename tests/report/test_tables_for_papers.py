"""Several measures side by side, ranges of a game's options, and what a notebook shows."""

import inspect
import itertools
import json
import re

import pytest

import shatterproof
from shatterproof import Classifiers, Functions, InputError, Network
from shatterproof_model.games import OPTIONS
from shatterproof_model.games.own import GameOptions


def cells(results):
    return [re.split(r"  +", line.strip()) for line in str(results).splitlines()[1:]]


def test_each_measure_has_a_column(cli):
    results = shatterproof.solve("disjunction:n=2..3", measure=["VC", "SD", "L", "RL"])
    assert cells(results) == [
        ["n", "VC", "SD", "L", "RL"],
        *(
            [str(n), *(str(shatterproof.solve(f"disjunction:n={n}", measure=m).value) for m in row)]
            for n, row in ((2, ("VC", "SD", "L", "RL")), (3, ("VC", "SD", "L", "RL")))
        ),
    ]
    assert cli("solve", "disjunction:n=2..3", "--measure", "VC, SD,L,RL").out == f"{results}\n"


def test_a_measure_that_takes_no_errors_or_horizon_is_solved_once_and_shown_in_every_row():
    results = shatterproof.solve("disjunction:n=2", measure="VC,L", errors="0..1", horizon=[1, 9])
    assert len(results) == 5
    assert cells(results) == [
        ["T", "errors", "VC", "L_T"],
        ["1", "0", "2", "1"],
        ["1", "1", "2", "1"],
        ["9", "0", "2", "2"],
        ["9", "1", "2", "4"],
    ]
    with pytest.raises(InputError, match="errors goes with"):
        shatterproof.solve("disjunction:n=2", measure="VC,DS", errors=1)


def test_a_range_of_errors(cli):
    results = shatterproof.solve("gf:n=2", errors=range(3))
    assert [row[:2] for row in cells(results)] == [["errors", "C"], *map(list, ("02", "14", "26"))]
    rows = cli("solve", "gf:n=2", "--errors", "0..2", "--format", "csv").out.splitlines()
    column = rows[0].split(",").index("errors")
    assert [row.split(",")[column] for row in rows[1:]] == ["0", "1", "2"]


def test_an_option_is_a_name_in_a_claim(cli):
    assert shatterproof.check("C == 2 + 2*errors", "gf:n=2", errors=range(3)).verdict == "holds"
    finished = cli("check", "C <= n + errors", "gf:n=1..2", "--errors", "0..1")
    assert finished.code == 1
    assert "errors = 1" in finished.out


def test_results_as_a_data_frame():
    pytest.importorskip("pandas")
    frame = shatterproof.solve("gf:n=1..2", measure="C,L").to_frame()
    assert frame.pivot(index="n", columns="measure", values="lower").values.tolist() == [
        [1, 1],
        [2, 2],
    ]


def test_several_measures_are_plotted_as_several_lines():
    [axes] = shatterproof.solve("gf:n=1..2", measure="C,M").plot().axes
    assert {"measure = C", "measure = M"} <= set(axes.get_legend_handles_labels()[1])


@pytest.mark.parametrize("name", shatterproof.__all__)
def test_help_shows_real_keywords_and_names_only_public_things(name):
    public = getattr(shatterproof, name)
    if not inspect.isfunction(public):
        return
    signature = inspect.signature(public)
    assert name == "python_class" or "**" not in str(signature)
    assert not str(signature).endswith("-> Any")
    named = set(re.findall(r"`(\w+)`", public.__doc__))
    assert not {word for word in named - set(signature.parameters) if "_" in word} - set(
        shatterproof.__all__
    )


def test_every_option_is_a_keyword():
    assert GameOptions.__annotations__.keys() == OPTIONS.keys()
    assert OPTIONS.keys() < inspect.signature(shatterproof.solve).parameters.keys()


def rectangles(**name):
    points = list(itertools.product(range(3), repeat=2))
    return Classifiers(points, points, lambda p, x: x[0] <= p[0] and x[1] <= p[1], **name)


def test_a_class_goes_by_its_users_name_and_yields_its_members():
    cls = rectangles(name="corners")
    assert repr(cls) == "<shatterproof class corners>"
    result = shatterproof.solve(cls)
    assert "for corners" in str(result)
    assert "for corners" in str(shatterproof.simulate(result, "halving"))
    assert "classifier=" not in str(shatterproof.solve(rectangles()))
    assert len({tuple(cls.apply(f, x) for x in cls.states()) for f in cls}) == 9
    assert len(list(shatterproof.get_class("threshold:n=2"))) == 16


def written(result, file):
    shatterproof.write_streams(result, file)
    assert shatterproof.verify(file)
    return [json.loads(line) for line in file.read_text().splitlines()]


def test_a_classifiers_streams_hold_the_users_values_as_json(tmp_path):
    result, file = shatterproof.solve(rectangles()), tmp_path / "cases.jsonl"
    records = written(result, file)
    for own in (record["own"] for record in records):
        a, b = own["witness"]
        assert own["answers"] == [x <= a and y <= b for x, y in own["inputs"]]
    records[-1]["own"]["witness"] = [7, 7]
    file.write_text("".join(json.dumps(record) + "\n" for record in records))
    assert shatterproof.verify(file).reason.startswith("labels")
    shatterproof.write_streams(result, tmp_path / "cases.csv")
    assert shatterproof.verify(tmp_path / "cases.csv")


def test_a_systems_streams_hold_the_users_values_as_json(tmp_path):
    def shift(p, x):
        return (x[1] + p[0]) % 3, (x[0] * p[0] + p[1]) % 3

    pairs = list(itertools.product(range(3), repeat=2))
    for record in written(shatterproof.solve(Functions(pairs, pairs, shift)), tmp_path / "a.jsonl"):
        own = record["own"]
        assert all(
            list(shift(own["witness"], x)) == y for x, y in itertools.pairwise(own["states"])
        )
    copiers = Network([("off", "on")] * 3, lambda i: [2, 1, 0], lambda i, j, x: x[j])
    for record in written(shatterproof.solve(copiers), tmp_path / "b.jsonl"):
        own = record["own"]
        assert all(
            [x[j] for j in own["witness"]] == y for x, y in itertools.pairwise(own["states"])
        )


def test_a_worst_case_that_runs_out_of_time_says_if_it_needs_a_horizon(counted_time):
    case = shatterproof.worst_case("threshold:n=2", "exp-weights-markov", timeout=3)
    assert "needs a horizon" in case.cut_short
