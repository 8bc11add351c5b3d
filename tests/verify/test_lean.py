"""The checker that is proved in Lean. `python3 run.py prove` builds it; until then these skip.

Its theorem says that an accepted claim is true. These test the rest: that it reads a file as the
Python checker does, and that it accepts what it should.
"""

import json
import runpy
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shatterproof
from enumeration import evolution_complexity, tables
from shatterproof.commands import lean
from shatterproof_model.errors import InputError
from shatterproof_verify.files import open_bytes

FOLDER = Path(__file__).parents[2] / "certificates"
DATA = Path(__file__).parents[1] / "data"
CLAIMS = {name: claim for name, claim, _ in runpy.run_path(FOLDER / "remake.py")["listed"]()}
SLOW = ("threshold-n9.json.gz", "threshold-n12-tree.json.gz")
LONGEST = "threshold-n10.json.gz"
VERIFIED, REJECTED, UNREADABLE, NOT_COVERED = 0, 1, 2, 4
NO_ADVICE = {"kind": "learner", "ceilings": [], "advice": []}

needs_lean = pytest.mark.skipif(lean.find_program() is None, reason="run `python3 run.py prove`")


def run_lean(data, *options):
    """The program itself, with no Python reading the file first."""
    data = data if type(data) is bytes else json.dumps(data).encode()
    command = [lean.find_program(), "-", *options]
    finished = subprocess.run(command, input=data, capture_output=True, timeout=600, check=False)
    return finished.returncode, finished.stdout.decode().strip()


def contents(path):
    with open_bytes(path) as file:
        return file.read()


def with_upper(certificate, bound, proof):
    claim = certificate["claim"] | {"lower": None, "upper": bound}
    return {"format": 1, "claim": claim, "proofs": {"upper": proof}}


def python_accepts(certificate):
    try:
        return bool(shatterproof.verify(certificate))
    except InputError:
        return False


def test_without_the_program_it_says_how_to_get_it(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(lean, "BUILT", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    finished = cli("verify", "--lean", FOLDER / "threshold-n1.json")
    assert (finished.code, finished.out) == (2, "")
    assert "run.py prove" in finished.err


@needs_lean
@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[pytest.mark.slow] * (n in SLOW)) for n in CLAIMS if n != LONGEST],
)
def test_a_published_claim_is_verified_unless_its_class_has_other_keys(name):
    expected = (NOT_COVERED, "") if "," in CLAIMS[name] else (VERIFIED, f"verified: {CLAIMS[name]}")
    assert run_lean(contents(FOLDER / name)) == expected


@needs_lean
@pytest.mark.parametrize("file", sorted(DATA.glob("forgeries/*.jsonl")), ids=lambda file: file.name)
def test_no_shared_forgery_is_accepted_and_no_honest_twin_rejected(file):
    for case in map(json.loads, file.read_text().splitlines()):
        allowed = [REJECTED, UNREADABLE] if case["breaks"] else [VERIFIED]
        assert run_lean(case["certificate"])[0] in [*allowed, NOT_COVERED], case["about"]


@needs_lean
def test_the_command_line(cli):
    true, signed = FOLDER / "threshold-n5.json.gz", FOLDER / "threshold-n12-signed-template.json"
    assert cli("verify", "--lean", true).out.endswith("verified in Lean: C = 6 for threshold:n=5\n")
    [line] = cli("verify", "--lean", FOLDER / LONGEST, "--only", "lower", "--json").json
    assert (line["lower"], line["upper"], line["lean"]) == (14, None, "C >= 14 for threshold:n=10")

    Path("false.json").write_text(json.dumps(with_upper(json.loads(contents(true)), 5, NO_ADVICE)))
    finished = cli("verify", "--lean", "false.json")
    assert (finished.code, "REJECTED: mistake bound" in finished.out) == (1, True)
    finished = cli("verify", "--lean", signed)
    assert (finished.code, 'does not cover the key "weights"' in finished.err) == (2, True)
    assert cli("verify", "--lean", FOLDER / "threshold-n9.json.gz", "--timeout", 0.5).code == 3


