"""The adversary that an `evolution` lower bound describes. One module per kind of proof.

A module's `root(problem, bound, proof)` returns the first `Position`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from shatterproof.planner.certificates import CertificateLike, certificate_data
from shatterproof.play.adversaries import chain, template, tree, zero
from shatterproof_model.errors import InputError
from shatterproof_model.games import MEASURES
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, State
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.lines import Lines, has_lines
from shatterproof_verify.proofs import check_side


class Position(Protocol):
    """A node of the trajectory tree, which may be far too large to hold."""

    @property
    def state(self) -> State: ...

    def children(self) -> tuple["Position", ...]:
        """Two at a branching, in path order; one at a forced step; none past the last fork."""

    def witness(self) -> Function:
        """At a position with no children: a function that produces the whole stream."""


ROOTS: dict[str, Callable[[Problem, int, Json], Position]] = {
    "chain": chain.root,
    "template": template.root,
    "tree": tree.root,
    "zero": zero.root,
}


@dataclass(frozen=True)
class Adversary:
    problem: Problem
    branchings: int
    proof: dict[str, object]
    root: Position

    @property
    def lower(self) -> int:
        return self.branchings


def load_adversary(source: CertificateLike) -> Adversary | Lines:
    """The adversary of a certificate whose lower side the checker accepts, or Rejected."""
    certificate = Certificate.from_json(certificate_data(source)).labelled()
    problem = certificate.problem
    if "lower" not in certificate.bounds:
        raise InputError("the certificate has no lower bound to play")
    if MEASURES[problem.measure].game is None:
        raise InputError(f"{problem.measure} is not the value of a game, so it has no adversary")
    bound, proof = certificate.bounds["lower"], certificate.proofs["lower"]
    kind = check_side(problem, "lower", bound, proof, lambda: None)
    if has_lines(problem, proof):
        return Lines(certificate)
    if kind not in ROOTS:
        raise InputError(f"a {kind} proof cannot be played; solve with another engine")
    return Adversary(problem, int(bound), proof, ROOTS[kind](problem, int(bound), proof))
