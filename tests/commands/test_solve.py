import ast
import csv
import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from flint import fmpz_mat
from hypothesis import given
from hypothesis import strategies as st

import shatterproof
from enumeration import evolution_complexity, tables, wirings

KNOWN = {
    "threshold:n=1": 1,
    "threshold:n=2": 2,
    "threshold:n=3": 3,
    "threshold:n=4": 5,
    "threshold:n=2,weights=signed": 2,
    "threshold:n=2,symmetric=true": 1,
    "threshold:n=3,symmetric=true": 2,
    "gf:n=3": 3,
    "gf:n=4,rank=0": 0,
    "gf:n=4,rank=1": 2,
    "gf:n=4,rank=2": 3,
    "gf:n=4,rank=3": 4,
    "gf:n=64": 64,
    "intmat:n=32,rank=20": 21,
    "automaton:n=3": 3,
    "automaton:n=4": 3,
}


@pytest.mark.parametrize(("name", "value"), KNOWN.items())
def test_known_values_are_verified_on_both_sides(name, value):
    result = shatterproof.solve(name)
    assert (result.value, result.certified) == (value, ["lower", "upper"])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("threshold:n=5", 6),
        ("threshold:n=6", 7),
        ("threshold:n=3,weights=signed", 4),
        ("threshold:n=4,weights=signed", 7),
        ("threshold:n=4,degree=1", 4),
        ("threshold:n=4,degree=2", 5),
    ],
)
def test_larger_known_values_are_verified_on_both_sides(name, value):
    result = shatterproof.solve(name)
    assert (result.value, result.certified) == (value, ["lower", "upper"])


def test_a_range_gives_the_known_sequence(cli):
    finished = cli("solve", "threshold:n=1..8", "--json")
    assert finished.code == 0
    assert [row["upper"] for row in finished.json] == [1, 2, 3, 5, 6, 7, 9, 10]
    assert all(row["certified"] == ["lower", "upper"] for row in finished.json)


def test_a_bound_with_no_proof_stays_out_of_the_claim():
    result = shatterproof.solve("threshold:n=5", proof_limit=0)
    assert (result.value, result.certified) == (6, ["lower"])
    assert result.certificate["claim"]["upper"] == 25  # the counting lemma


def test_the_command_line_equals_the_library(cli, tmp_path):
    [printed] = cli("solve", "threshold:n=4", "--horizon", 3, "--json", "-o", "a.json.gz").json
    returned = shatterproof.solve("threshold:n=4", horizon=3, output="b.json.gz").to_json()
    varying = dict.fromkeys(["seconds", "certificate"])
    assert printed | varying == json.loads(json.dumps(returned)) | varying
    assert (tmp_path / "a.json.gz").read_bytes() == (tmp_path / "b.json.gz").read_bytes()


def test_the_output_never_replaces_the_class_file(cli, tmp_path):
    (tmp_path / "t.csv").write_text(text := "function,a,b\nf,a,b\ng,b,a\n")
    for command in (["solve"], ["hunt"], ["encode", "--horizon", 1, "--at-least", 1]):
        assert cli(*command, "table:t.csv", "-o", "./t.csv").code == 2
    assert (tmp_path / "t.csv").read_text() == text


@given(tables() | wirings(), st.none() | st.integers(0, 4))
def test_small_classes_agree_with_enumeration(cls, horizon):
    result = shatterproof.solve(cls, horizon=horizon)
    assert result.value == evolution_complexity(cls, horizon)
    assert result.certified == ["lower", "upper"]


@pytest.mark.parametrize(("n", "q"), [(1, 2), (2, 2), (3, 2), (1, 5), (2, 3)])
def test_the_linear_engine_agrees_with_enumeration(n, q):
    for rank, horizon in itertools.product(range(n + 1), [None, 0, 1, 2]):
        cls = shatterproof.get_class(f"gf:n={n},q={q},rank={rank}")
        for start in [None, *cls.states()]:
            result = shatterproof.solve(cls, horizon=horizon, start=start, engine="linear")
            assert result.value == evolution_complexity(cls, horizon, start)
            assert result.certified == ["lower", "upper"]


@given(st.lists(st.integers(-60, 60), min_size=2, max_size=6).filter(any), st.integers(1, 6))
def test_integer_witnesses_are_real_matrices_from_any_start(start, rank):
    result = shatterproof.solve(f"intmat:n={len(start)},rank={rank}", start=start)
    assert result.value == min(len(start), rank + 1)
    for stream in shatterproof.streams(result, count=4):
        assert list(stream.states[0]) == start
        assert fmpz_mat(stream.witness).rank() <= rank
        for x, y in itertools.pairwise(stream.states):
            assert (fmpz_mat(stream.witness) * fmpz_mat(len(x), 1, x)).entries() == list(y)


def test_witnesses_over_a_field_pass_an_outside_library():
    import galois

    field = galois.GF(5)
    result = shatterproof.solve("gf:n=12,q=5,rank=7", start=[2, 3, 0, 4] * 3)
    for stream in shatterproof.streams(result, count=5):
        witness, states = field(stream.witness), field(stream.states)
        assert np.linalg.matrix_rank(witness) <= 7
        assert np.array_equal(witness @ states[:-1].T, states[1:].T)


def test_every_export_exists():
    assert all(getattr(shatterproof, name) for name in shatterproof.__all__)


def test_the_checker_needs_nothing_but_python(tmp_path):
    shatterproof.solve("threshold:n=3", output=tmp_path / "c.json")
    root = Path(__file__).parents[2]
    path = os.pathsep.join([str(root / "verify"), str(root / "encodings")])
    command = [sys.executable, "-S", "-m", "shatterproof_verify", tmp_path / "c.json"]
    assert subprocess.run(command, env={"PYTHONPATH": path}, check=False).returncode == 0


@pytest.mark.parametrize("folder", ["verify", "encodings"])
def test_the_trusted_code_imports_only_the_standard_library(folder):
    own = {f"shatterproof_{name}" for name in ("model", "encodings", "verify")}
    allowed = {*sys.stdlib_module_names, *own}
    for file in (Path(__file__).parents[2] / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or alias.name for alias in node.names]
                optional = {"numba"} if file.name in ("compiled.py", "kernel_cache.py") else set()
                assert {name.partition(".")[0] for name in names} <= allowed | optional, file


def test_a_python_class_takes_ranges(cli):
    file = Path(__file__).parents[2] / "examples" / "shift_register.py"
    finished = cli("solve", f"python:{file}:register,n=3..4,most=2", "--format", "csv")
    rows = csv.DictReader(finished.out.splitlines())
    assert [(row["n"], row["lower"]) for row in rows] == [("3", "2"), ("4", "3")]
