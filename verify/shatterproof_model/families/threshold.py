"""Threshold networks x -> [Wx > 0] on {0,1}^n."""

from collections.abc import Sequence

from shatterproof_model.circuits.coding import Coding, limit_matrix
from shatterproof_model.circuits.symbolic import Builder
from shatterproof_model.keys import NODES, Key

KEYS = {
    "n": NODES,
    "degree": Key(),
    "weights": Key(str, default="binary", choices=("binary", "signed")),
    "symmetric": Key(bool, default=False),
}


def coding(n: int, degree: int | None, weights: str, symmetric: bool) -> Coding:
    """A bit per entry says that it is 1. With signs, as many more bits follow for the -1s.

    Entries run row by row. A symmetric matrix has bits only for its lower triangle.
    """
    signed = weights == "signed"
    limit_matrix(n * n << signed)

    def entry(i: int, j: int) -> int:
        return max(i, j) * (max(i, j) + 1) // 2 + min(i, j) if symmetric else i * n + j

    entries = entry(n - 1, n - 1) + 1
    rows = [[entry(i, j) for j in range(n)] for i in range(n)]
    builder = Builder(entries << signed, n)
    plus = builder.parameters[:entries]
    minus = builder.parameters[entries:] or [builder.bit(0)] * entries

    rules = [~(p & m) for p, m in zip(plus, minus, strict=True)]
    if degree is not None:
        rules += [builder.sum(plus[e] | minus[e] for e in row) <= degree for row in rows]
    member = builder.all(rules)
    w = [[plus[e] - minus[e] for e in row] for row in rows]
    outputs = [total > 0 for total in builder.matvec(w, builder.state)]

    def matrix(bits: Sequence[int]) -> tuple[tuple[int, ...], ...]:
        return tuple(tuple(bits[e] - (signed and bits[entries + e]) for e in row) for row in rows)

    return Coding(builder.circuit(outputs, member), matrix, symmetry="nodes")
