"""Linear maps x -> Wx over GF(q), of bounded rank."""

from collections.abc import Sequence

from shatterproof_model.circuits.coding import (
    Coding,
    chunks,
    digit_width,
    limit_matrix,
    read_digits,
)
from shatterproof_model.circuits.symbolic import Builder, Number
from shatterproof_model.errors import TooLarge
from shatterproof_model.keys import NODES, Key

KEYS = {"n": NODES, "q": Key(default=2, least=2, most=2**32), "rank": Key()}
MAX_PRODUCTS = 1 << 16


def coding(n: int, q: int, rank: int | None) -> Coding:
    """The parameters are the entries of W, row by row, each a digit below q."""
    width = digit_width(q)
    limit_matrix(n * n * width)
    rank = n if rank is None else rank
    if (n * width) ** 2 * (n if rank < n else 1) > MAX_PRODUCTS:
        raise TooLarge(f"the class's circuit is past the limit of {MAX_PRODUCTS} products of bits")
    builder = Builder(n * n * width, n * width)
    entries = [builder.integer(digit) for digit in chunks(builder.parameters, width)]
    w = chunks(entries, n)

    rules = [entry < q for entry in entries]
    if rank < n:
        rules.append(_rank(builder, w, q) <= rank)
    member = builder.all(rules)
    x = [builder.integer(digit) for digit in chunks(builder.state, width)]
    outputs = [bit for total in builder.matvec(w, x) for bit in total.residue_bits(q)]

    def matrix(bits: Sequence[int]) -> tuple[Sequence[int], ...]:
        return tuple(chunks(read_digits(bits, q), n))

    return Coding(builder.circuit(outputs, member), matrix, q, "basis")


def _rank(builder: Builder, rows: Sequence[Sequence[Number]], q: int) -> Number:
    """Gaussian elimination without division. Each pass clears a column, and its pivot's row."""
    pivots = []
    while rows[0]:
        found, first = builder.bit(0), []
        for row in rows:
            nonzero = row[0] > 0
            first.append(nonzero & ~found)
            found |= nonzero
        pivots.append(found)
        lead, *pivot = (builder.dot(first, column) % q for column in zip(*rows, strict=True))
        scale = builder.bit(1) if q == 2 else lead + ~found
        rows = [
            [(scale * a - row[0] * b) % q for a, b in zip(row[1:], pivot, strict=True)]
            for row in rows
        ]
    return builder.sum(pivots)
