"""Upper bounds on Evolution complexity that need no search. See docs/proofs/checker.md."""

import contextlib
import functools
import graphlib
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from shatterproof.engines.evolution.trees import tree_proof
from shatterproof.runtime.bounds import Bounds
from shatterproof_model.errors import TooLarge
from shatterproof_model.games.options import Coordinates
from shatterproof_model.games.rules import Rules, hamming
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Factor, TabledFactor
from shatterproof_model.terms import vector

ROUNDING = 1e-6  # in bits; far more than floats lose at 4096 nodes


def ceilings(problem: Problem) -> Iterator[tuple[str, int]]:
    """The name and the bound of each lemma that applies."""
    if problem.question == "evolution":
        yield from _plain_ceilings(problem)
    elif problem.is_game and problem.cls.linear:
        yield from _linear_ceilings(problem)


def _plain_ceilings(problem: Problem) -> Iterator[tuple[str, int]]:
    weights = problem.cls.weights
    if problem.horizon is not None:
        yield "horizon", problem.horizon
    if (size := problem.cls.size_bound) is not None:
        yield "counting", size.bit_length() - 1
    if maps := problem.cls.linear:
        moves = maps.rank > 0 and (problem.start is None or any(vector(problem.start)))
        yield "span", min(maps.n, maps.rank + 1) if moves else 0
    elif problem.cls.additive or (weights and weights.degree < 2):
        yield "span", problem.cls.n
    if weights and weights.symmetric and not weights.signed:
        yield "symmetric", 2 * weights.n
    if weights and weights.edges is not None:
        with contextlib.suppress(graphlib.CycleError):
            yield "acyclic", longest_path(weights.edges)
    with contextlib.suppress(TooLarge):
        factors = problem.cls.factors if problem.cls.is_data and not weights else None
        if factors:
            yield "first-round", 1 + sum(_most_agreeing(f).bit_length() - 1 for f in factors)
    # The lemma gives at least n^2/4, so it cannot improve on the count of a sparse class.
    if weights and not weights.signed and (size or 0).bit_length() > weights.n**2 // 4:
        yield "cycles", cycles_bound(weights.n)


def _most_agreeing(factor: Factor) -> int:
    """At least the number of a node's rules that one round can leave."""
    if not isinstance(factor, TabledFactor):
        return len(factor.rules)
    rules, patterns, most = len(factor.tables), len(factor.tables[0]), 1
    for pattern in range(patterns):
        if most == rules:
            break
        most = max(most, *Counter(factor.cells[pattern::patterns]).values())
    return most


def _linear_ceilings(problem: Problem) -> Iterator[tuple[str, int]]:
    """For the linear maps under other rules."""
    n, rules, binary = problem.cls.n, problem.rules, problem.cls.base == 2
    observed = len(rules.view.places) if isinstance(rules.view, Coordinates) else None
    if rules == Rules(loss=hamming):
        forks = dict(_plain_ceilings(problem))["span"]
        yield "span-hamming", n * forks - (max(forks - 1, 0) if binary else 0)
    elif rules == Rules(errors=1):
        yield "span-vote", n + (n + 1).bit_length()
    elif rules == Rules(view=rules.view) and observed == 1:
        yield "recurrence", max(1, 2 * n - 1 - binary)


@functools.cache
def cycles_bound(n: int) -> int:
    """The greatest depth, up to n^2, of a tree that has no more leaves than descriptions."""
    depth = n * n
    while (allowed := math.floor(_log_descriptions(n, depth) + ROUNDING)) < depth:
        depth = allowed  # a shallower tree has fewer descriptions still
    return depth


def _log_descriptions(n: int, depth: int) -> float:
    """In bits, how many ways there are to describe a leaf. `c` nodes lie on the cycles."""
    terms, exactly, at_most = [], 0.0, 0.0  # the ways to mark exactly c branchings, or at most c
    for c in range(n + 1):
        terms.append(c * math.log2(n - c + 1) + (c + 1) * max(n - c - 1, 0) + at_most)
        if c < depth:
            exactly += math.log2((depth - c) / (c + 1))
            at_most = _log_sum([at_most, exactly])
    return math.log2(3) + math.lgamma(n + 1) / math.log(2) + _log_sum(terms)


def _log_sum(logs: list[float]) -> float:
    top = max(logs)
    return top + math.log2(sum(2.0 ** (log - top) for log in logs))


def longest_path(edges: Sequence[Mapping[int, int]]) -> int:
    """The most positive edges on one path, or CycleError."""
    sources = {i: [j for j, weight in row.items() if weight > 0] for i, row in enumerate(edges)}
    depth: dict[int, int] = {}
    for i in graphlib.TopologicalSorter(sources).static_order():
        depth[i] = max((depth[j] + 1 for j in sources[i]), default=0)
    return max(depth.values(), default=0)


def solve(bounds: Bounds, without: str | None = None) -> None:
    found = {name: bound for name, bound in ceilings(bounds.problem) if name != without}
    if found:
        best = min(found, key=found.__getitem__)
        with bounds.reported_by("lemma"):
            bounds.cut_upper(found[best], {"kind": "lemma", "name": best})
            if found.get("first-round") == 1 and not bounds.exact:
                _fork_at_once(bounds)


def _fork_at_once(bounds: Bounds) -> None:
    """One round shows every rule, so any start parts any two members."""
    problem, spaces = bounds.problem, bounds.problem.cls.spaces
    start = problem.start or (0,) * problem.cls.n
    answers = itertools.islice(spaces.successors(spaces.everything, start), 2)
    leaves = [{"states": [y], "witness": spaces.witness(part)} for y, part in answers]
    bounds.raise_lower(1, tree_proof({"states": [start], "children": leaves}))
