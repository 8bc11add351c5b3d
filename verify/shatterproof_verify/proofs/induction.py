"""The proof gives no help: the checker works out best play itself, from the last round back."""

import math
from fractions import Fraction

from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, Value
from shatterproof_verify.flat import Effort
from shatterproof_verify.minimax import search
from shatterproof_verify.minimax.board import Tables
from shatterproof_verify.minimax.regret import least_regret
from shatterproof_verify.rejection import Rejected, fields, require

MEASURES = None
USES_EFFORT = True
REGRETS = {"markov-regret", "flow-regret"}


def covers(problem: Problem, side: str, poll: Poll = lambda: None) -> bool:
    """Whether an induction proves every true bound on this side."""
    try:
        _tables(problem, side, poll)
    except (Rejected, TooLarge):
        return False
    return True


def _tables(problem: Problem, side: str, poll: Poll) -> Tables | None:
    """None for a regret, which needs none."""
    refusal = f"an induction proves no {side} bound on {problem.question}"
    require(problem.is_game, "proof kind", refusal)
    if side == "upper" and problem.question in REGRETS:
        return None
    tables = Tables(problem.game(poll))
    reason = tables.obstacle()
    require(reason is None, "proof kind", f"{refusal}: {reason}")
    is_limit = problem.rules.randomized and problem.rules.errors and problem.horizon is None
    require(side == "upper" or not is_limit, "proof kind", f"{refusal}: no adversary attains it")
    tables.limit_size()
    return tables


def _value(problem: Problem, tables: Tables, poll: Poll, effort: Effort) -> Fraction:
    """Of a randomized game. It is kept with the claim, so that one search serves both sides."""
    if "induced" not in vars(problem):
        vars(problem)["induced"], _ = search.weighed(tables, problem.horizon, poll, effort)
    return Fraction(vars(problem)["induced"])


def lower(problem: Problem, bound: Value, proof: Json, poll: Poll, effort: Effort) -> None:
    fields(proof, "an induction", "kind")
    tables = _tables(problem, "lower", poll)
    assert tables
    if problem.rules.randomized:
        holds = _value(problem, tables, poll, effort) >= bound
    else:
        holds, _ = search.forced(tables, problem.horizon, bound, poll, effort)
    require(holds, "best reply", "a learner does better than the bound")


def upper(problem: Problem, bound: Value, proof: Json, poll: Poll, effort: Effort) -> None:
    fields(proof, "an induction", "kind")
    if not (tables := _tables(problem, "upper", poll)):
        exceeded = least_regret(problem, poll) > bound
    elif problem.rules.randomized:
        exceeded = _value(problem, tables, poll, effort) > bound
    else:
        next_total = Fraction(math.floor(bound * tables.unit) + 1, tables.unit)
        exceeded, _ = search.forced(tables, problem.horizon, next_total, poll, effort)
    require(not exceeded, "best reply", "an adversary forces more than the bound")
