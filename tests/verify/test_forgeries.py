"""The checker rejects forged trees, chains, lemmas, learners and zero proofs, and says why."""

import functools
import gzip
import json
import os
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import shatterproof
from enumeration import evolution_complexity, table, tables, wirings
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


def broken_rule(certificate):
    verdict = verify(certificate)
    assert not verdict
    assert (verdict.lower, verdict.upper) == (None, None)
    return verdict.reason.partition(":")[0]


def leaves(node):
    return [node] if "witness" in node else [x for child in node["children"] for x in leaves(child)]


def leaf(state, witness):
    return {"states": [state], "witness": witness}


def fork(state, *children):
    return {"kind": "tree", "root": {"states": [state], "children": list(children)}}


@pytest.mark.parametrize(
    ("name", "bound", "changes", "rule"),
    [
        ("threshold:n=3", 4, {}, "branching factor"),
        ("threshold:n=3", 10**9, {}, "branching factor"),
        ("threshold:n=2", 3, {}, "membership"),
        ("threshold:n=3,symmetric=true", 3, {}, "membership"),
        ("threshold:n=3,degree=0", 3, {}, "membership"),
        ("gf:n=3,rank=1", 3, {}, "membership"),
        ("threshold:n=3", 3, {"horizon": 2}, "horizon"),
        ("threshold:n=3", 3, {"start": [0, 0, 0]}, "start"),
        ("threshold:n=3", 3, {"measure": "randomized"}, "proof kind"),
    ],
)
def test_a_tree_proves_no_other_claim(name, bound, changes, rule):
    tree = proof_of("threshold:n=3", "lower")
    assert verify(claiming("threshold:n=3", "lower", 3, tree))
    assert broken_rule(claiming(name, "lower", bound, tree, **changes)) == rule


def test_every_leaf_needs_its_own_witness():
    for number in range(8):
        tree = proof_of("threshold:n=3", "lower")
        ends = leaves(tree["root"])
        ends[number]["witness"] = ends[number ^ 1]["witness"]
        reason = verify(claiming("threshold:n=3", "lower", 3, tree)).reason
        assert reason.startswith(f"shattering: the witness of path '{number:03b}'")


@pytest.mark.parametrize("entry", [2, -1, True, 1.0, "1"])
def test_a_witness_outside_the_class_is_rejected_though_it_fits_the_stream(entry):
    def certificate(weight):
        return claiming(
            "threshold:n=1", "lower", 1, fork([1], leaf([0], [[0]]), leaf([1], [[weight]]))
        )

    assert verify(certificate(1))
    assert broken_rule(certificate(entry)) == "membership"


def test_a_witness_may_use_only_the_wirings_edges():
    wiring = {"family": "wiring", "nodes": ["a", "b"], "edges": [["b", "a", "1"]]}
    tree = fork([1, 0], leaf([0, 0], [[0, 0], [0, 0]]), leaf([0, 1], [[0, 0], [1, 0]]))
    assert broken_rule(claiming(wiring, "lower", 1, tree)) == "membership"
    assert verify(claiming(wiring | {"edges": [["a", "b", "1"]]}, "lower", 1, tree))


def test_equal_siblings_are_no_branching():
    cls = table([[0, 0], [0, 1]])
    assert (
        broken_rule(claiming(cls, "lower", 1, fork("0", leaf("0", "f0"), leaf("0", "f1"))))
        == "branching"
    )


def test_siblings_that_are_equal_in_the_field_are_no_branching():
    tree = fork([1], leaf([0], [[0]]), leaf([2], [[2]]))
    assert verify(claiming("gf:n=1,q=3", "lower", 1, tree))
    assert broken_rule(claiming("gf:n=1", "lower", 1, tree)) == "membership"


def test_every_path_must_fork_as_often_as_claimed():
    tree = proof_of("threshold:n=3", "lower")
    short = tree["root"]["children"][1]
    short["witness"] = leaves(short)[0]["witness"]
    del short["children"]
    assert broken_rule(claiming("threshold:n=3", "lower", 3, tree)) == "branching factor"
    del tree["root"]["children"][1]
    assert broken_rule(claiming("threshold:n=3", "lower", 3, tree)) == "format"


