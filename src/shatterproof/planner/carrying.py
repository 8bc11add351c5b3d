"""Carry an adversary into another class: from fewer nodes, or from threshold networks."""

import contextlib

from shatterproof.engines.hunting import constructions, padding
from shatterproof.engines.hunting.templates import Draft
from shatterproof.engines.limits import obstacle_to
from shatterproof.planner.templates import template_proof
from shatterproof.runtime.bounds import Bounds
from shatterproof_model.circuits.coding import digit_width, read_digits
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.shapes import Weights
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.families import load_class
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, Vector, vector
from shatterproof_verify.rejection import Rejected
from shatterproof_verify.templates import read_rule_template
from shatterproof_verify.templates.circuit import state_bits, template_circuit

KINDS = ("tree", "template", "rule-template")


def has_rules(cls: FunctionClass) -> bool:
    """Whether it is a circuit or a network, in which a template can be sought rule by rule."""
    if cls.weights or cls.linear or cls.order > 1 or not cls.dynamical:
        return False
    return bool(cls.circuit or (not obstacle_to(lambda: cls.factors) and cls.factors))


def carried(proof: Json, source: FunctionClass, problem: Problem, poll: Poll) -> Json | None:
    """A proof for the problem that forces as many mistakes, if one is found."""
    cls = problem.cls
    if proof["kind"] not in KINDS or not 0 < source.n <= cls.n:
        return None
    if problem.horizon is not None and padding.rounds_of(proof) > problem.horizon:
        return None
    if proof["kind"] == "tree":
        return padding.padded_tree(proof, source, problem, poll)
    if padding.fits(source.weights, cls.weights):
        return padding.padded(proof, cls, None if problem.start is None else vector(problem.start))
    if not has_rules(cls) or digit_width(source.base or 2) != digit_width(cls.base or 2):
        return None
    if source.weights and proof["kind"] == "template":
        proof = Draft.of(proof).rule_template(source.n, source.weights.symmetric)
    return embedded(proof, source, problem, poll)


def embedded(proof: Json, source: FunctionClass, problem: Problem, poll: Poll) -> Json | None:
    """A rule template, bit for bit of the state. The checker's own simulation judges it."""
    from shatterproof.engines.hunting.embedding import embeddings

    cls, rounds = problem.cls, proof["rounds"]
    given = None if problem.start is None else tuple(state_bits(cls, vector(problem.start)))
    with contextlib.suppress(TooLarge):
        template = read_rule_template(source, len(rounds), proof)
        circuit, first = template_circuit(template, poll), tuple(state_bits(source, template.start))
        for choices, bits in embeddings(circuit, first, max(rounds, default=0), cls, given, poll):
            start = read_digits(bits, cls.base or 2)
            with contextlib.suppress(Rejected, InputError):
                return template_proof(problem, choices, start, len(rounds), lambda: rounds, poll)
    return None


def inherit(bounds: Bounds, earlier: Bounds, poll: Poll) -> bool:
    """Take over another case's lower bound, if it is better. Return whether it is matched."""
    value, proof = earlier.proved.get("lower", 0), earlier.proofs.get("lower")
    if value <= bounds.proved.get("lower", 0):
        return True
    old, new = earlier.problem, bounds.problem
    in_time = new.horizon is None or (old.horizon is not None and old.horizon <= new.horizon)
    if not (in_time and new.start in (None, old.start) and old.cls.digest == new.cls.digest):
        proof = carried(proof, old.cls, new, poll)
    if proof:
        with bounds.reported_by(earlier.methods["lower"]):
            bounds.raise_lower(value, proof)
    return bool(proof)


def from_networks(proof: Json, limits: Weights, problem: Problem, poll: Poll) -> Json | None:
    """A template for such threshold networks, if the class holds its like."""
    keys = {"n": problem.cls.n, "weights": "signed", "symmetric": limits.symmetric}
    return carried(proof, load_class({"family": "threshold", **keys}), problem, poll)


def construct_within(bounds: Bounds, nodes: int, rounds: int, poll: Poll) -> Weights | None:
    """Look for the constructions in a circuit or a network, and return the limits that served.

    The loosest limits go first. If they fail, the degree doubles from 2, and is then bisected.
    """
    problem, n = bounds.problem, bounds.problem.cls.n
    rounds = rounds if problem.horizon is None else min(rounds, problem.horizon)
    starts: list[Vector | None] = [None]
    if problem.start is not None:
        starts = [tuple([int(bool(v) != flip) for v in vector(problem.start)]) for flip in (0, 1)]

    missing: list[Draft] = []

    def may_hold(limits: Weights) -> bool:
        """Limits that promise no better bound are not put to the test."""
        above = int(bounds.proved.get("lower", 0))
        found = (constructions.best_draft(limits, rounds, start, above) for start in starts)
        drafts = sorted(filter(None, found), key=lambda draft: -draft.forks)
        for draft in (draft for draft in drafts if draft not in missing):
            if proof := from_networks(draft.proof(n), limits, problem, poll):
                bounds.raise_lower(draft.forks, proof)
                return True
            missing.append(draft)
        return not drafts

    with bounds.reported_by("construction"):
        if may_hold(Weights(nodes, nodes, signed=True)) or may_hold(Weights(nodes, nodes)):
            return Weights(n, n)
        holds, fails = 0, nodes
        while (degree := min(max(2, 2 * holds), (holds + fails) // 2)) > holds:
            holds, fails = (degree, fails) if may_hold(Weights(nodes, degree)) else (holds, degree)
        before = bounds.lower
        if may_hold(Weights(nodes, nodes, symmetric=True)) and bounds.lower > before:
            return Weights(n, n, symmetric=True)
        return Weights(n, holds) if holds > 1 else None
