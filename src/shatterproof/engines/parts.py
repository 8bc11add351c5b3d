"""A wiring in several pieces is at least as hard as each, and at most as hard as their sum.

The sum is seldom reached: mistakes that two parts force in the same round count once.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from shatterproof.engines import lemmas
from shatterproof.engines.trees import MAX_TREE_ENTRIES, respelled
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, vector

Edges = Sequence[Mapping[int, int]]


def _edges(problem: Problem) -> Edges:
    weights = problem.cls.weights
    return (weights.edges if weights else None) or ()


def pieces(edges: Edges) -> list[list[int]]:
    """The connected sets of nodes, smallest first."""
    groups = [{i} for i in range(len(edges))]
    for i, row in enumerate(edges):
        for j in row:
            if groups[i] is not groups[j]:
                small, large = sorted((groups[i], groups[j]), key=len)
                large |= small
                for node in small:
                    groups[node] = large
    return sorted((sorted(g) for g in {id(g): g for g in groups}.values()), key=len)


def obstacle(problem: Problem) -> str | None:
    return None if len(pieces(_edges(problem))) > 1 else "it is not a wiring in several pieces"


def solve(bounds: Bounds, run: Run, settle: Callable[[Bounds, Run], None]) -> None:
    problem, groups = bounds.problem, pieces(_edges(bounds.problem))
    parts = []
    for nodes in groups:
        run.poll()
        start = problem.start and tuple(vector(problem.start)[i] for i in nodes)
        parts.append(Bounds(replace(problem, cls=problem.cls.part(nodes), start=start)))
        lemmas.solve(parts[-1])

    def report(nodes: list[int], part: Bounds) -> None:
        if (proved := part.proved["lower"]) > bounds.proved["lower"]:
            bounds.raise_lower(proved, _lifted(part.proofs["lower"], int(proved), nodes, problem))
        bounds.raise_lower(part.lower)
        proofs = [
            {"nodes": group, "upper": each.proved["upper"], "proof": each.proofs["upper"]}
            for group, each in zip(groups, parts, strict=True)
        ]
        bounds.cut_upper(sum(p.proved["upper"] for p in parts), {"kind": "parts", "parts": proofs})
        bounds.cut_upper(sum(p.upper or 0 for p in parts))

    report(groups[0], parts[0])
    for nodes, part in zip(groups, parts, strict=True):
        part.on_change = partial(report, nodes)
        if not (part.exact or bounds.exact):
            settle(part, run)


def _lifted(proof: Json, mistakes: int, nodes: list[int], problem: Problem) -> Json:
    """A part's tree or template in the whole wiring. The other nodes have no edges, and go off."""
    edges, off = _edges(problem), (0,) * problem.cls.n

    def spread(entries: Sequence[int], rest: Sequence[int] = off) -> list[int]:
        whole = list(rest)
        for i, entry in zip(nodes, entries, strict=True):
            whole[i] = entry
        return whole

    def entry(i: int, j: int) -> list[int]:
        return [nodes[i], nodes[j], edges[nodes[i]][nodes[j]]]  # a part scales its own weights

    def matrix(witness: Json) -> Json:
        rows: list[Sequence[int]] = [off] * len(off)
        for i, row in enumerate(witness):
            rows[nodes[i]] = spread([w and entry(i, j)[2] for j, w in enumerate(row)])
        return rows

    start = vector(problem.start or off)
    if proof["kind"] == "tree":
        if len(off) ** 2 << mistakes > MAX_TREE_ENTRIES:
            return None
        root = respelled(proof["root"], spread, matrix)
        root["states"][0] = spread(proof["root"]["states"][0], start)
        return proof | {"root": root}
    fixed = [entry(i, j) for i, j, _ in proof["fixed"]]
    free = [[t, *entry(i, j)] for t, i, j, _ in proof["free"]]
    return proof | {"start": spread(proof["start"], start), "fixed": fixed, "free": free}