@pytest.mark.parametrize(
    ("name", "bound", "changes", "edits", "rule"),
    [
        ("gf:n=4", 5, {}, {}, "chain length"),
        ("gf:n=5", 5, {}, {}, "format"),
        ("gf:n=3", 4, {}, {}, "chain length"),
        ("gf:n=4,rank=2", 4, {}, {}, "membership"),
        ("threshold:n=4", 4, {}, {}, "proof kind"),
        ("gf:n=4", 4, {"horizon": 3}, {}, "horizon"),
        ("gf:n=4", 4, {"start": [0, 0, 0, 0]}, {}, "start"),
        ("gf:n=4", 4, {"start": [0, 0, 0, 0]}, {"scale": 2}, "branching"),
        ("gf:n=4", 4, {}, {"basis": [[[0, 1]]] * 4}, "independence"),
        ("gf:n=4", 4, {}, {"duals": [[]] * 4}, "independence"),
        ("gf:n=4", 4, {}, {"basis": [[[i + 1, 1]] for i in range(4)]}, "format"),
        ("intmat:n=4", 4, {}, {"basis": [[[i, 2]] for i in range(4)]}, "independence"),
        ("intmat:n=4", 4, {}, {"duals": [[[i, 1.0]] for i in range(4)]}, "format"),
    ],
)
def test_a_forged_chain_is_rejected(name, bound, changes, edits, rule):
    chain = proof_of("gf:n=4", "lower")
    assert verify(claiming("gf:n=4", "lower", 4, chain))
    assert broken_rule(claiming(name, "lower", bound, chain | edits, **changes)) == rule


@pytest.mark.parametrize(
    ("name", "lemma", "bound", "changes"),
    [
        ("gf:n=4", "span", 3, {}),
        ("intmat:n=4,rank=2", "span", 2, {}),
        ("threshold:n=4", "span", 4, {}),
        ("threshold:n=4", "horizon", 4, {}),
        ("threshold:n=4", "horizon", 4, {"horizon": 5}),
        ("threshold:n=1", "counting", 0, {}),
        ("intmat:n=2", "counting", 10**6, {}),
        ("threshold:n=4", "conjecture", 4, {}),
    ],
)
def test_a_lemma_gives_only_its_own_bound(name, lemma, bound, changes):
    proof = {"kind": "lemma", "name": lemma}
    assert broken_rule(claiming(name, "upper", bound, proof, **changes)) == "lemma"


def test_a_learner_proves_no_other_claim():
    learner = proof_of("threshold:n=3", "upper")
    assert verify(claiming("threshold:n=3", "upper", 3, learner))
    assert broken_rule(claiming("threshold:n=3", "upper", 2, learner)) == "mistake bound"
    for name in ("threshold:n=4", "threshold:n=3,weights=signed"):
        assert broken_rule(claiming(name, "upper", 3, learner)) in ("mistake bound", "prediction")
    assert verify(claiming("threshold:n=3", "upper", 2, NO_ADVICE, horizon=2))
    assert (
        broken_rule(claiming("threshold:n=3", "upper", 2, NO_ADVICE, horizon=3)) == "mistake bound"
    )


@pytest.mark.parametrize("hard", range(3))
def test_a_learner_cannot_skip_a_start(hard):
    """The functions differ at one state only, and no other state leads there."""
    easy = [x for x in range(3) if x != hard]
    cls = table([[y if x == hard else x for x in range(3)] for y in easy])
    learner = NO_ADVICE | {"advice": [[0, x, None] for x in easy]}
    assert verify(claiming(cls, "upper", 0, learner, start=str(easy[0])))
    assert broken_rule(claiming(cls, "upper", 0, learner)) == "mistake bound"


def test_a_learner_cannot_skip_an_answer():
    """Both answers to state 0 lead to a second fork. The advice speaks of only one of them."""
    cls = table([[first, *[second] * 2, 3, 4] for first in (1, 2) for second in (3, 4)])
    for answer in (1, 2):
        learner = NO_ADVICE | {"advice": [[0, 0, answer], [1, answer, 3]]}
        assert verify(claiming(cls, "upper", 2, learner, start="0"))
        assert broken_rule(claiming(cls, "upper", 1, learner, start="0")) == "mistake bound"


def test_a_ceiling_cannot_vouch_for_itself():
    learner = NO_ADVICE | {"ceilings": [["0", 0]]}
    assert broken_rule(claiming(table([[1, 1], [0, 1]]), "upper", 0, learner)) == "mistake bound"
    assert verify(
        claiming(table([[1, 1], [1, 0]]), "upper", 1, NO_ADVICE | {"ceilings": [["0", 1]]})
    )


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


@pytest.mark.parametrize(
    ("side", "bound", "proof", "rule"),
    [
        ("lower", 1, {"kind": "zero"}, "missing proof"),
        ("upper", 0, {"kind": "zero"}, "proof kind"),
        ("lower", 9, {"kind": "lemma", "name": "counting"}, "proof kind"),
        ("lower", 9, NO_ADVICE, "proof kind"),
        ("upper", 1, None, "missing proof"),
        ("upper", 1, {}, "missing proof"),
        ("upper", 1, True, "format"),
        ("upper", 1, {"kind": "trust"}, "format"),
        ("upper", 1, {"kind": "../checker"}, "format"),
        ("lower", 0, {"kind": "zero", "verified": True}, "format"),
        ("lower", False, {"kind": "zero"}, "claim"),
        ("lower", None, {"kind": "zero"}, "claim"),
    ],
)
def test_a_claim_needs_a_proof_of_its_own_side(side, bound, proof, rule):
    assert broken_rule(claiming("threshold:n=3", side, bound, proof)) == rule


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
