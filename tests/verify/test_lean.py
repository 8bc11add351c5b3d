"""The checker that is proved in Lean. `python3 run.py prove` builds it; until then these skip.

Its theorem says that an accepted claim is true. These test the rest: that it reads a file as the
Python checker does, and that it accepts what it should.
"""

import json
import math
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shatterproof
from enumeration import evolution_complexity, plain_littlestone, rows_of, tables, wirings
from shatterproof import get_class
from shatterproof.runtime.lean_program import BIN, PROGRAM, SOURCES
from shatterproof_model.errors import InputError
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.files import open_bytes

FOLDER = Path(__file__).parents[2] / "certificates"
DATA = Path(__file__).parents[1] / "data"
CLAIMS = {name: claim for name, claim, _ in runpy.run_path(FOLDER / "remake.py")["listed"]()}
SLOW = (
    "threshold-n9.json.gz",
    "threshold-n12-tree.json.gz",
    "threshold-n256-signed-template.json.gz",
)
LONGEST = ("threshold-n10.json.gz", "threshold-n11.json.gz")
VERIFIED, REJECTED, UNREADABLE, NOT_COVERED = 0, 1, 2, 4
GALLERY = f"python:{FOLDER.parent}/examples/gallery.py:"
SEARCHED = "(upper by its own search)"
NO_ADVICE = {"kind": "learner", "ceilings": [], "advice": []}

BUILT = shutil.which(PROGRAM, path=SOURCES / BIN)
needs_lean = pytest.mark.skipif(BUILT is None, reason="run `python3 run.py prove`")


def run_lean(data, *options):
    """The program itself, with no Python reading the file first."""
    data = data if type(data) is bytes else json.dumps(data).encode()
    command = [BUILT, "-", *options]
    finished = subprocess.run(command, input=data, capture_output=True, timeout=600, check=False)
    return finished.returncode, finished.stdout.decode().strip()


def contents(path):
    with open_bytes(path) as file:
        return file.read()


def with_upper(certificate, bound, proof):
    claim = certificate["claim"] | {"lower": None, "upper": bound}
    return {"format": 1, "claim": claim, "proofs": {"upper": proof}}


def python_accepts(certificate, only=None):
    try:
        return bool(shatterproof.verify(certificate, only=only))
    except InputError:
        return False


def is_true_above(certificate):
    """By plain enumeration."""
    problem = Certificate.from_json(certificate).problem
    if problem.measure == "littlestone":
        return plain_littlestone(rows_of(problem.cls)) <= certificate["claim"]["upper"]
    value = evolution_complexity(problem.cls, problem.horizon, problem.start)
    return value <= certificate["claim"]["upper"]


@needs_lean
@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[pytest.mark.slow] * (n in SLOW)) for n in CLAIMS if n not in LONGEST],
)
def test_a_published_claim_is_verified(name):
    assert run_lean(contents(FOLDER / name)) == (VERIFIED, f"verified: {CLAIMS[name]}")


@needs_lean
@pytest.mark.parametrize("file", sorted(DATA.glob("forgeries/*.jsonl")), ids=lambda file: file.name)
def test_no_shared_forgery_is_accepted_and_no_honest_twin_rejected(file):
    for case in map(json.loads, file.read_text().splitlines()):
        allowed = [REJECTED, UNREADABLE] if case["breaks"] else [VERIFIED]
        code, line = run_lean(case["certificate"])
        if case["breaks"] and line.endswith(SEARCHED):  # a faulty proof of a true bound
            assert is_true_above(case["certificate"]), case["about"]
        else:
            assert code in [*allowed, NOT_COVERED], case["about"]


@needs_lean
def test_the_command_line(cli):
    true = FOLDER / "threshold-n5.json.gz"
    assert cli("verify", "--lean", true).out.endswith("verified in Lean: C = 6 for threshold:n=5\n")
    [line] = cli("verify", "--lean", FOLDER / LONGEST[0], "--only", "lower", "--json").json
    assert (line["lower"], line["upper"], line["lean"]) == (14, None, "C >= 14 for threshold:n=10")

    Path("false.json").write_text(json.dumps(with_upper(json.loads(contents(true)), 5, NO_ADVICE)))
    finished = cli("verify", "--lean", "false.json")
    assert (finished.code, "REJECTED: mistake bound" in finished.out) == (1, True)
    assert cli("verify", "--lean", FOLDER / "threshold-n9.json.gz", "--timeout", 0.5).code == 3


@needs_lean
@pytest.mark.parametrize(
    ("file", "named"),
    [
        ("format-1/ds.json.gz", 'the measure "ds"'),
        ("format-1/chain.json.gz", "intmat:n="),
        ("format-1-games/hamming.json.gz", 'the key "loss"'),
        ("format-1-games/evolution-minimax.json.gz", 'a proof of the kind "strategy"'),
        ("format-1-games/bandit.jsonl.gz", "a file of streams"),
    ],
)
def test_what_lean_cannot_take_is_refused_by_name(cli, file, named):
    finished = cli("verify", "--lean", DATA / file)
    assert (finished.code, finished.out) == (2, "")
    assert f"the Lean checker does not cover {named}" in finished.err


