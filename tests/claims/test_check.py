from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shatterproof
from enumeration import evolution_complexity, tables
from shatterproof.claims import deciding, quantities
from shatterproof.commands.check import check


@pytest.fixture(autouse=True)
def _shrink_briefly(monkeypatch):
    monkeypatch.setattr(deciding, "SHRINKING_SECONDS", 0.5)


def test_a_linear_bound_is_refuted_with_a_saved_certificate(cli):
    finished = cli("check", "C <= 5*n", "threshold:n=1..40", "--json")
    [result] = finished.json
    found = result["counterexample"]
    assert (finished.code, result["verdict"], result["certified"]) == (1, "refuted", True)
    verdict = shatterproof.verify(found["certificate"])
    assert verdict.problem.cls.name == found["class"]
    assert verdict.lower == found["lower"] > 5 * verdict.problem.cls.n
    assert len(list(Path().iterdir())) == 1


def test_the_first_counterexample_is_found_though_a_later_one_is_cheaper(monkeypatch):
    monkeypatch.setattr(deciding, "SHRINKING_SECONDS", 60)
    result = check("C <= n", "threshold:n=1..40")
    assert (result.counterexample.cls.n, result.open_cases) == (4, [])


def test_an_upper_bound_refutes_with_its_proof():
    result = check("C > n", "threshold:n=3..4")
    assert result.certified
    assert shatterproof.verify(result.counterexample.results["C"]).upper == 3


@pytest.mark.parametrize(
    ("claim", "name", "horizon"),
    [
        ("C == min(T, rank + 1)", "gf:n=5,rank=1..4", "1..6"),
        ("C == min(T, rank + 1, n)", "intmat:n=1..30", None),
        ("n <= C <= n^2", "threshold:n=9..60", None),
        ("C/2 <= M <= C and C <= L", "threshold:n=1..2", "1..2"),
        ("RF <= T and RM <= T and E(1) <= C", "threshold:n=2", 3),
        ("DS <= L <= log2(size) and K == 2", "disjunction:n=2..4", None),
        ("C < size", "intmat:n=2", None),
    ],
)
def test_true_claims_hold_and_are_certified(claim, name, horizon):
    result = check(claim, name, horizon=horizon)
    assert (result.verdict, result.certified, bool(result)) == ("holds", True, True)


@given(tables(), st.integers(0, 3), st.sampled_from(["<", "<=", "==", "!=", ">", ">="]))
def test_verdicts_agree_with_enumeration(cls, number, relation):
    difference = (evolution_complexity(cls) - 2) ** 2 - number
    order = "=" if difference == 0 else "<>"[difference > 0]
    expected = order != "=" if relation == "!=" else order in relation
    result = check(f"(C - 2)^2 {relation} {number}", cls)
    assert (result.verdict, result.certified) == ("holds" if expected else "refuted", True)


@pytest.mark.usefixtures("counted_time")
def test_open_cases_are_listed_with_their_bounds_and_saved(cli):
    finished = cli(
        "check", "C <= 6*n", "threshold:n=30..31", "--timeout", 0.3, "-o", "out", "--json"
    )
    [result] = finished.json
    assert (finished.code, result["verdict"], result["counterexample"]) == (3, "undecided", None)
    assert [case["upper"] for case in result["open"]] == [494, 521]
    for case in result["open"]:
        assert shatterproof.verify(case["certificate"]).lower == case["lower"] > 100


def test_a_side_without_a_value_is_neither_true_nor_false(cli):
    finished = cli("check", "C <= n^2/log(n)", "gf:n=1..3")
    assert finished.code == 3
    assert "gf:n=1: C <= n^2/log(n) needs division by zero" in finished.out


def test_a_verdict_on_an_uncertified_bound_says_so(monkeypatch):
    def without_proof(plan, run):
        return quantities.certified_result(plan, lambda: plan.bounds.cut_upper(5), run)

    monkeypatch.setattr(quantities, "settled", without_proof)
    result = check("C <= 5", "threshold:n=4")
    assert (result.verdict, result.certified) == ("holds", False)
    assert "not certified" in str(result)


def test_ctrl_c_keeps_what_is_decided(cli, monkeypatch):
    def interrupt(plan, run):
        raise KeyboardInterrupt

    monkeypatch.setattr(quantities, "settled", interrupt)
    finished = cli("check", "C <= 2*n", "threshold:n=1..5", "-o", "out")
    assert finished.code == 130
    assert "it holds in 2 of 5 cases" in finished.out
    assert shatterproof.verify("out/threshold-n5.json").lower == 4


def test_a_size_of_millions_of_bits_is_compared_and_printed():
    result = check("C <= size and log2(size) == n^2 and size*size/3 > 9", "threshold:n=4096")
    assert result.verdict == "holds"
    assert "2^16777216.0" in str(result)


def test_tables_and_plots(cli):
    arguments = "check", "C <= n*sqrt(2)", "gf:n=1..3"
    rows = cli(*arguments, "--format", "csv", "--plot", "claim.svg").out.splitlines()
    assert rows[0] == "n,C lower,C upper,n*sqrt(2),verdict,certified"
    assert rows[2] == "2,0,2,2.8284271247461903,holds,true"
    assert "<svg" in Path("claim.svg").read_text()
    assert r"\begin{tabular}" in cli(*arguments, "--format", "latex").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("C <= rank", "threshold:n=2"), "has no 'rank'; a claim may use T, n, degree, order, C"),
        (("RM <= 1", "threshold:n=2"), "needs a horizon"),
        (("C <= 1", "disjunction:n=2"), "has labels"),
        (("L <= 9", "threshold:n=2", "--horizon", 2), "depends on the horizon"),
        (("C <= 9^9^9^9", "threshold:n=2"), "past the limit"),
    ],
)
def test_bad_usage(cli, arguments, message):
    finished = cli("check", *arguments)
    assert finished.code == 2
    assert message in finished.err
