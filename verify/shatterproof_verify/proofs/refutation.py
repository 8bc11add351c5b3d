"""An LRAT proof that no tree forces one more mistake than the bound.

The formula is built from the claim. The proof chooses only which of the tree's forks it covers,
and every such choice is a consequence of the whole tree.
"""

import re
from collections.abc import Sequence

from shatterproof_encodings.forks import ENCODING, MAX_CLAUSES, ForkFormula, clause_bound
from shatterproof_model.errors import TooLarge, brief
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, State, vector
from shatterproof_verify.lrat import check_refutation
from shatterproof_verify.rules import Rejected, fields, items, require

MEASURES = {"evolution"}


def rounds_that_matter(problem: Problem) -> int:
    """A fork needs a stream that has not yet repeated a state, so none comes after round |X|."""
    return min(limit for limit in (problem.horizon, problem.cls.state_count) if limit is not None)


def standard_start(problem: Problem) -> State | None:
    """Up to a change of basis, a linear class has a single start other than zero."""
    if problem.cls.linear and any(vector(problem.start or ())):
        return (1,) + (0,) * (problem.cls.n - 1)
    return problem.start


def formula(
    problem: Problem, bound: int, forks: Sequence[str], poll: Poll = lambda: None
) -> ForkFormula:
    """A formula that is satisfiable if the Evolution complexity is above `bound`."""
    coding, slack = problem.cls.coding, max(0, rounds_that_matter(problem) - (bound + 1))
    rounds = max(map(len, forks), default=0) + 1 + slack
    if clause_bound(coding.split, len(forks) + 1, rounds) > MAX_CLAUSES:
        raise TooLarge(f"the refutation's formula is past the limit of {MAX_CLAUSES:,} clauses")
    built = ForkFormula(coding, slack, standard_start(problem), poll)
    for fork in forks:
        built.fork(fork)
    return built


def upper(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    _, encoding, forks, steps = fields(proof, "a refutation", "kind", "encoding", "forks", "steps")
    require(encoding == ENCODING, "format", f"the encoding {brief(encoding)} is unknown")
    require(problem.cls.state_count, "proof kind", "a refutation needs a finite class")
    seen: set[str] = set()
    for fork in items(forks, "the forks"):
        if type(fork) is not str or not re.fullmatch("[01]*", fork) or len(fork) > bound:
            raise Rejected("forks", f"{brief(fork)} is not a path of at most {bound} turns")
        if fork in seen or (fork and fork[:-1] not in seen):
            raise Rejected("forks", f"{brief(fork)} must come once, and after its parent")
        seen.add(fork)
    items(steps, "the steps")
    check_refutation(formula(problem, bound, forks, poll).clauses, steps, poll)
