"""Upper bounds from named lemmas. docs/proofs/checker.md proves each."""

from collections import Counter
from collections.abc import Callable

from shatterproof_model.errors import brief
from shatterproof_model.games.options import Coordinates
from shatterproof_model.games.rules import Rules, hamming
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Factor, TabledFactor
from shatterproof_model.terms import Json, Poll, Value, vector
from shatterproof_verify.cycles import excludes
from shatterproof_verify.rejection import Rejected, fields, require

MEASURES = None  # each lemma names its own game


def counting(problem: Problem) -> int | None:
    """A tree that forks k times on every path has 2^k different witnesses."""
    size = problem.cls.size_bound
    return None if size is None else size.bit_length() - 1


def span(problem: Problem) -> int | None:
    """A linear map's next state is forced unless the current one leaves the earlier ones' span."""
    maps = problem.cls.linear
    if maps is None:
        weights = problem.cls.weights
        copies = weights is not None and weights.degree <= 1  # each node copies one or stays off
        return problem.cls.n if problem.cls.additive or copies else None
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


def symmetric(problem: Problem) -> int | None:
    """From round 1 on, a node that is on has a neighbour, and so is on again two rounds later."""
    weights = problem.cls.weights
    return 2 * weights.n if weights and weights.symmetric and not weights.signed else None


def span_hamming(problem: Problem) -> int | None:
    """Over GF(2), predict all ones at each fork. To miss every coordinate ends the game at 0."""
    if problem.cls.linear is None or problem.rules != Rules(loss=hamming):
        return None
    n, forks = problem.cls.n, span(problem) or 0
    return (n - 1) * forks + 1 if problem.cls.base == 2 and forks else n * forks


def recurrence(problem: Problem) -> int | None:
    """One coordinate obeys a linear recurrence of order n, which its first 2n terms fix."""
    n, view = problem.cls.n, problem.rules.view
    is_one_coordinate = isinstance(view, Coordinates) and len(view.places) == 1
    if problem.cls.linear is None or problem.rules != Rules(view=view) or not is_one_coordinate:
        return None
    return 2 * n - 2 if problem.cls.base == 2 and n >= 2 else 2 * n - 1


def span_vote(problem: Problem) -> int | None:
    """Once the span is contradicted, the error is in one of n + 1 rounds. Halve those."""
    if problem.cls.linear is None or problem.rules != Rules(errors=1):
        return None
    n = problem.cls.n
    halvings = (n + 1).bit_length() - 1
    return n + 1 + halvings


Lemma = Callable[[Problem], int | None]
PLAIN: dict[str, Lemma] = {
    "horizon": lambda problem: problem.horizon,
    "counting": counting,
    "span": span,
    "acyclic": acyclic,
    "first-round": first_round,
    "symmetric": symmetric,
}
OTHER_GAMES: dict[str, Lemma] = {
    "span-hamming": span_hamming,
    "recurrence": recurrence,
    "span-vote": span_vote,
}
LEMMAS = PLAIN | OTHER_GAMES


def upper(problem: Problem, bound: Value, proof: Json, poll: Poll) -> None:
    _, name = fields(proof, "a lemma proof", "kind", "name")
    fits = problem.is_game if name in list(OTHER_GAMES) else problem.question == "evolution"
    require(fits, "proof kind", f"the lemma {brief(name)} proves no bound on {problem.question}")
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
