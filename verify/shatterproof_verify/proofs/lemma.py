"""Upper bounds from named lemmas. docs/reference/proofs.md proves each."""

from collections import Counter
from collections.abc import Callable

from shatterproof_model.errors import brief
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Factor, TabledFactor
from shatterproof_model.terms import Json, Poll, Value, vector
from shatterproof_verify.cycles import excludes
from shatterproof_verify.rejection import Rejected, fields, require

MEASURES = {"evolution"}


def counting(problem: Problem) -> int | None:
    """A tree that forks k times on every path has 2^k different witnesses."""
    size = problem.cls.size_bound
    return None if size is None else size.bit_length() - 1


def span(problem: Problem) -> int | None:
    """A linear map's next state is forced unless the current one leaves the earlier ones' span."""
    maps = problem.cls.linear
    if maps is None:
        return problem.cls.n if problem.cls.additive else None
    if maps.rank == 0 or (problem.start is not None and not any(vector(problem.start))):
        return 0
    return min(maps.n, maps.rank + 1)


def acyclic(problem: Problem) -> int | None:
    """A node that is on in round t ends a path of t positive edges. Peel off one layer a round."""
    weights = problem.cls.weights
    if weights is None or weights.edges is None:
        return None
    targets: list[list[int]] = [[] for _ in weights.edges]
    for i, row in enumerate(weights.edges):
        for j in (j for j, weight in row.items() if weight > 0):
            targets[j].append(i)
    feeders = [sum(weight > 0 for weight in row.values()) for row in weights.edges]
    dying, rounds = [i for i, count in enumerate(feeders) if not count], -1
    while dying:
        starved = [i for j in dying for i in targets[j]]
        for i in starved:
            feeders[i] -= 1
        dying, rounds = [i for i in set(starved) if not feeders[i]], rounds + 1
    return None if any(feeders) else max(rounds, 0)


def first_round(problem: Problem) -> int | None:
    """After one round, a node's rules agree on some pattern. Each later mistake halves a node's."""
    factors = None if problem.cls.weights else problem.cls.factors
    return None if factors is None else 1 + sum(_survivors(f).bit_length() - 1 for f in factors)


def _survivors(factor: Factor) -> int:
    """The most rules that give one value on one pattern; or all, if they are not in tables."""
    if not isinstance(factor, TabledFactor) or len(factor.rules) == 1:
        return len(factor.rules)
    return max(max(Counter(column).values()) for column in zip(*factor.tables, strict=True))


LEMMAS: dict[str, Callable[[Problem], int | None]] = {
    "horizon": lambda problem: problem.horizon,
    "counting": counting,
    "span": span,
    "acyclic": acyclic,
    "first-round": first_round,
}


def upper(problem: Problem, bound: Value, proof: Json, poll: Poll) -> None:
    _, name = fields(proof, "a lemma proof", "kind", "name")
    if name == "cycles":  # it tests a bound, where the others give one
        weights = problem.cls.weights
        if weights is None or weights.signed:
            raise Rejected("lemma", "the cycles lemma does not apply to this claim")
        passes = excludes(weights.n, int(bound) + 1)
        return require(passes, "lemma", f"the cycles lemma does not give {bound}")
    require(name in list(LEMMAS), "lemma", f"there is no lemma called {brief(name)}")
    proved = LEMMAS[name](problem)
    if proved is None:
        raise Rejected("lemma", f"the {name} lemma does not apply to this claim")
    require(proved <= bound, "lemma", f"the {name} lemma gives {proved}, not {bound}")