@needs_lean
@given(tables(), st.sampled_from([None, 1, 2, 3]), st.sampled_from([None, "0"]))
def test_a_tables_value_is_verified_and_no_less(cls, horizon, start):
    certificate = shatterproof.solve(cls, horizon=horizon, start=start, engine="search").certificate
    value = evolution_complexity(cls, horizon, start)
    code, line = run_lean(certificate)
    assert (code, f" = {value} for" in line) == (VERIFIED, True)
    if value:
        less = with_upper(certificate, value - 1, certificate["proofs"]["upper"])
        assert run_lean(less)[0] == REJECTED


@needs_lean
@given(st.integers(2, 5), st.none() | st.integers(0, 9), st.data())
def test_both_checkers_find_the_same_mistakes_on_a_network(n, horizon, data):
    start = data.draw(st.none() | st.lists(st.integers(0, 1), min_size=n, max_size=n))
    claim = {"class": {"family": "threshold", "n": n}, "measure": "evolution"}
    problem = {"claim": claim | {"horizon": horizon, "start": start}}
    for bound in range(n * n + 1):
        certificate = with_upper(problem, bound, NO_ADVICE)
        accepted = python_accepts(certificate)
        assert run_lean(certificate)[0] == (VERIFIED if accepted else REJECTED)
        if accepted:
            break


@needs_lean
@pytest.mark.parametrize(("n", "least"), [(8, 62), (32, 548), (256, 20109)])
def test_the_cycles_lemma_gives_its_bound_and_no_less(n, least):
    claim = {"class": {"family": "threshold", "n": n}, "measure": "evolution"}
    problem = {"claim": claim | {"horizon": None, "start": None}}
    proof = {"kind": "lemma", "name": "cycles"}
    codes = [run_lean(with_upper(problem, bound, proof))[0] for bound in (least - 1, least)]
    assert codes == [REJECTED, VERIFIED]


def places(value):
    """Every list or object inside a value, with each of its keys."""
    if type(value) in (list, dict):
        for key in range(len(value)) if type(value) is list else value:
            yield value, key
            yield from places(value[key])


@needs_lean
@settings(max_examples=300)
@given(
    st.sampled_from(
        [
            FOLDER / "threshold-n2.json",
            FOLDER / "threshold-n3.json",
            FOLDER / "threshold-n11-template.json",
            DATA / "format-1" / "table.json.gz",
        ]
    ),
    st.randoms(use_true_random=False),
)
def test_both_checkers_judge_a_changed_file_alike(path, rng):
    certificate = json.loads(contents(path))
    everywhere = list(places(certificate))
    parent, key = rng.choice(everywhere)
    other, other_key = rng.choice(everywhere)
    values = [0, 1, 2, 3, -1, 1.0, True, None, "1", [], json.loads(json.dumps(other[other_key]))]
    if rng.random() < 0.1:
        del parent[key]
    else:
        parent[key] = rng.choice(values)
    code = run_lean(certificate)[0]
    assert code in (
        [VERIFIED] if python_accepts(certificate) else [REJECTED, UNREADABLE, NOT_COVERED]
    )


@needs_lean
@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        (b'"lower":2', b'"lower":9,"lower":2', UNREADABLE),
        (b'"lower":2', b'"lower":9,"low\\u0065r":2', UNREADABLE),
        (b'"lower":2', b'"lower":02', UNREADABLE),
        (b'"lower":2', b'"lower":2e0', REJECTED),
        (b'"lower":2', b'"lower":' + b"[" * 100_000, UNREADABLE),
        (b'"lower":2', b'"lower":' + b"9" * 100_000, UNREADABLE),
        (b'"lower":2', b'"lower":2,"loss":"hamming"', NOT_COVERED),
        (b'"n":2', b'"n":2,"symmetric":true', NOT_COVERED),
        (b'"evolution"', b'"randomized"', NOT_COVERED),
        (b'"format":1', b'"format":2', NOT_COVERED),
        (b'"lower":2', b'\r\n\t"low\\u0065r" : 2 ', VERIFIED),
        (b'{"format"', b'\xef\xbb\xbf{"format"', VERIFIED),
        (b'{"format"', b'{}{"format"', UNREADABLE),
    ],
    ids=lambda value: str(value)[:30],
)
def test_the_reader_is_strict(old, new, code):
    data = contents(FOLDER / "threshold-n2.json")
    assert old in data
    assert run_lean(data.replace(old, new, 1))[0] == code
