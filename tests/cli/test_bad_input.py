"""Bad input gets one line that names the cause, and exit 2. It leaves every file as it was."""

import json
import shlex
from pathlib import Path

import pytest

import shatterproof

CASES = {
    "solve thresold:n=3": "unknown family 'thresold'",
    "solve ''": "unknown family",
    "solve threshold": "needs a value for n",
    "solve threshold:3": "key=value",
    "solve threshold:n=3,m=2": "no key 'm'",
    "solve threshold:n=3,n=4": "twice",
    "solve threshold:n=-1": "at least 1",
    "solve threshold:n=0..2": "at least 1",
    "solve threshold:n=2.5": "whole number",
    "solve threshold:n=5..2": "empty",
    "solve threshold:n=3,weights=real": "binary or signed",
    "solve threshold:n=3,symmetric=perhaps": "true or false",
    "solve threshold:n=1000000": "limit",
    "solve threshold:n=1..99999999999999999999": "cases",
    "solve gf:n=3,q=6": "prime",
    "solve gf:n=3,q=12": "prime",
    "solve gf:n=3,rank=-1": "at least 0",
    "solve gf:n=3 --start 1,0": "3 integers",
    "solve gf:n=3 --start 1,0,2": "0 to 1",
    "solve gf:n=3 --start a,b,c": "3 integers",
    "solve gf:n=3 --horizon -1": "at least 0",
    "solve gf:n=3 --horizon soon": "whole number",
    "solve gf:n=3 --measure fat": "the measure must be",
    "solve gf:n=3 --measure SD --horizon 2": "no horizon",
    "solve gf:n=3 --measure flow-regret": "needs a horizon",
    "solve gf:n=3 --measure evolution-dimension": "gamma",
    "solve gf:n=3 --measure evolution-dimension --gamma 1/0": "gamma",
    "solve gf:n=3 --engine magic": "unknown engine",
    "solve threshold:n=3 --engine linear": "gf and intmat",
    "solve intmat:n=3 --engine sat --horizon 2": "cannot solve",
    "solve disjunction:n=3 --measure evolution": "labels",
    "solve gf:n=3 --timeout -1": "timeout",
    "solve gf:n=3 --timeout nan": "timeout",
    "solve gf:n=3 --jobs 0": "jobs",
    "solve gf:n=3 --format xml": "text, csv, latex",
    "solve gf:n=3 --format csv --json": "either",
    "solve gf:n=1..3 --plot a.bmp": ".svg",
    "solve gf:n=1..3 --plot true.json/a.svg": "cannot write",
    "solve gf:n=3 -o folder": "folder",
    "solve gf:n=1..3 -o true.json": "cannot write",
    "solve gf:n=3,q=6 -o true.json": "prime",
    "solve table:t.csv -o t.csv": "it is an input",
    "solve table:": "needs a file",
    "solve table:absent.csv": "cannot read absent.csv",
    "solve table:folder": "cannot read folder",
    "solve table:true.json": "true.json",
    "solve table:t.csv --start c": "not a state",
    "solve wiring:absent.txt": "cannot read absent.txt",
    "solve wiring:t.csv": "t.csv, line",
    "solve python:absent.py:f": "absent.py",
    "verify absent.json": "cannot read",
    "verify folder": "cannot read",
    "verify t.csv": "not valid JSON",
    "verify other.json": "not a certificate",
    "verify future.json": "format 2",
    "verify true.json --only both": "lower or upper",
    "draw true.json -o a.png": ".svg, .tex or .html",
    "draw true.json -o a.svg --depth 99": "limit",
    "draw true.json -o a.svg --depth -1": "at least 0",
    "draw true.json -o a.svg --learner nobody": "nobody",
    "draw other.json -o a.svg": "not a certificate",
    "draw absent.json -o a.html": "cannot read",
    "streams other.json -o a.jsonl": "not a certificate",
    "streams true.json --count -1": "count",
    "simulate true.json --learner nobody": "nobody",
    "hunt threshold:n=-1": "at least 1",
    "hunt threshold:n=9 --budget -1": "budget",
    "check 'C <=' gf:n=2": "the claim ends",
    "check 'C <= m' gf:n=2": "m",
    "check 'C <= 9^9^9^9' gf:n=2": "limit",
    "encode gf:n=2 --horizon 2 --at-least 1 --format xml -o a.cnf": "dimacs",
}


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(("command", "cause"), CASES.items(), ids=list(CASES))
def test_bad_input_gets_one_clear_line(cli, command, cause):
    certificate = shatterproof.solve("gf:n=2", output="true.json").certificate
    Path("future.json").write_text(json.dumps(certificate | {"format": 2}))
    Path("other.json").write_text("[1, 2]")
    Path("t.csv").write_text("function,a,b\nf,b,a\n")
    Path("folder").mkdir()
    before = files()
    finished = cli(*shlex.split(command))
    assert (finished.code, finished.out) == (2, "")
    [line] = finished.err.splitlines()
    assert line.startswith("error: ")
    assert cause in line
    assert files() == before


@pytest.mark.parametrize(
    ("cls", "options"),
    [
        (None, {}),
        (3, {}),
        ({"n": 3}, {}),
        ({"family": "gf", "n": True}, {}),
        ({"family": "table", "states": ["a"], "names": ["f"], "rows": [[["a"]]]}, {}),
        ("gf:n=2", {"horizon": 1.5}),
        ("gf:n=2", {"horizon": range(0)}),
        ("gf:n=2", {"start": 1}),
        ("gf:n=2", {"start": [0.5, 1]}),
    ],
    ids=str,
)
def test_the_library_raises_input_error(cls, options):
    with pytest.raises(shatterproof.InputError):
        shatterproof.solve(cls, **options)
