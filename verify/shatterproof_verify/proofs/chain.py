"""A tree of 2^k leaves for a linear class, given by k vectors b_t and their duals d_t.

With x_0 = scale * b_0, round t < k shows scale * (b_t + s_t b_0) for the path's bit s_t, and round
k shows s_k x_(k-1). Since d_i . b_j = [i = j], the matrix sum_t (image of b_t) d_t^T sends each b_t
where the path needs it, over the class's own ring. Its range is spanned by x_1..x_(k-1), or by
x_0 when k = 1.
"""

from collections import defaultdict

from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll
from shatterproof_verify.rejection import Rejected, fields, items, require, whole

MEASURES = {"evolution"}


def sparse_vector(raw: Json, place: str, n: int) -> dict[int, int]:
    pairs = [items(pair, f"an entry of {place}", 2) for pair in items(raw, place)]
    vector = {whole(i, f"a coordinate of {place}", n): value for i, value in pairs}
    integral = all(type(value) is int for value in vector.values())
    require(integral and len(vector) == len(pairs), "format", f"{place} is not a sparse vector")
    return vector


def lower(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    maps = problem.cls.linear
    if maps is None:
        raise Rejected("proof kind", "a chain needs a linear class")
    ring = maps.ring
    _, scale, raw_basis, raw_duals = fields(proof, "a chain", "kind", "scale", "basis", "duals")
    require(1 <= bound <= maps.n, "chain length", f"it must be from 1 to n = {maps.n}")
    require(max(bound - 1, 1) <= maps.rank, "membership", f"witnesses exceed rank {maps.rank}")
    require(problem.horizon is None or bound <= problem.horizon, "horizon", "the chain is longer")
    require(ring.times(whole(scale, "the scale"), 1), "branching", "the scale is zero")
    basis = [sparse_vector(b, "a basis vector", maps.n) for b in items(raw_basis, "basis", bound)]
    duals = [sparse_vector(d, "a dual vector", maps.n) for d in items(raw_duals, "duals", bound)]
    for sparse in (*basis, *duals) if ring.polynomial else ():
        ring.dot(sparse.values(), [1] * len(sparse))  # refuses a number that is no element
    start = tuple(ring.times(scale, basis[0].get(i, 0)) for i in range(maps.n))
    require(problem.start in (None, start), "start", "the chain begins at another state")

    readers = defaultdict(list)
    for i, dual in enumerate(duals):
        for coordinate, weight in dual.items():
            readers[coordinate].append((i, weight))
    for j, vector in enumerate(basis):
        poll()
        products = defaultdict(list)
        for coordinate, entry in vector.items():
            for i, weight in readers[coordinate]:
                products[i].append((weight, entry))
        sums = {i: ring.dot(*zip(*pairs, strict=True)) for i, pairs in products.items()}
        nonzero = {i: value for i, value in sums.items() if value}
        require(nonzero == {j: 1}, "independence", f"the duals do not single out basis vector {j}")