@needs_lean
def test_a_lemma_that_would_take_too_large_a_search_is_refused_by_name():
    claim = {"class": {"family": "threshold", "n": 30, "degree": 1}, "measure": "evolution"}
    problem = {"claim": claim | {"horizon": None, "start": None}}
    certificate = with_upper(problem, 30, {"kind": "lemma", "name": "span"})
    assert python_accepts(certificate)
    with pytest.raises(InputError, match='does not cover the lemma "span" for a class of more'):
        shatterproof.verify(certificate, lean=True)


@needs_lean
@pytest.mark.parametrize("measure", ["evolution", "littlestone"])
@pytest.mark.parametrize(
    ("name", "is_listed"),
    [
        (f"{GALLERY}andor,n=3", False),
        (f"{GALLERY}epidemic,n=3", False),
        (f"{GALLERY}majority,n=3", False),
        (f"{GALLERY}lcg,m=5", False),
        (f"wiring:{FOLDER.parent}/examples/relay.sif", False),
        ("threshold:n=3", False),
        ("threshold:n=3,degree=2,weights=signed", False),
        ("threshold:n=3,symmetric=true", True),
        ("threshold:n=2,order=2", True),
        ("voter:n=3", True),
        ("automaton:n=4", True),
        ("cutoff:window=4", True),
    ],
    ids=lambda value: str(value).rpartition("/")[2],
)
def test_a_default_certificate_is_verified(name, is_listed, measure):
    result = shatterproof.solve(name, measure=measure, jobs=1)
    certificate = result.certificate
    verdict = shatterproof.verify(certificate, lean=True)
    assert (verdict.verified, verdict.lower, verdict.upper) == (True, result.lower, result.lower)
    assert ("listed by Python" in str(verdict)) == is_listed
    less = with_upper(certificate, result.lower - 1, certificate["proofs"]["upper"])
    more = certificate | {"claim": certificate["claim"] | {"lower": 99, "upper": 99}}
    assert not shatterproof.verify(less, lean=True)
    assert not shatterproof.verify(more, lean=True)


@needs_lean
@pytest.mark.parametrize("file", ["littlestone.json.gz", "python.json.gz"])
def test_a_circuit_is_listed(cli, file):
    [in_python] = cli("verify", DATA / "format-1" / file, "--json").json
    [in_lean] = cli("verify", "--lean", DATA / "format-1" / file, "--json").json
    assert in_lean["listed_by_python"]
    assert (in_lean["lower"], in_lean["upper"]) == (in_python["lower"], in_python["upper"])


@st.composite
def gated_wirings(draw):
    described = draw(wirings(3, 6)).description
    levels = st.dictionaries(
        st.sampled_from(described["nodes"]), st.sampled_from(["-1", "0", "0.5", "1"])
    )
    ties = draw(st.sampled_from(["off", "keep"]))
    return get_class(described | {"thresholds": draw(levels), "ties": ties})


@st.composite
def networks(draw):
    counts = draw(st.lists(st.sampled_from([2, 2, 3]), min_size=1, max_size=3))
    nodes = []
    for values in counts:
        inputs = draw(st.lists(st.integers(0, len(counts) - 1), unique=True, max_size=2))
        cells = math.prod(counts[j] for j in inputs)
        rule = st.text("012"[:values], min_size=cells, max_size=cells)
        rules = draw(st.lists(rule, min_size=1, max_size=4, unique=True))
        nodes.append({"inputs": inputs, "values": values, "rules": rules})
    return get_class({"family": "rules", "nodes": nodes})


@needs_lean
@given(tables() | gated_wirings() | networks(), st.none() | st.integers(1, 3), st.data())
def test_the_search_gives_the_value_of_plain_enumeration(cls, horizon, data):
    start = data.draw(st.none() | st.sampled_from(list(cls.states())))
    described = cls.description
    if cls.family == "rules":  # a symmetry that the class may lack must do no harm
        described = described | {"structure": {"interchangeable": True}}
    for measure, value, game in [
        ("evolution", evolution_complexity(cls, horizon, start), (horizon, start)),
        ("littlestone", plain_littlestone(rows_of(cls)), (None, None)),
    ]:
        claim = {"class": described, "measure": measure, "horizon": game[0], "start": game[1]}
        assert run_lean(with_upper({"claim": claim}, value, NO_ADVICE))[0] == VERIFIED
        if value:
            assert run_lean(with_upper({"claim": claim}, value - 1, NO_ADVICE))[0] == REJECTED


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
            FOLDER / "threshold-n12-signed-template.json",
            DATA / "format-1" / "table.json.gz",
        ]
    ),
    st.randoms(use_true_random=False),
)
def test_both_checkers_judge_a_changed_file_alike(path, rng):
    certificate = json.loads(contents(path))
    if "template" in path.name:  # a changed upper side would set off a search of 11 nodes
        certificate["claim"]["upper"] = None
        del certificate["proofs"]["upper"]
    everywhere = list(places(certificate))
    parent, key = rng.choice(everywhere)
    other, other_key = rng.choice(everywhere)
    values = [0, 1, 2, 3, -1, 1.0, True, None, "1", [], json.loads(json.dumps(other[other_key]))]
    if rng.random() < 0.1:
        del parent[key]
    else:
        parent[key] = rng.choice(values)
    code, line = run_lean(certificate)
    if python_accepts(certificate):
        assert code == VERIFIED
    elif line.endswith(SEARCHED):  # a faulty proof of a true bound
        assert certificate["claim"]["lower"] is None or python_accepts(certificate, "lower")
        assert is_true_above(certificate)
    else:
        assert code in (REJECTED, UNREADABLE, NOT_COVERED)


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
