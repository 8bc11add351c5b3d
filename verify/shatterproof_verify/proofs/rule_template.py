"""A member that depends on the k bits of a path, which stands for a tree of 2^k leaves.

Every path's function is in the class. Each state depends only on the bits that have been shown, and
the round that shows a bit has a different state for each choice of it, whatever came before. So
every path forks k times. The checker plays all the paths at once or, if the proof has steps, checks
their refutation of a formula which says that some path fails.
"""

import itertools

from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll
from shatterproof_verify.lrat import check_refutation
from shatterproof_verify.rejection import fields, items, require, whole
from shatterproof_verify.templates import hold_to_claim, read_rule_template
from shatterproof_verify.templates.circuit import state_bits, template_circuit
from shatterproof_verify.templates.clauses import failure_clauses
from shatterproof_verify.templates.simulation import AllPaths

MEASURES = {"evolution"}


def lower(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    steps = ["steps"] if "steps" in proof else []
    fields(proof, "a rule template", "kind", "start", "rounds", "tests", "entries", *steps)
    rounds = [whole(t, "a round") for t in items(proof["rounds"], "the rounds")]
    require(len(rounds) == bound, "branching factor", f"{bound} rounds must show a bit")
    rising = all(a < b for a, b in itertools.pairwise([0, *rounds]))
    require(rising, "branching", "each bit needs a later round than the one before")
    template, last_round = read_rule_template(problem.cls, bound, proof), max(rounds, default=0)
    hold_to_claim(problem, template.start, last_round)
    circuit, start = template_circuit(template, poll), state_bits(problem.cls, template.start)
    if steps:
        clauses = failure_clauses(circuit, start, rounds, poll)
        return check_refutation(clauses, items(proof["steps"], "the steps"), poll)
    for bit, t in enumerate(AllPaths(circuit, poll).fork_rounds(start, last_round)):
        require(t == rounds[bit], "shown early", f"bit {bit} is shown in round {t}")
