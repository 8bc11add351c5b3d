"""The arithmetic of a linear class: the integers, a prime field, or the field of a prime power."""

import functools
import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from shatterproof_model.errors import InputError, brief


@dataclass(frozen=True)
class Ring:
    """The integers, or those modulo a prime. In every ring, -a stands for the negative of a."""

    prime: int | None = None

    @property
    def polynomial(self) -> Sequence[int]:
        return ()

    def dot(self, left: Iterable[int], right: Iterable[int]) -> int:
        total: int = sum(map(operator.mul, left, right))
        return total % self.prime if self.prime else total

    def times(self, a: int, b: int) -> int:
        return self.dot([a], [b])

    def over(self, a: int, b: int) -> int:
        """Among the integers, b must divide a."""
        return a * pow(b, -1, self.prime) % self.prime if self.prime else a // b

    def cleared(self, row: Iterable[int], pivot: Iterable[int], own: int, lead: int) -> list[int]:
        """Some multiple of lead * row - own * pivot, other than 0 times."""
        entries = [a * lead - b * own for a, b in zip(row, pivot, strict=True)]
        if prime := self.prime:
            return [entry % prime for entry in entries]
        divisor = math.gcd(*entries) or 1
        return [entry // divisor for entry in entries]


@dataclass(frozen=True)
class Extension(Ring):
    """Polynomials in t modulo p and t^k + `low`. A number's digits in base p are coefficients."""

    prime: int
    low: tuple[int, ...] = ()

    @property
    def polynomial(self) -> Sequence[int]:
        return (*self.low, 1)

    def dot(self, left: Iterable[int], right: Iterable[int]) -> int:
        p, k = self.prime, len(self.low)
        total = [0] * (2 * k - 1)
        for a, b in zip(left, right, strict=True):
            if a and b:
                others = self._terms(b)
                for i, x in self._terms(a):
                    for j, y in others:
                        total[i + j] += x * y
        while len(total) > k:
            if top := total.pop() % p:
                total[-k:] = [c - top * d for c, d in zip(total[-k:], self.low, strict=True)]
        return functools.reduce(lambda number, c: number * p + c % p, reversed(total), 0)

    def _terms(self, a: int) -> list[tuple[int, int]]:
        rest, terms = abs(a), []
        for place in range(len(self.low)):
            rest, digit = divmod(rest, self.prime)
            if digit:
                terms.append((place, digit if a > 0 else -digit))
        if rest:
            raise InputError(f"{brief(a)} is not an element of the field")
        return terms

    def power(self, a: int, exponent: int) -> int:
        result = 1
        for bit in f"{exponent:b}":
            result = self.times(self.times(result, result), a if bit == "1" else 1)
        return result

    def over(self, a: int, b: int) -> int:
        return self.times(a, self.power(b, self.prime ** len(self.low) - 2))

    def cleared(self, row: Iterable[int], pivot: Iterable[int], own: int, lead: int) -> list[int]:
        return [self.dot(pair, (lead, -own)) for pair in zip(row, pivot, strict=True)]

    def is_field(self) -> bool:
        """Rabin's test. Once t^q = t, an element is a unit just if its power q - 1 is 1."""
        p, k = self.prime, len(self.low)
        t, q = p, p**k
        below = (self.dot((self.power(t, p**d), t), (1, -1)) for d in range(1, k) if k % d == 0)
        return self.power(t, q) == t and all(self.power(u, q - 1) == 1 for u in below)


@functools.cache
def field(q: int) -> Ring:
    """GF(q), by the monic irreducible polynomial whose coefficients spell the least number."""
    p = next((d for d in range(2, math.isqrt(q) + 1) if q % d == 0), q)
    if p ** (k := round(math.log(q, p))) != q:
        raise InputError(f"q must be a prime or a power of one, not {q}")
    rings = (Extension(p, tuple(low // p**i % p for i in range(k))) for low in range(1, q))
    return Ring(p) if k == 1 else next(filter(Extension.is_field, rings))
