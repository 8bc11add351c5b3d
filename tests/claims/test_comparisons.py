"""Brackets, conditions, lists and dependent ranges, and the grid that two ranges print as."""

from pathlib import Path

import pytest

import shatterproof
from shatterproof import InputError, TooLarge, check
from shatterproof.inputs.names import get_classes, get_problems

REGISTER = f"python:{Path(__file__).parents[2]}/examples/shift_register.py:register"


@pytest.mark.parametrize(
    ("claim", "cls", "options", "verdict"),
    [
        ("C[weights=signed] >= C", "threshold:n=1..3", {}, "holds"),
        ("C[weights = signed] == C", "threshold:n=1..3", {}, "refuted"),
        ("C[n=n+1] > C", "threshold:n=1..3", {}, "holds"),
        ("C[n=n+1] == C + 1", "threshold:n=1..3", {}, "refuted"),
        ("C[T=T+1] == min(T + 1, n)", "gf:n=2..3", {"horizon": "1..3"}, "holds"),
        ("C[T=inf] == 5 and C == 2", "threshold:n=4", {"horizon": 2}, "holds"),
        ("C[T=n-1,q=3] == n - 1", "gf:n=1..3", {}, "holds"),
        ("C[loss=hamming] == 4 and C == 3", "threshold:n=3", {}, "holds"),
        (
            "C == 4 and C[loss=zero-one] == 3 and L[loss=zero-one] == 6",
            "threshold:n=3",
            {"loss": "hamming"},
            "holds",
        ),
        ("size[rank=0] == 1 < size", "gf:n=2", {}, "holds"),
        ("E(1/2)[n=3] == 6", "gf:n=1", {}, "holds"),
        ("size[most=0] == 1 and size == n + 1", f"{REGISTER},n=2..3,most=1", {}, "holds"),
        ("C == 0 < L", "gf:n=2", {"start": "0,0"}, "holds"),
        ("C <= n", "threshold:n=1..4", {"where": "C < 4"}, "holds"),
        ("C <= n", "threshold:n=1..4", {"where": "n != 2"}, "refuted"),
        ("C <= n", "threshold:n=1..3", {"where": "C > 9"}, "undecided"),
        ("C[n=n-1] < C", "gf:n=1..3", {"where": "n > 1"}, "holds"),
    ],
)
def test_verdicts(claim, cls, options, verdict):
    result = check(claim, cls, **options)
    assert (result.verdict, result.certified) == (verdict, verdict != "undecided")
    assert str(result).startswith(verdict)
    assert result.to_json()["verdict"] == verdict


@pytest.mark.usefixtures("counted_time")
def test_a_condition_that_stays_open_keeps_a_claim_from_holding():
    result = check("C >= 0", "threshold:n=2,40", where="C <= 500", timeout=0.6)
    assert (result.verdict, len(result.cases)) == ("undecided", 1)
    assert "undecided for threshold:n=40" in str(result)


def test_a_quantity_that_two_cases_share_has_one_certificate(tmp_path):
    first, second = check("C[n=n+1] > C", "threshold:n=2..3", output=tmp_path).cases
    assert first.quantities["C[n=n+1]"] is second.quantities["C"]
    assert shatterproof.verify(tmp_path / "threshold-n3.json").lower == 3


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("C[rank=1] > 0", {}, "it can change n, degree"),
        ("SD[T=3] > 0", {}, "cannot change 'T'"),
        ("C[T=T+1] > 0", {}, "give --horizon"),
        ("C[n=1..3] > 0", {}, "not a range"),
        ("C[n=m] > 0", {}, "whole number"),
        ("n[n=2] > 0", {}, "has no"),
        ("DS[loss=hamming] > 0", {}, "goes with evolution"),
        ("L > 0", {"resets": 1}, "nothing in the claim takes"),
        ("L > 0", {"start": "1,0"}, "depends on the start"),
    ],
)
def test_a_bad_comparison_gets_its_cause(claim, options, message):
    with pytest.raises(InputError, match=message):
        check(claim, "threshold:n=2", **options)


@pytest.mark.parametrize(
    ("name", "keys", "expected"),
    [
        ("gf:q=2,3,5,n=1", "q", [(2,), (3,), (5,)]),
        ("gf:n=1..3,rank=1..n-1", "n rank", [(2, 1), (3, 1), (3, 2)]),
        ("gf:n=1,4..5,rank=2*n/4+1", "n rank", [(1, 1), (4, 3), (5, 3)]),
        ("threshold:n=2,weights=Binary, signed", "weights", [("binary",), ("signed",)]),
        (f"{REGISTER},n=2,3,most=n-1", "n most", [(2, 1), (3, 2)]),
    ],
)
def test_lists_and_dependent_ranges(name, keys, expected):
    assert [tuple(c.parameters[k] for k in keys.split()) for c in get_classes(name)] == expected


def test_a_horizon_may_be_a_list_or_depend_on_a_key():
    assert [p.horizon for p in get_problems("gf:n=2..3", horizon="1,2*n")] == [1, 4, 1, 6]


def test_bad_ranges():
    with pytest.raises(InputError, match="ends of rank"):
        get_classes("gf:rank=1..n,n=3")
    with pytest.raises(InputError, match="empty"):
        get_classes("gf:n=1,rank=1..n-1")
    with pytest.raises(TooLarge):
        get_classes("gf:n=1..4096,rank=1..n")


def test_two_ranges_print_as_a_grid():
    results = shatterproof.solve("gf:n=2..3", horizon="1,3")
    assert str(results).splitlines()[1:] == [
        "n  T = 1  T = 3",
        "2      1      2",
        "3      1      3",
    ]
    assert r"$3$ & $1$ & $3$ \\" in results.render("latex")
    doubted = shatterproof.solve("threshold:n=3..4", horizon="1,6", proof_limit=1)
    assert "5*" in str(doubted)
    assert "refuted" in check("C <= 2", "gf:n=2..3", horizon="1,3").render("latex")
