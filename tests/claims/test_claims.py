"""The grammar, and the arithmetic on intervals against plain evaluation."""

import math
import operator
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shatterproof import InputError, TooLarge
from shatterproof.claims.claim import parse_claim
from shatterproof.claims.intervals import Undefined, Unsure, between


def truth(text, **known):
    """A name's value is a number, or a pair of bounds."""
    values = {k: between(*v) if type(v) is tuple else between(v, v) for k, v in known.items()}
    [link] = parse_claim(text).links
    return link.truth(values, whole=known.keys() - {"M"})


@pytest.mark.parametrize(
    "text",
    [
        "2^3^2 == 512",
        "2**3 = 8",
        "-2^2 == -4",
        "2^-1 == 0.5",
        "1 - 2 - 3 == -4",
        "12/2/3 == 2",
        "0.1 + 0.2 == 0.3",
        "min(3, 1, 2) + max(1, 5) == 6",
        "floor(-1/2) + ceil(1/2) == 0",
        "binom(6, 2) + binom(2, 5) + abs(-1) == 16",
        "sqrt(2)^2 == 2",
        "sqrt(2)*sqrt(3) == sqrt(6)",
        "sqrt(9/4) == 1.5",
        "8^(2/3) == 4",
        "log(6) == log(2) + log(3)",
        "floor(log(243)/log(3)) == 5",
        "ceil(log2(2^29)) == 29",
        "ceil(log2(2^100 + 1)) == 101",
        "log2(3^400) == 400*log2(3)",
        "2^log2(3) == 3",
        "log(exp(2)) == 2",
        "log(1) == 0",
        "sqrt(10^40 + 1) > 10^20",
        "log(3) != log2(3)",
        "1 \N{LESS-THAN OR EQUAL TO} 2 \N{MULTIPLICATION SIGN} 3",
    ],
)
def test_arithmetic_is_exact(text):
    assert truth(text) is True


@pytest.mark.parametrize(
    ("text", "bounds", "expected"),
    [
        ("C <= 5", (6, None), False),
        ("C <= 5", (5, None), None),
        ("C < 5", (5, None), False),
        ("C >= 5", (5, None), True),
        ("C != 5", (3, 7), None),
        ("C == 5", (6, 7), False),
        ("(C - 5)^2 >= 1", (3, 7), None),
        ("(C - 5)^2 <= 4", (3, 7), True),
        ("C*C - 10*C + 25 <= 4", (3, 7), True),
        ("2*floor(C/2) == C", (2, 4), None),
        ("1/(C - 5) < 9", (3, 7), None),
        ("log2(C) <= 3", (1, 8), True),
        ("log(C) >= 0", (0, None), None),
        ("C <= 2^2^2^C", (9, 9), True),
        ("2^2^2^C <= 3^3^3^C", (9, 9), None),
        ("sqrt(C + 10^-999) == sqrt(C)", (2, 2), None),
    ],
)
def test_bounds_decide_only_what_they_imply(text, bounds, expected):
    assert truth(text, C=bounds) is expected


@pytest.mark.parametrize("side", ["1/C", "log(C)", "sqrt(C - 1)", "C^-1", "(C - 1)^0.5", "T - T"])
def test_a_side_without_a_value_is_undefined(side):
    with pytest.raises(Undefined):
        truth(f"{side} < 1", C=0, T=math.inf)


OPERATIONS = {
    "({} + {})": operator.add,
    "({} - {})": operator.sub,
    "({} * {})": operator.mul,
    "({} / {})": operator.truediv,
    "min({}, {})": min,
    "max({}, {})": max,
    "floor({})": lambda x: Fraction(math.floor(x)),
    "ceil({})": lambda x: Fraction(math.ceil(x)),
    "abs({})": abs,
    "({})^2": lambda x: x**2,
    "({})^3": lambda x: x**3,
    "({})^-2": lambda x: x**-2,
}
IRRATIONAL = {
    "sqrt({})": math.sqrt,
    "log({})": math.log,
    "log2({})": math.log2,
    "exp({})": math.exp,
    "({})^({})": math.pow,
}
FRACTIONS = st.fractions(-4, 4, max_denominator=3)


def formulas(operations):
    """Pairs of a text and a function of M and RM."""

    def applied(form, a, b):
        parts = [a, b][: form.count("{}")]
        text = form.format(*(text for text, _ in parts))
        return text, lambda *x: operations[form](*(function(*x) for _, function in parts))

    names = st.sampled_from([("M", lambda x, y: x), ("RM", lambda x, y: y)])
    forms = st.sampled_from(sorted(operations))
    return st.recursive(names, lambda inner: st.builds(applied, forms, inner, inner), max_leaves=5)


@settings(max_examples=400)
@given(
    st.one_of(formulas(OPERATIONS), formulas(IRRATIONAL | {"({} * {})": operator.mul})),
    st.lists(FRACTIONS, min_size=3, max_size=3).map(sorted),
    st.lists(FRACTIONS, min_size=3, max_size=3).map(sorted),
    st.sampled_from(["points", "bounded", "unbounded"]),
)
def test_an_interval_holds_the_value_at_every_point_inside(formula, xs, ys, kind):
    text, function = formula
    known = {
        name: between(*{"points": (x, x), "bounded": (low, high), "unbounded": (low, None)}[kind])
        for name, (low, x, high) in (("M", xs), ("RM", ys))
    }
    try:
        value = function(xs[1], ys[1])
    except OverflowError:
        return
    except (ZeroDivisionError, ValueError):
        value = None
    try:
        interval = parse_claim(f"{text} < 0").links[0].left.value(known)
    except Undefined:
        assert value is None
    except Unsure:
        # Only a pole or the edge of a domain excuses it, and exact points leave no doubt of those.
        assert any(mark in text for mark in ("/", "^", "log", "sqrt", "binom"))
        assert kind != "points" or any(name in text for name in ("log", "sqrt", "exp", "^"))
    else:
        slack = Fraction(1e-9 * (1 + abs(value))) if type(value) is float else 0
        assert interval.lower - slack <= Fraction(value) <= interval.upper + slack


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "ends where it needs a number"),
        ("C", "a comparison"),
        ("C <= 3n", "write a product with *"),
        ("C <= n(n+1)", "not a function"),
        ("C <= (n", "')'"),
        ("C <= log(8, 2)", "takes 1 argument"),
        ("C <= 1/0", "division by zero"),
        ("E(n) <= 3", "positive fraction"),
        ("C <= n; 1", "';' at character 7"),
        ("__import__('os') < 1", "not a function"),
        ("C.real < 1", "'.'"),
    ],
)
def test_a_bad_claim_gets_its_cause(text, message):
    with pytest.raises(InputError) as error:
        parse_claim(text)
    assert message in str(error.value)


@pytest.mark.parametrize(
    "side",
    ["9^9^9^9", "exp(exp(99))", "binom(10^9, 10^8)", "(" * 99 + "n", "-" * 99 + "n", "n+" * 600],
)
def test_an_absurd_claim_is_refused(side):
    with pytest.raises(TooLarge):
        parse_claim(f"C <= {side}")
