"""Carry an adversary into another class: from fewer nodes, or from threshold networks."""

import contextlib
from dataclasses import replace

from shatterproof.engines.hunting import constructions, padding
from shatterproof.engines.hunting.templates import Draft
from shatterproof.engines.limits import obstacle_to, spaces_obstacle
from shatterproof.planner.templates import template_proof
from shatterproof.runtime.bounds import Bounds
from shatterproof_model.circuits.coding import digit_width, read_digits
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.shapes import Weights
from shatterproof_model.errors import TooLarge
from shatterproof_model.families.threshold import ThresholdNetworks
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, vector
from shatterproof_verify.rejection import Rejected
from shatterproof_verify.templates import read_rule_template
from shatterproof_verify.templates.circuit import state_bits, template_circuit

KINDS = ("tree", "template", "rule-template")


def has_rules(cls: FunctionClass) -> bool:
    """Whether it is a circuit or a network, in which a template can be sought rule by rule."""
    if cls.weights or not cls.dynamical or obstacle_to(lambda: cls.factors):
        return False
    return bool(cls.circuit or cls.factors)


def carried(proof: Json, source: FunctionClass, problem: Problem, poll: Poll) -> Json | None:
    """A proof for the problem that forces as many mistakes, if one is found."""
    cls, start = problem.cls, None if problem.start is None else vector(problem.start)
    if proof["kind"] not in KINDS or not 0 < source.n <= cls.n:
        return None
    if problem.horizon is not None and padding.rounds_of(proof) > problem.horizon:
        return None
    if padding.fits(source.weights, cls.weights):
        return padding.padded(proof, cls, start)
    if proof["kind"] == "tree":
        if not cls.circuit and spaces_obstacle(problem):
            return None
        from shatterproof.engines.hunting.embedding.trees import embedded_tree

        return embedded_tree(proof, cls, start, poll)
    if not has_rules(cls) or digit_width(source.base or 2) != digit_width(cls.base or 2):
        return None
    if source.weights and proof["kind"] == "template":
        proof = Draft.of(proof).rule_template(source.n, source.weights.symmetric)
    with contextlib.suppress(TooLarge):
        return _embedded(proof, source, problem, poll)
    return None


def _embedded(proof: Json, source: FunctionClass, problem: Problem, poll: Poll) -> Json | None:
    from shatterproof.engines.hunting.embedding import embeddings

    cls, rounds = problem.cls, proof["rounds"]
    template = read_rule_template(source, len(rounds), proof)
    circuit, first = template_circuit(template, poll), tuple(state_bits(source, template.start))
    given = None if problem.start is None else tuple(state_bits(cls, vector(problem.start)))
    for choices, bits in embeddings(circuit, first, max(rounds, default=0), cls, given, poll):
        start = read_digits(bits, cls.base or 2)
        with contextlib.suppress(Rejected):
            return template_proof(problem, choices, start, len(rounds), lambda: rounds, poll)
    return None


def inherit(bounds: Bounds, earlier: Bounds, poll: Poll) -> bool:
    """Take over another case's lower bound, if it is better. Return whether it is matched."""
    value, proof = earlier.proved.get("lower", 0), earlier.proofs.get("lower")
    if value <= bounds.proved.get("lower", 0):
        return True
    old, new = earlier.problem, bounds.problem
    same = old.cls is new.cls and old.start == new.start
    if not (same and (old.horizon or 0) <= (new.horizon or 0)):
        proof = carried(proof, old.cls, new, poll)
    if proof:
        with bounds.reported_by(earlier.methods["lower"]):
            bounds.raise_lower(value, proof)
    return bool(proof)


def offer(draft: Draft, limits: Weights, bounds: Bounds, poll: Poll) -> bool:
    """Raise the lower bound by a template for threshold networks, if the class holds its like."""
    source = ThresholdNetworks(limits)
    if proof := carried(draft.proof(limits.n), source, bounds.problem, poll):
        bounds.raise_lower(draft.forks, proof)
    return bool(proof)


def construct_within(bounds: Bounds, nodes: int, rounds: int, poll: Poll) -> None:
    """Look for the constructions in a circuit or a network.

    The loosest limits go first. If they fail, the degree doubles from 2, and is then bisected.
    """
    problem, n = bounds.problem, bounds.problem.cls.n
    rounds = rounds if problem.horizon is None else min(rounds, problem.horizon)
    starts: list[tuple[int, ...] | None] = [None]
    if problem.start is not None:
        starts = [vector(problem.start), tuple([1 - bit for bit in vector(problem.start)])]

    def may_hold(limits: Weights) -> bool:
        """Limits that promise no better bound are not put to the test."""
        for start in starts:
            above = int(bounds.proved.get("lower", 0))
            draft = constructions.best_draft(limits, rounds, start, above)
            if not draft or offer(draft, replace(limits, n=n), bounds, poll):
                return True
        return False

    with bounds.reported_by("construction"):
        if may_hold(Weights(nodes, nodes, signed=True)) or may_hold(Weights(nodes, nodes)):
            return
        holds, fails = 0, nodes
        while (degree := min(max(2, 2 * holds), (holds + fails) // 2)) > holds:
            holds, fails = (degree, fails) if may_hold(Weights(nodes, degree)) else (holds, degree)
        may_hold(Weights(nodes, nodes, symmetric=True))
