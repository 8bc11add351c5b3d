import gzip
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import z3
from pysat.formula import CNF
from pysat.solvers import Cadical195

from enumeration import table
from shatterproof import get_class
from shatterproof.commands.encode import encode
from solver_cases import satisfiable

CLAIMS = [
    ("threshold:n=3", 4, 3, True),
    ("threshold:n=2", 4, 3, False),
    ("gf:n=1,q=3", 2, 1, True),
    ("gf:n=2,rank=1", 3, 3, False),
    ("automaton:n=3", 2, 3, False),
    ("threshold:n=2", 0, 0, True),
    ("threshold:n=2,degree=0", 2, 1, False),
]
INTEGER_CLAIMS = [
    ("intmat:n=1", 1, 1, True),
    ("intmat:n=2,rank=1", 1, 1, True),
    ("intmat:n=2,rank=0", 3, 1, False),
    ("intmat:n=2", 1, 2, False),
]


def outside(program, *arguments):
    if shutil.which(program) is None:
        pytest.skip(f"{program} is not installed")
    return subprocess.run([program, *arguments], capture_output=True, text=True, timeout=30)


@pytest.mark.parametrize(("name", "horizon", "k", "holds"), CLAIMS)
def test_an_outside_cadical_reads_the_dimacs(tmp_path, name, horizon, k, holds):
    encode(name, horizon=horizon, at_least=k, output=tmp_path / "claim.cnf")
    finished = outside("cadical", "-q", "--strict", tmp_path / "claim.cnf")
    assert finished.returncode == (10 if holds else 20), finished.stderr


@pytest.mark.parametrize(("name", "horizon", "k", "holds"), CLAIMS + INTEGER_CLAIMS)
def test_an_outside_cvc5_reads_the_smt_lib(tmp_path, name, horizon, k, holds):
    encode(name, horizon=horizon, at_least=k, format="smt2", output=tmp_path / "claim.smt2")
    finished = outside("cvc5", "--strict-parsing", tmp_path / "claim.smt2")
    assert finished.stdout.strip() == ("sat" if holds else "unsat"), finished.stderr


@pytest.mark.parametrize(("name", "horizon", "k", "holds"), CLAIMS)
def test_the_dimacs_means_the_claim(name, horizon, k, holds):
    text = encode(name, horizon=horizon, at_least=k)
    assert satisfiable(CNF(from_string=text).clauses) == holds


@pytest.mark.parametrize(
    ("k", "start", "holds"), [(1, "3", True), (1, "0", False), (2, "1", False)]
)
def test_integer_trees_with_forced_rounds(k, start, holds):
    solver = z3.Solver()
    solver.from_string(encode("intmat:n=1", horizon=3, at_least=k, start=start, format="smt2"))
    assert solver.check() == (z3.sat if holds else z3.unsat)


def test_the_header_names_the_variables_of_real_streams():
    cls, text = get_class("threshold:n=3"), encode("threshold:n=3", horizon=3, at_least=2)
    with Cadical195(CNF(from_string=text).clauses) as solver:
        assert solver.solve()
        model = set(map(str, solver.get_model()))
    named = dict(line[2:].split(": ") for line in text.splitlines() if line[:3] in ("c p", "c s"))
    bits = {name: tuple(int(v in model) for v in row.split()) for name, row in named.items()}
    for line in ("L", "L1", "L01", "L11"):
        w = cls.coding.function(bits[f"parameters {line}"])
        for t in range(3):
            x, y = bits[f"state {line} round {t}"], bits[f"state {line} round {t + 1}"]
            assert cls.apply(w, x) == y


def test_the_headers_command_writes_the_same_text(cli):
    text = encode("gf:n=2,q=3", horizon=3, at_least=2, start=[1, 2], format="smt2")
    claim, command = text.splitlines()[:2]
    assert claim == "; Satisfiable exactly when C_3 >= 2 for gf:n=2,q=3 from 1,2"
    arguments = shlex.split(command)[3:]
    assert cli(*arguments).out == text
    assert cli(*arguments, "-o", "claim.smt2.gz").out == ""
    assert gzip.decompress(Path("claim.smt2.gz").read_bytes()).decode() == text


def test_a_name_stays_inside_its_comment():
    cls = table([[0, 0], [1, 1]])
    cls.source = "table:a\n(assert false)\r.csv"
    solver = z3.Solver()
    solver.from_string(encode(cls, horizon=1, at_least=1, format="smt2"))
    assert solver.check() == z3.sat


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("threshold:n=8 --horizon 40 --at-least 30", "clauses"),
        ("threshold:n=30 --horizon 900000 --at-least 800000", "clauses"),
        ("threshold:n=2..3 --horizon 2 --at-least 1", "single class"),
        ("threshold:n=2 --horizon 2 --at-least -1", "at least 0"),
        ("threshold:n=2 --horizon 2 --at-least 1 --format xml", "dimacs or smt2"),
        ("intmat:n=2 --horizon 2 --at-least 1", "--format smt2"),
        ("disjunction:n=2 --horizon 2 --at-least 1", "labels"),
    ],
)
def test_bad_input_gets_one_line_and_no_file(cli, arguments, cause):
    finished = cli("encode", *arguments.split(), "-o", "claim.cnf")
    assert (finished.code, finished.err.count("\n")) == (2, 1)
    assert cause in finished.err
    assert not list(Path().iterdir())
