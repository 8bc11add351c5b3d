"""The induction for the regrets, and its proof, against the plain solver and a linear program."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shatterproof
from enumeration import linear_program, maps_of, table, tables
from shatterproof import get_class
from shatterproof.engines.games.randomized import round_value
from shatterproof_verify.minimax.randomized import exact_worth

regrets = pytest.mark.parametrize("measure", ["markov-regret", "flow-regret"])


def compare(cls, **options):
    result = shatterproof.solve(cls, **options)
    assert result.certified == ["lower", "upper"]
    assert result.value == shatterproof.solve(cls, engine="minimax", **options).value
    below = result.certificate | {"proofs": {"upper": {"kind": "induction"}}}
    below["claim"] |= {"lower": None, "upper": str(result.value - Fraction(1, 10**30))}
    assert not shatterproof.verify(below)
    return result.value


@regrets
@given(cls=tables(4, 8), horizon=st.integers(0, 4))
def test_tables_match_the_plain_solver(measure, cls, horizon):
    compare(cls, measure=measure, horizon=horizon)


@regrets
@pytest.mark.parametrize(
    "name", ["threshold:n=3", "threshold:n=3,degree=1,weights=signed", "voter:n=2,q=3"]
)
def test_twins_lose_no_reply(name, measure):
    cls = get_class(name)
    compare(cls, measure=measure, horizon=3)
    for start in list(cls.states())[1:3]:
        value = compare(cls, measure=measure, horizon=2, start=start)
        assert value == pytest.approx(linear_program(maps_of(cls), measure, 2, start))


@regrets
def test_a_long_game_needs_no_deep_recursion(measure):
    assert compare(table([[0, 1]]), measure=measure, horizon=5000) == 0
    assert compare(table([[0, 0], [1, 1]]), measure=measure, horizon=30) > 2


@given(st.lists(st.tuples(st.fractions(0, 3, max_denominator=4), st.booleans()), max_size=6))
def test_the_checker_levels_a_round_as_the_engine_does(replies):
    costs = [later - refunded for later, refunded in replies]
    assert exact_worth([0, *costs]) == round_value([0, *costs])


@pytest.mark.usefixtures("counted_time")
def test_the_checker_passes_each_forced_round_once():
    length = 3000
    cls = table([[*range(1, length), length - 1 - f] for f in range(2)])
    result = shatterproof.solve(cls, measure="randomized", timeout=100)  # 100,000 polls
    assert (result.value, result.certified) == (Fraction(1, 2), ["lower", "upper"])
