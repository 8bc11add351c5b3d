"""The integer test behind the `cycles` lemma. docs/proofs/threshold.md proves it.

If networks of n nodes with no negative weight shatter a tree of depth d, then

    2^d <= 3 n! SUM over c <= n of (n - c + 1)^c 2^((c + 1) max(n - c - 1, 0)) B(d, c),

where B(d, c) is the sum of binom(d, j) over j <= c.
"""

import math

NEGLIGIBLE_BITS = 256


def excludes(n: int, d: int) -> bool:
    """True only if d fails the test, so that C < d."""
    d = min(d, 100 * n * n)  # a deep tree holds a shallower one
    factor, total, binomial, binomials = 3 * math.factorial(n), 0, 1, 0
    unit = max(0, d - factor.bit_length() - NEGLIGIBLE_BITS)  # the total counts in 2^unit
    for c in range(n + 1):
        binomials += binomial
        binomial = binomial * (d - c) // (c + 1)
        shift = (c + 1) * max(n - c - 1, 0)
        # Most terms are far below one unit, and need not be multiplied out. All are rounded up.
        if c * (n - c + 1).bit_length() + shift + binomials.bit_length() <= unit:
            total += 1
        elif shift >= d:
            return False
        else:
            total += -(-((n - c + 1) ** c * binomials << shift) >> unit)
    return bool(factor * total < 1 << d - unit)
