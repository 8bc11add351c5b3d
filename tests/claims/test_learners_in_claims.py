from fractions import Fraction

import pytest

from shatterproof import check, worst_case
from shatterproof_model.errors import InputError


@pytest.mark.parametrize("learner", ["optimal", "memorize", "randomized-halving"])
def test_the_quantity_is_the_learners_worst_case(learner):
    expected = worst_case("gf:n=2,q=3", learner, horizon=3).mistakes
    found = check(f"C[learner={learner}] == {expected}", "gf:n=2,q=3", horizon=3)
    assert (found.verdict, found.certified) == ("holds", False)
    [case] = found.to_json()["cases"]
    assert Fraction(case["lower"]) == Fraction(case["upper"]) == expected


def test_a_learner_and_the_best_learner_are_different_quantities():
    found = check("L[learner=memorize] <= L[learner=soa] <= L", "disjunction:n=1..3")
    assert found.counterexample.cls.name.startswith("disjunction:n=2")
    assert not found.certified


def test_a_float_decides_no_tie():
    name = "C[learner=exp-weights-markov]"
    assert check(f"2.14 < {name} < 2.15", "gf:n=2,q=3", horizon=3)
    [tie] = check(f"{name} <= 1/2", "coins:d=1", horizon=1).cases
    assert (tie.verdict, "floating point" in tie.reason) == ("undecided", True)


@pytest.mark.usefixtures("counted_time")
def test_a_learner_that_cannot_play_or_finish_leaves_the_claim_open():
    [case] = check("C[learner=span] <= 9", "coins:d=1").cases
    assert (case.verdict, case.reason[:5]) == ("undecided", "span:")
    assert check("C[learner=memorize] <= 99", "threshold:n=5", timeout=0.2).verdict == "undecided"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("C[learner=mine.py:Mine]", "is one of"), ("DS[learner=soa]", "takes no learner")],
)
def test_a_file_or_a_measure_with_no_game_is_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        check(f"{name} <= 3", "gf:n=2")


def test_classes_up_to_renaming_take_no_learner():
    with pytest.raises(InputError, match="up to renaming"):
        check("C[learner=halving] <= 3", "all:states=2,size=2")
