"""The adversary that a lower bound describes. Whatever the proof, it is played as a `Line`."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Protocol

from shatterproof.planner.certificates import CertificateLike, certificate_data
from shatterproof.play.adversaries import chain, rule_template, template, tree
from shatterproof.play.adversaries.forks import Fork, ForkLine
from shatterproof_model.errors import InputError
from shatterproof_model.games.rounds import Round
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, Label, Value
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.proofs import check_side
from shatterproof_verify.shell.examples import lines_of
from shatterproof_verify.shell.lines import has_lines


class Line(Protocol):
    """A play so far, and how the adversary goes on from there."""

    @property
    def shown(self) -> Label:
        """The point or the state in front of the learner."""

    @property
    def path(self) -> str:
        """The number of each reply that was one of several."""

    @property
    def turn(self) -> Round: ...

    @property
    def replies(self) -> Collection[Label]:
        """Those that the adversary keeps to. There are none at the end."""

    def worth(self, reply: Label) -> Value | float:
        """What is still forced after a reply."""

    def after(self, reply: Label) -> "Line": ...

    def waits(self) -> Collection["Line"]:
        """This line again, for each way to go round and come back to it."""

    def witness(self) -> Function:
        """At the end: a member that explains the play as well as any."""

    def retrace(self, function: Function) -> tuple[Value, tuple[Label, ...]]:
        """That member's loss, and the answers if they were not all told."""


# For each kind of trajectory tree: its root, given the problem and the proof.
ROOTS: dict[str, Callable[[Problem, Json], Fork]] = {
    "chain": chain.root,
    "rule-template": rule_template.root,
    "template": template.root,
    "tree": tree.root,
    "zero": tree.only_leaf,
}


@dataclass(frozen=True)
class Opponent:
    problem: Problem
    lower: Value
    proof: Json
    opening: Line

    @property
    def forks(self) -> Fork | None:
        """The root of its trajectory tree, if its proof is one."""
        return self.opening.node if isinstance(self.opening, ForkLine) else None


def load_adversary(source: CertificateLike) -> Opponent:
    """The adversary of a certificate whose lower side the checker accepts, or Rejected."""
    certificate = Certificate.from_json(certificate_data(source)).labelled()
    problem = certificate.problem
    if "lower" not in certificate.bounds:
        raise InputError("the certificate has no lower bound to play")
    if not problem.is_game:
        raise InputError(f"{problem.measure} is not the value of a game, so it has no adversary")
    bound, proof = certificate.bounds["lower"], certificate.proofs["lower"]
    kind = check_side(problem, "lower", bound, proof, lambda: None)
    if has_lines(problem, proof):
        return Opponent(problem, bound, proof, lines_of(certificate).root)
    if kind not in ROOTS:
        raise InputError(f"a {kind} proof cannot be played; solve with another engine")
    root = ROOTS[kind](problem, proof)
    return Opponent(problem, bound, proof, ForkLine(problem, root, int(bound)))
