"""Exact arithmetic on numbers that are known only to lie between two bounds.

The ends are sympy rationals or infinities. An irrational result is enclosed by FLINT's rigorous
balls, and keeps its symbolic form, so that a tie such as log(9)/log(3) = 2 is settled by algebra.
Every operation returns an interval that holds the true value, or raises.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy
from flint import arb, ctx, fmpq
from sympy import Rational, S, oo

Exact = Any  # a sympy expression

MAX_BITS = 1 << 17  # a longer number is rounded outwards, perhaps to infinity
PRECISION = 512
MAX_FORM_BITS = 512  # larger numbers, and longer forms, would make the algebra slow
MAX_FORM_TERMS = 300
HUGE = Rational(2) ** MAX_BITS


class Undefined(ArithmeticError):
    """The expression has no value, wherever in their bounds the quantities lie."""


class Unsure(ArithmeticError):
    """The bounds are too wide to tell whether the expression has a value."""


@dataclass(frozen=True)
class Interval:
    lower: Exact
    upper: Exact
    form: Exact = None  # the value itself, if it is known, finite and not too long
    terms: int = 1  # about how many terms the form has when it is multiplied out

    @property
    def is_point(self) -> bool:
        return bool(self.lower == self.upper)


def between(lower: float | Fraction, upper: float | Fraction | None) -> Interval:
    """No upper bound, and `math.inf`, both mean infinity."""
    low, high = (oo if x is None or x == math.inf else Rational(x) for x in (lower, upper))
    return Interval(low, high, low if low == high != oo else None)


def shortened(a: Interval) -> Interval:
    """A quantity such as `size` may be too long to multiply."""
    return a if max(_bits(a.lower), _bits(a.upper)) <= MAX_BITS + 1 else _result(a.lower, a.upper)


def add(a: Interval, b: Interval) -> Interval:
    lower, upper = a.lower + b.lower, a.upper + b.upper
    if lower is S.NaN or upper is S.NaN:
        raise _no_value(a.is_point and b.is_point, "infinity minus infinity")
    return _result(lower, upper, sympy.Add, a, b, terms=a.terms * b.terms + 1)


def negate(a: Interval) -> Interval:
    return Interval(-a.upper, -a.lower, None if a.form is None else -a.form, a.terms)


def subtract(a: Interval, b: Interval) -> Interval:
    return add(a, negate(b))


def multiply(a: Interval, b: Interval) -> Interval:
    for zero, other in ((a, b), (b, a)):
        if other.is_point and abs(other.lower) == oo and zero.lower <= 0 <= zero.upper:
            raise _no_value(zero.is_point, "zero times infinity")
    ends = [x * y if x and y else S.Zero for x in (a.lower, a.upper) for y in (b.lower, b.upper)]
    return _result(min(ends), max(ends), sympy.Mul, a, b, terms=a.terms * b.terms)


def divide(a: Interval, b: Interval) -> Interval:
    if b.lower <= 0 <= b.upper:
        raise _no_value(b.is_point, "division by zero")
    return multiply(a, _result(1 / b.upper, 1 / b.lower, lambda x: 1 / x, b, terms=b.terms))


def power(a: Interval, b: Interval) -> Interval:
    if b.is_point and b.lower.is_Integer:
        return _whole_power(a, int(b.lower))
    if a.lower < 0:
        raise _no_value(a.upper < 0 and b.is_point, "a fractional power of a negative number")
    if a.lower == 0 and b.lower <= 0:
        raise _no_value(a.is_point and b.upper < 0, "division by zero")
    if a.upper == 0:
        return a
    ends = [_corner(x, y) for x in (a.lower, a.upper) for y in (b.lower, b.upper)]
    lower, upper = min(end.lower for end in ends), max(end.upper for end in ends)
    simple = b.is_point and max(abs(b.lower), b.lower.q if b.lower.is_Rational else oo) <= 16
    tame = simple or (not b.is_point and max(-b.lower, b.upper) <= 16)
    return _result(lower, upper, sympy.Pow, a, b, terms=a.terms**2 if tame else MAX_FORM_TERMS + 1)


def sqrt(a: Interval) -> Interval:
    if a.lower < 0:
        raise _no_value(a.upper < 0, "the square root of a negative number")
    return power(a, between(Fraction(1, 2), Fraction(1, 2)))


def exp(a: Interval) -> Interval:
    return _result(_exp(a.lower)[0], _exp(a.upper)[1], sympy.exp, a, terms=a.terms)


def log(a: Interval) -> Interval:
    if a.lower <= 0:
        raise _no_value(a.upper <= 0, "the logarithm of a number that is not positive")
    lower, upper = _enclose(arb.log, a.lower)[0], _enclose(arb.log, a.upper)[1]
    if a.is_point and a.lower.is_Rational:
        form = _log_by_primes(a.lower.p) - _log_by_primes(a.lower.q)
        return Interval(lower, upper, form, len(sympy.Add.make_args(form)))
    return _result(lower, upper, lambda x: sympy.expand_log(sympy.log(x)), a, terms=a.terms + 1)


def log2(a: Interval) -> Interval:
    """End by end, so that a bound which is a power of 2 stays sharp."""
    if a.form is None and not a.is_point and a.lower > 0:
        return Interval(log2(_point(a.lower)).lower, log2(_point(a.upper)).upper)
    return divide(log(a), log(between(2, 2)))


def floor(a: Interval) -> Interval:
    return _result(a.lower.floor(), a.upper.floor())


def ceil(a: Interval) -> Interval:
    return negate(floor(negate(a)))


def minimum(*items: Interval) -> Interval:
    least = min(items, key=lambda item: item.upper)
    if all(item is least or least.upper <= item.lower for item in items):
        return least
    return Interval(min(item.lower for item in items), least.upper)


def maximum(*items: Interval) -> Interval:
    return negate(minimum(*map(negate, items)))


def absolute(a: Interval) -> Interval:
    return maximum(a, negate(a), between(0, 0))


def binomial(a: Interval, b: Interval) -> Interval:
    """Of whole numbers, and 0 when b is negative or above a."""
    if not (a.is_point and b.is_point):
        raise Unsure
    if not (a.lower.is_Integer and b.lower.is_Integer and a.lower >= 0):
        raise Undefined("binom of numbers that are not whole")
    n, k = int(a.lower), int(min(b.lower, a.lower - b.lower))
    if min(n, k * n.bit_length()) > MAX_BITS or k * n.bit_length() > 8 * MAX_BITS:
        return Interval(S.One, oo)
    return _point(Rational(math.comb(n, k) if k >= 0 else 0))


def _no_value(certainly: bool, reason: str) -> ArithmeticError:
    return Undefined(reason) if certainly else Unsure()


def _point(x: Exact) -> Interval:
    return Interval(x, x, x if x.is_Rational else None)


def _bits(x: Exact) -> int:
    return int(max(x.p.bit_length(), x.q.bit_length())) if x.is_Rational else 0


def _result(
    lower: Exact,
    upper: Exact,
    build: Callable[..., Exact] | None = None,
    *arguments: Interval,
    terms: int = 1,
) -> Interval:
    """Shorten long ends, and recognise an irrational-looking value that is a simple fraction."""
    lower, upper = _round_down(lower), -_round_down(-upper)
    if lower == upper:
        return _point(lower)
    forms = [argument.form for argument in arguments]
    if (
        build is None
        or terms > MAX_FORM_TERMS
        or any(form is None or _bits(form) > MAX_FORM_BITS for form in forms)
        or max(-lower, upper) >= 2**MAX_FORM_BITS
    ):
        return Interval(lower, upper)
    form, guess = build(*forms), ((lower + upper) / 2).limit_denominator(1 << 20)
    if lower <= guess <= upper and sympy.expand(sympy.numer(sympy.together(form - guess))) == 0:
        return _point(guess)
    return Interval(lower, upper, form, terms)


def _round_down(x: Exact) -> Exact:
    if _bits(x) <= MAX_BITS + 1:
        return x
    if abs(x) > HUGE:
        return HUGE if x > 0 else -oo
    return (
        _enclose(lambda ball: ball, x)[0] if abs(x) > 1 / HUGE else S.Zero if x > 0 else -1 / HUGE
    )


def _whole_power(a: Interval, k: int) -> Interval:
    if k < 0:
        return _whole_power(divide(between(1, 1), a), -k)
    if k == 0:
        return between(1, 1)
    base = a if k % 2 else absolute(a)
    low, high = (
        _corner(x, Rational(k)) if x >= 0 else negate(_corner(-x, Rational(k)))
        for x in (base.lower, base.upper)
    )
    terms = a.terms**k if k <= 16 else MAX_FORM_TERMS + 1
    return _result(low.lower, high.upper, lambda x: x**k, a, terms=terms)


def _corner(x: Exact, y: Exact) -> Interval:
    """x^y for x >= 0, or its limit."""
    if y == 0 or x == 1:
        return _point(S.One)
    if x == 0 or x == oo or abs(y) == oo:
        return _point(oo if bool(x > 1) == bool(y > 0) else S.Zero)
    if y.q <= 64 and abs(y.p) * (_bits(x) - 1) <= MAX_BITS:
        (p, whole_p), (q, whole_q) = (sympy.integer_nthroot(z, y.q) for z in (x.p, x.q))
        if whole_p and whole_q:
            return _point(Rational(p, q) ** y.p)
    exponents = [y * end for end in _enclose(arb.log, x)]
    return Interval(_exp(min(exponents))[0], _exp(max(exponents))[1])


def _exp(x: Exact) -> tuple[Exact, Exact]:
    if abs(x) == oo:
        return (oo, oo) if x > 0 else (S.Zero, S.Zero)
    if abs(x) > MAX_BITS:
        return (HUGE, oo) if x > 0 else (S.Zero, 1 / HUGE)
    return _enclose(arb.exp, x)


def _enclose(function: Callable[[arb], arb], x: Exact) -> tuple[Exact, Exact]:
    if x == oo:
        return oo, oo
    with ctx.workprec(PRECISION):
        ball = function(arb(fmpq(x.p, x.q)))
        ends = ball.lower().man_exp(), ball.upper().man_exp()
    lower, upper = (int(mantissa) * Rational(2) ** int(exponent) for mantissa, exponent in ends)
    return lower, upper


def _log_by_primes(number: int) -> Exact:
    """log(12) as 2 log(2) + log(3), so that equal logarithms look alike."""
    twos = (number & -number).bit_length() - 1
    total, number = twos * sympy.log(2), number >> twos
    for prime in sympy.primerange(3, 100) if number.bit_length() <= MAX_BITS else ():
        times = sympy.multiplicity(prime, number)
        total, number = total + times * sympy.log(prime), number // prime**times
    if number.bit_length() > MAX_FORM_BITS:
        return total + sympy.Function("log_of")(number)
    root, times = sympy.perfect_power(number) or (number, 1)
    return total + times * sympy.log(root)
