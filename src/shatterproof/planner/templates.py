"""Make a proof of a template that may be wrong, with the checker's own simulation and clauses."""

import contextlib
from collections.abc import Callable, Sequence

from shatterproof.engines.hunting.templates import Choices
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import MAX_HORIZON, Problem
from shatterproof_model.terms import Json, Poll, State
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rejection import Rejected
from shatterproof_verify.templates import read_rule_template
from shatterproof_verify.templates.circuit import state_bits, template_circuit
from shatterproof_verify.templates.clauses import failure_clauses
from shatterproof_verify.templates.simulation import AllPaths, Broken

MOST_CONFLICTS = 200_000


def template_proof(
    problem: Problem,
    choices: Choices,
    start: State,
    forks: int,
    rounds_of_one_path: Callable[[], Sequence[int]],
    poll: Poll,
) -> Json:
    """Raises Rejected if the template is wrong, and TooLarge if it is too intricate to tell."""
    cls = problem.cls
    template = read_rule_template(cls, forks, choices.proof(start, []))
    circuit, bits = template_circuit(template, poll), state_bits(cls, template.start)
    try:
        last_round = MAX_HORIZON if problem.horizon is None else problem.horizon
        rounds = list(AllPaths(circuit, poll).fork_rounds(bits, last_round))
    except TooLarge:
        rounds = list(rounds_of_one_path())
        steps = _refutation(failure_clauses(circuit, bits, rounds, poll), forks, poll)
        return choices.proof(start, rounds) | {"steps": steps}
    if cls.weights and (draft := choices.draft(start, rounds)):
        with contextlib.suppress(Rejected, TooLarge):  # the plainer kind, which Lean checks too
            check_side(problem, "lower", forks, draft.proof(cls.n), poll)
            return draft.proof(cls.n)
    return choices.proof(start, rounds)


def _refutation(clauses: list[list[int]], forks: int, poll: Poll) -> list[str]:
    """The first run can be stopped, and gives a path if there is one. The second gives a proof."""
    from shatterproof.engines.evolution.solvers.cadical import Cadical, refutation_steps

    cadical, fails = Cadical(), None
    cadical.add(range(0), clauses)
    while fails is None and cadical.conflicts() < MOST_CONFLICTS:
        poll()
        fails = cadical.solve(2000)
    if fails:
        ones = set(filter(lambda bit: cadical.model()(bit + 1), range(forks)))
        raise Broken("masked", "some path fails").on(ones, *range(forks))
    if fails is None or (steps := refutation_steps(clauses, 2 * MOST_CONFLICTS)) is None:
        raise TooLarge("the solver cannot settle the template")
    return steps
