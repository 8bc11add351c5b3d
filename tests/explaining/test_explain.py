import copy
import itertools
import json
import re
from pathlib import Path

import pytest

import shatterproof
from drawn import certificates, lower_bound
from shatterproof import explain
from shatterproof.explaining import proofs
from shatterproof_model.games import MEASURES
from shatterproof_verify.proofs import proof_kinds

EDGES = ["aa1", "ab1", "bb1", "ba1", "cc1", "cd1", "dd1", "dc1"]
GAMES = [
    ("threshold:n=2", {"measure": name, "horizon": 2 if measure.needs_horizon else None})
    for name, measure in MEASURES.items()
    if not measure.scale and name != "vc"
]
GAMES += [("disjunction:n=3", {"measure": name}) for name in ("vc", "littlestone")]
GAMES += [("threshold:n=2", {"measure": "evolution-dimension", "gamma": g}) for g in ("1/2", "2")]
GAMES += [("threshold:n=2", o) for o in ({"loss": "hamming"}, {"resets": 1}, {"errors": 1})]
GAMES += [("threshold:n=2", {"observe": "0"}), ("threshold:n=3", {"engine": "sat"})]
GAMES += [("disjunction:n=2", {"bandit": True}), ("disjunction:n=2", {"proper": True})]


def words(certificate, **options):
    return " ".join(str(explain(certificate, **options)).split())


@pytest.mark.parametrize(("cls", "options"), GAMES, ids=str)
def test_every_game_is_explained_with_its_own_numbers(cls, options):
    result = shatterproof.solve(cls, **options)
    text = words(result)
    assert f"The claim is that {result.problem.symbol} = {result.value}," in text
    assert text.count(f"bound, {result.value}, is verified") == 2


@pytest.mark.parametrize("name", certificates())
def test_every_adversary_is_explained_in_printable_text(name):
    explanation = explain(certificates()[name])
    assert explanation.verified
    assert all(line.isprintable() and len(line) <= 92 for line in str(explanation).split("\n"))


def test_proofs_inside_proofs_are_explained():
    wiring = {"family": "wiring", "nodes": list("abcd"), "edges": list(map(list, EDGES))}
    inner = {"kind": "lemma", "name": "counting"}
    parts = [{"nodes": nodes, "upper": 4, "proof": inner} for nodes in ([0, 1], [2, 3])]
    certificate = lower_bound(wiring, None, None)
    certificate["claim"]["upper"] = 8
    certificate["proofs"] = {"upper": {"kind": "parts", "parts": parts}}
    text = words(certificate)
    assert "{c, d}: at most 4. The counting lemma gives 4." in text
    assert "no edge joins two parts; it tested a lemma's conditions" in text
    assert "claims no lower bound" in text


def test_a_kind_with_no_words_falls_back_on_its_docstring(monkeypatch):
    assert {kind for kind, _ in proofs.KINDS} <= set(proof_kinds())
    monkeypatch.setattr(proofs, "KINDS", {})
    text = words(certificates()["tree"])
    assert "A learner, simulated from every start" in text
    assert "ran its module proofs/tree.py" in text


def test_a_tree_tells_what_its_witnesses_share_and_each_fork_reveals():
    """A token walks from a to b and stays. On the way it tries the edges into c."""
    edges = [["a", "b", "1"], ["b", "b", "1"], ["a", "c", "0.5"], ["b", "c", "2.5"]]

    def leaf(s, t):
        return {"states": [[0, 1, t]], "witness": [[0, 0, 0], [2, 2, 0], [s, 5 * t, 0]]}

    forks = [{"states": [[0, 1, s]], "children": [leaf(s, 0), leaf(s, 1)]} for s in (0, 1)]
    proof = {"kind": "tree", "root": {"states": [[1, 0, 0]], "children": forks}}
    text = words(lower_bound({"family": "wiring", "nodes": list("abc"), "edges": edges}, 2, proof))
    assert "share this: - a reads no node - b reads a (weight 1), b (weight 1) A fork" in text
    assert "- fork 1 reveals “c reads a (weight 0.5), …” or not - fork 2" in text
    assert "- fork 2 reveals “c reads b (weight 2.5), …” or not The streams" in text


def test_a_strategy_tells_points_from_answers():
    text = words(shatterproof.solve("disjunction:n=2", bandit=True))
    assert re.search(r"step 1: the adversary shows \([01],[01]\), then step 2", text)
    assert re.search(r"step 2: the answer is not [01], then step 3", text)


@pytest.mark.parametrize(
    ("field", "rows"), [("levels", [0, 1]), ("nodes", [0, 1, 1])], ids=["levels", "nodes"]
)
def test_both_forms_of_a_littlestone_tree(field, rows):
    proof = {"kind": "littlestone-tree", field: [[[1 - i, i], 0, 1] for i in rows]}
    certificate = lower_bound({"family": "disjunction", "n": 2}, 2, proof)
    certificate["claim"]["measure"] = "littlestone"
    assert re.search(r"\(1,0\): 0 or 1 .*\(0,1\): 0 or 1", words(certificate))


def test_a_template_lists_each_free_edge_with_its_round():
    text = words(certificate := certificates()["counter"])
    for t, i, j, _ in certificate["proofs"]["lower"]["free"]:
        assert f"round {t}: “node {i} reads node {j}, …” or not" in text


def test_a_users_labels_are_used_but_not_vouched_for():
    @shatterproof.family
    def lcg(m=3):
        """Congruential generators."""
        pairs = itertools.product(range(m), repeat=2)
        return shatterproof.Functions(range(m), pairs, lambda p, x: (p[0] * x + p[1]) % m)

    explanation = explain(shatterproof.solve(lcg(m=5)))
    assert "lcg" not in explanation.title
    assert "Congruential generators”. The checker does not vouch" in words(
        shatterproof.solve(lcg())
    )


def test_a_forgery_is_not_explained(cli):
    for side, change in (("lower", 1), ("upper", -1)):
        forged = copy.deepcopy(certificates()["tree"])
        forged["claim"] |= {"lower": None, "upper": None, side: 3 + change}
        forged["proofs"] = {side: forged["proofs"][side]}
        Path("c.json").write_text(json.dumps(forged))
        finished = cli("explain", "c.json")
        assert (finished.code, finished.out) == (1, "")


@pytest.mark.usefixtures("counted_time")
def test_a_side_that_runs_out_of_time_is_not_called_verified(cli):
    slow = Path(__file__).parents[2] / "certificates" / "threshold-n8.json.gz"
    finished = cli("explain", slow, "--timeout", 0.3, "--jobs", 1)
    assert finished.code == 3
    assert finished.out.startswith("Not verified: ")
    assert "is not verified: time ran out." in finished.out
    assert "The upper bound: the learner" not in finished.out


def test_the_command_prints_what_the_library_returns(cli):
    Path("c.json").write_text(json.dumps(certificates()["tree"]))
    assert cli("explain", "c.json").out == f"{explain('c.json')}\n"
    assert cli("explain", "c.json", "--format", "latex", "-o", "c.tex").code == 0
    assert Path("c.tex").read_text("utf-8") == explain("c.json").latex() + "\n"
    assert cli("explain", "c.json", "--format", "pdf").code == 2
    assert cli("explain", "c.json", "-o", "c.json").code == 2
