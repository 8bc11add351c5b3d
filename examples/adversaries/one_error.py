"""With one error, linear maps over GF(2) force n + 1 + k mistakes, if n >= 2^k + 2k.

shatterproof hunt gf:n=8 --errors 1 --adversary examples/adversaries/one_error.py:de_bruijn

A state is a polynomial in z, held as an integer: bit i is the coefficient of the i-th state shown.
"""

from shatterproof import Adversary


def linear(c, n):
    """The same class, as a circuit."""
    x = c.state(n)
    return [c.dot(row, x) % 2 for row in c.matrix(n, n)]


def all_words(k):
    """A row of 2^k + k - 1 bits that holds every k-bit word: add a 1 if that makes a new word."""
    bits = "0" * k
    while len(bits) < 2**k + k - 1:
        bits += "0" if bits[len(bits) - k + 1 :] + "1" in bits else "1"
    return bits


def de_bruijn(n):
    k = max(k for k in range(1, n) if 2**k + 2 * k <= n)
    last = 2**k + k - 1

    def line(path):
        """The states after the n-th, and a map that is wrong only in round j + 1."""
        u = 2 ** (last + 1) - 2 + path[n - 1]
        y = 2 * int(all_words(k)[::-1], 2) + path[n]
        shift, states = y ^ 2 * u, [u, y]
        for bit in path[n + 1 :]:
            states.append(2 * states[-1] ^ bit * shift)
        choices = list(zip(states[1:], path[n + 1 :], strict=False))
        j = next(j for j in range(k, last + 1) if all(v >> j & 1 == bit for v, bit in choices))
        return states, [2 ** (i + 1) ^ (i == j) * shift for i in range(n - 1)] + [u]

    def vector(polynomial, path):
        """State i is e_i, plus e_0 if bit i - 1 of the path says so."""
        x = [polynomial >> i & 1 for i in range(n)]
        return [(x[0] + sum(map(min, x[1:], path))) % 2, *x[1:]]

    def answers(path):
        return [vector(v, path) for v in [2**i for i in range(1, n)] + line(path)[0]]

    def witness(path):
        images = line(path)[1]
        columns = [vector(v ^ bit * images[0], path) for v, bit in zip(images, (0, *path))]  # noqa: B905
        return list(zip(*columns, strict=True))

    return Adversary(start=[1] + [0] * (n - 1), forks=n + 1 + k, witness=witness, answers=answers)
