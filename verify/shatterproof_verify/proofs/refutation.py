"""An LRAT proof that no tree forces one more mistake than the bound.

The formula is built from the claim. The proof chooses only which of the tree's forks it covers,
and every such choice is a consequence of the whole tree.
"""

import re
from collections.abc import Sequence
from typing import Any

from shatterproof_encodings import plain_forks
from shatterproof_model.circuits.coding import Coding
from shatterproof_model.errors import TooLarge, brief
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, vector
from shatterproof_verify.lrat import check_refutation
from shatterproof_verify.rejection import Rejected, fields, items, require

MEASURES = {"evolution"}
FIRST_ENCODING = "forks-1"  # it is the engines' own, so the verdict names it
ENCODINGS = (plain_forks.ENCODING, FIRST_ENCODING)
MAX_CLAUSES = 12_000_000


def rounds_that_matter(problem: Problem) -> int:
    """A fork needs a stream that has not yet repeated a state, so none comes after round |X|."""
    return min(limit for limit in (problem.horizon, problem.cls.state_count) if limit is not None)


def limit_size(coding: Coding, lines: int, rounds: int) -> None:
    step = coding.split.step_clauses + 16 * coding.circuit.state_bits
    if lines * (coding.split.function_clauses + rounds * step) > MAX_CLAUSES:
        raise TooLarge(f"the refutation's formula is past the limit of {MAX_CLAUSES:,} clauses")


def formula(
    problem: Problem,
    bound: int,
    forks: Sequence[str],
    encoding: str = plain_forks.ENCODING,
    poll: Poll = lambda: None,
) -> Any:
    """Its `clauses` are satisfiable if the Evolution complexity is above `bound`."""
    coding, slack = problem.cls.coding, max(0, rounds_that_matter(problem) - (bound + 1))
    limit_size(coding, len(forks) + 1, max(map(len, forks), default=0) + 1 + slack)
    built: Any = plain_forks.PlainForks(coding, slack, problem.start, poll)
    if encoding == FIRST_ENCODING:
        from shatterproof_encodings.forks import ForkFormula

        start = problem.start
        if problem.cls.linear and any(vector(start or ())):  # up to a change of basis
            start = (1,) + (0,) * (problem.cls.n - 1)
        built = ForkFormula(coding, slack, start, poll)
    for fork in forks:
        built.fork(fork)
    return built


def upper(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    _, encoding, forks, steps = fields(proof, "a refutation", "kind", "encoding", "forks", "steps")
    require(encoding in ENCODINGS, "format", f"the encoding {brief(encoding)} is unknown")
    require(problem.cls.state_count, "proof kind", "a refutation needs a finite class")
    seen: set[str] = set()
    for fork in items(forks, "the forks"):
        if type(fork) is not str or not re.fullmatch("[01]*", fork) or len(fork) > bound:
            raise Rejected("forks", f"{brief(fork)} is not a path of at most {bound} turns")
        if fork in seen or (fork and fork[:-1] not in seen):
            raise Rejected("forks", f"{brief(fork)} must come once, and after its parent")
        seen.add(fork)
    items(steps, "the steps")
    check_refutation(formula(problem, bound, forks, encoding, poll).clauses, steps, poll)
