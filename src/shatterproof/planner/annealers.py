"""Which annealers a class gets, and how their templates reach its bounds."""

import dataclasses
import functools
from collections.abc import Callable, Iterator

from shatterproof.engines.hunting import annealing
from shatterproof.engines.hunting.annealing import circuits, networks
from shatterproof.engines.limits import coding_obstacle
from shatterproof.inputs.circuits import description_of
from shatterproof.planner import carrying
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.classes.shapes import Weights
from shatterproof_model.families import load_class
from shatterproof_model.problem import MAX_HORIZON, Problem
from shatterproof_model.terms import Json, vector

FEW_NODES = 8  # a user's class with no more is better served by the search for trees


def annealers(
    bounds: Bounds, held: Weights | None, run: Run, seed: int, jobs: int
) -> list[Iterator[object]]:
    """`held` are the limits of the threshold networks that a user's class seems to hold.

    Those anneal many times faster than its circuit does, and so they are annealed beside it.
    """
    problem, cls, crew = bounds.problem, bounds.problem.cls, annealing.Crew(jobs)
    rounds = MAX_HORIZON if problem.horizon is None else problem.horizon

    def search(begin: annealing.Beginner, carry: Callable[[Json], Json]) -> Iterator[object]:
        def report(walk: annealing.Walk) -> bool:
            if walk.forks <= bounds.proved.get("lower", 0):
                return True
            if proof := carry(walk.proof()):
                bounds.raise_lower(walk.forks, proof)
            return bool(proof)

        return annealing.steps(begin, report, run, seed, crew)

    def known(kind: str) -> Json:
        proof = bounds.proofs.get("lower")
        return proof if proof and proof["kind"] == kind else None

    def walks(limits: Weights) -> networks.NetworkWalks:
        start = None if problem.start is None else vector(problem.start)
        return networks.NetworkWalks(limits, start, rounds, known("template"))

    def from_networks(limits: Weights, proof: Json) -> Json:
        return carrying.from_networks(proof, limits, problem, run.poll)

    def from_coding(proof: Json) -> Json:
        if cls.circuit:
            return proof
        source = load_class(description_of(cls.coding.circuit))
        return carrying.embedded(proof, source, problem, run.poll)

    if bounds.lower >= networks.MAX_NODES**2 // 4:
        return []
    if cls.weights:
        return [search(walks(cls.weights), lambda proof: proof)]
    if cls.n <= FEW_NODES or not carrying.has_rules(cls):
        return []
    searches = []
    for limits in [dataclasses.replace(held, signed=True), held] if held else []:
        searches.append(search(walks(limits), functools.partial(from_networks, limits)))
    if _has_a_small_circuit(problem):
        seed_proof = known("rule-template") if cls.circuit else None
        begin = circuits.CircuitWalks(cls.coding, problem.start, rounds, seed_proof, run.poll)
        searches.append(search(begin, from_coding))
    return searches


def _has_a_small_circuit(problem: Problem) -> bool:
    """And one whose state is the nodes' own bits."""
    if coding_obstacle(problem) or (coding := problem.cls.coding).names:
        return False
    inputs = sum(len(reads) for _, reads in coding.circuit.gates)
    return coding.circuit.parameter_bits > 0 and inputs <= circuits.MAX_INPUTS
