"""The checker rejects forged proofs and damaged files, and says why."""

import functools
import gzip
import json
import os
import re
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import shatterproof
from enumeration import evolution_complexity, tables, wirings
from shatterproof import get_class, verify
from shatterproof_verify.files import MAX_BYTES

NO_ADVICE = {"kind": "learner", "ceilings": [], "advice": []}


def claiming(cls, side, bound, proof, **claim):
    described = {"class": get_class(cls).description, "measure": "evolution"}
    unset = dict.fromkeys(["horizon", "start", "lower", "upper"])
    return {
        "format": 1,
        "claim": described | unset | {side: bound} | claim,
        "proofs": {side: proof},
    }


@functools.cache
def solved(name):
    return json.dumps(shatterproof.solve(name).certificate)


def proof_of(name, side):
    """A fresh copy of a true proof."""
    return json.loads(solved(name))["proofs"][side]


def on_both_machines(certificate):
    verdict = verify(certificate, compile=False)
    if re.search('"(learner|induction)"', json.dumps(certificate)):
        compiled = verify(certificate, compile=True)
        assert (compiled.verified, compiled.reason) == (verdict.verified, verdict.reason)
    return verdict


def broken_rule(certificate):
    verdict = on_both_machines(certificate)
    assert not verdict
    assert (verdict.lower, verdict.upper) == (None, None)
    return verdict.reason.partition(":")[0]


def leaves(node):
    return [node] if "witness" in node else [x for child in node["children"] for x in leaves(child)]


def shared_forgeries():
    for file in sorted((Path(__file__).parents[1] / "data" / "forgeries").glob("*.jsonl")):
        for number, line in enumerate(file.read_text().splitlines(), 1):
            yield pytest.param(json.loads(line), id=f"{file.name}:{number}")


@pytest.mark.parametrize("case", list(shared_forgeries()))
def test_each_shared_forgery_breaks_its_rule_and_its_honest_twin_none(case):
    if case["breaks"] is None:
        assert on_both_machines(case["certificate"])
    else:
        assert broken_rule(case["certificate"]) == case["breaks"]


def test_every_leaf_needs_its_own_witness():
    for number in range(8):
        tree = proof_of("threshold:n=3", "lower")
        ends = leaves(tree["root"])
        ends[number]["witness"] = ends[number ^ 1]["witness"]
        reason = verify(claiming("threshold:n=3", "lower", 3, tree)).reason
        assert reason.startswith(f"shattering: the witness of path '{number:03b}'")


@given(tables(4, 12) | wirings(3, 6), st.sampled_from([None, 1, 2]), st.data())
def test_no_advice_or_true_ceilings_beat_the_true_value(cls, horizon, data):
    value, advice, depth = evolution_complexity(cls, horizon), [], -1
    assume(value)
    index = st.integers(0, cls.state_count - 1)
    for state in data.draw(st.lists(index, unique=True)):
        depth = data.draw(st.integers(0, depth + 1))
        advice.append([depth, state, data.draw(st.none() | index)])
    easy = [[x, evolution_complexity(cls, horizon, x)] for x in cls.states()]
    ceilings = data.draw(st.lists(st.sampled_from(easy), max_size=4))
    learner = NO_ADVICE | {"ceilings": ceilings, "advice": advice}
    forged = claiming(cls, "upper", value - 1, learner, horizon=horizon)
    assert broken_rule(forged) in ("mistake bound", "prediction")


def test_one_good_side_does_not_carry_the_other(cli):
    certificate = json.loads(solved("threshold:n=3"))
    del certificate["proofs"]["upper"]
    Path("missing.json").write_text(json.dumps(certificate))
    certificate["proofs"]["upper"] = {"kind": "lemma", "name": "counting"}
    Path("forged.json").write_text(json.dumps(certificate))
    Path("true.json").write_text(solved("threshold:n=3"))
    finished = cli("verify", "missing.json", "forged.json", "true.json", "--json")
    assert finished.code == 1
    assert [line["verified"] for line in finished.json] == [False, False, True]
    [line] = cli("verify", "forged.json", "--only", "lower", "--json").json
    assert (line["verified"], line["lower"], line["upper"]) == (True, 3, None)


@pytest.mark.parametrize(("name", "pack"), [("c.json", bytes), ("c.json.gz", gzip.compress)])
def test_a_truncated_file_is_never_accepted(cli, name, pack):
    data = pack(solved("threshold:n=2").encode())
    Path(name).write_bytes(data)
    assert cli("verify", name).code == 0
    for length in [*range(0, len(data), 29), len(data) - 1]:
        Path(name).write_bytes(data[:length])
        finished = cli("verify", name)
        assert (finished.code, finished.out, finished.err.count("\n")) == (2, "", 1)


def test_a_key_given_twice_cannot_show_one_claim_and_prove_another(cli):
    Path("c.json").write_text(
        solved("threshold:n=2").replace('"lower": 2', '"lower": 9, "lower": 2')
    )
    finished = cli("verify", "c.json")
    assert (finished.code, "repeats" in finished.err) == (2, True)


def test_oversized_files_are_refused(cli):
    Path("large.json").touch()
    os.truncate("large.json", MAX_BYTES + 1)
    Path("bomb.json.gz").write_bytes(gzip.compress(b" " * (1 << 20)) * (4 * MAX_BYTES >> 20))
    Path("deep.json").write_text("[" * 1_000_000)
    for name, cause in (("large.json", "MiB"), ("bomb.json.gz", "MiB"), ("deep.json", "nested")):
        finished = cli("verify", name)
        assert (finished.code, cause in finished.err) == (2, True)
