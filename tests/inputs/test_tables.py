"""Files, arrays and DataFrames of one table give one class."""

import io
import json
from pathlib import Path

import numpy as np
import pytest

import shatterproof
from shatterproof import InputError, TooLarge, get_class

FAULTS = Path(__file__).parents[1] / "data" / "faults"
ROWS = "fern,1,0\nreed,0,1\n"
NUMBERED = "0,fern,1,0\n1,reed,0,1\n"
PLANTS = {
    "family": "table",
    "states": ["wet", "cold"],
    "names": ["fern", "reed"],
    "rows": [["1", "0"], ["0", "1"]],
}
HEADED = [
    *(f"{corner},wet,cold\n{ROWS}" for corner in ("function", "", "Name", "id", "plant")),
    *(
        f"{index},{corner},wet,cold\n{NUMBERED}"
        for index in ("", "id", "index", "Unnamed: 0")
        for corner in ("function", "name", "plant")
    ),
    *(f"wet,cold,{corner}\n1,0,fern\n0,1,reed\n" for corner in ("function", "name", "plant")),
    "function,wet,cold,name\nfern,1,0,Filix\nreed,0,1,Canna\n",
    "plant,wet,cold,notes,\nfern,1,0,seen,\nreed,0,1,,\n",
]


@pytest.fixture
def read(tmp_path):
    def call(text):
        (tmp_path / "t.txt").write_text(text)
        return get_class(f"table:{tmp_path}/t.txt", labels=True)

    return call


@pytest.fixture
def frame():
    pandas = pytest.importorskip("pandas")
    return lambda text, **options: pandas.read_csv(io.StringIO(text), **options)


@pytest.mark.parametrize("text", [*HEADED, f"My garden\n\nplant,wet,cold\n{ROWS}"])
def test_a_column_of_names_is_no_point_in_a_file(read, text):
    assert read(text).description == PLANTS


@pytest.mark.parametrize("text", HEADED)
def test_a_column_of_names_is_no_point_in_a_frame(frame, text):
    assert get_class(frame(text)).description == PLANTS


def test_the_cube_and_the_plants(frame):
    text = (FAULTS / "cube.csv").read_text()
    cells = [line.split(",") for line in text.split()]
    for cube in f"table:{FAULTS}/cube.csv", frame(text), frame(text, index_col=0), cells:
        assert shatterproof.solve(cube, measure="SD").value == 3
    plants = shatterproof.solve(f"table:{FAULTS}/own-corner.csv", measure="L")
    assert plants.value == 1
    assert "named by the column 'plant'" in str(plants)


def test_a_frame_of_numbered_states_is_a_dynamical_system(frame, read):
    text = "function,0,1,2\nf,1,2,0\ng,0,0,0\n"
    assert get_class(frame(text)).description == read(text).description
    assert shatterproof.solve(frame(text), start=0).value == 1


def test_a_state_may_have_a_heading_that_usually_means_something_else(frame, read):
    text = "function,note,id\nf,id,note\ng,note,note\n"
    assert read(text).description["states"] == ["note", "id"]
    assert get_class(frame("id,neg\nneg,id\nid,id\n")).description["states"] == ["id", "neg"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("keep,on,off\nflip,off,on\n", "'keep' may begin a function or the header"),
        ("f0,red,blue\nf1,green,pink\n", "'f0' may begin a function or the header"),
        (f"function,wet,cold\n{ROWS}Total,1,1\n", "line 4: 'Total' may be a function or the sums"),
        ("wet,cold\n1,0\n0,1\n", "has no header"),
        ("state,f,g\nx,0,1\ny,1,1\n", "'state' seems to head something else"),
        ("targets, factors\na, !b\nb, a & b\n", "'targets' seems to head something else"),
        (",plant,wet\n0,fern,yes\n1,reed,no\n", "'plant' may hold names or labels"),
        ('{"functions": {"f": {"a": "a"}}, "start": "a"}', "'start' is unsupported"),
        ('{"f": {"a": 7}, "g": {"a": "7"}}', '7 and "7" may be one label or two'),
    ],
)
def test_a_table_that_could_be_misread_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_states_of_a_json_table_are_no_function(read):
    text = json.dumps({"states": ["wet", "cold"], "fern": [1, 0], "reed": [0, 1]})
    assert read(text).description == PLANTS


@pytest.mark.parametrize(
    ("a", "b"), [(7, "7"), (object(), object()), ("0", 0), ((1, 2), "(1, 2)"), ("nan", "None")]
)
def test_labels_that_python_tells_apart_stay_apart(a, b):
    assert shatterproof.solve([[a, a], [a, b], [b, a], [b, b]], measure="L").value == 2


def test_labels_that_python_calls_equal_are_one():
    assert shatterproof.solve([[1, 5], [1.0, 5], [True, np.int8(5)]], measure="L").value == 0
    assert not get_class([["0", "1"], ["1", "1"]]).dynamical


def test_the_given_rows_are_left_as_they_were():
    rows = [["function", "a"], ["f", "a"]]
    assert get_class(rows).description["rows"] == [["a"]]
    assert rows == [["function", "a"], ["f", "a"]]


def test_a_class_is_never_a_cell():
    one, two = get_class("threshold:n=1"), get_class("threshold:n=2")
    assert shatterproof.check("C <= 1", [[one, one], [one, two]]).verdict == "refuted"
    with pytest.raises(InputError, match="a class cannot be a cell"):
        get_class([[0, 1], [one, two]])


@pytest.mark.parametrize("missing", [None, float("nan"), np.float32("nan"), np.datetime64("NaT")])
def test_an_empty_cell_is_refused_with_its_row(missing):
    with pytest.raises(InputError, match=r"row 1: .* no empty cell"):
        get_class([[0, 1], [1, missing]])


def test_too_large_an_array_is_refused_before_its_cells_are_read():
    class Unread(np.ndarray):
        tolist = pytest.fail

    for large in np.broadcast_to(0, (4097, 4096)).view(Unread), [[[]] * 4096] * 4097:
        with pytest.raises(TooLarge, match="16777216 cells"):
            get_class(large)
