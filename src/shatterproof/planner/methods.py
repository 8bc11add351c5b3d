"""The exact methods, fastest first, and the choice among them."""

import contextlib
import logging
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from shatterproof.engines.dimensions import ds, evolution_dimension, natarajan
from shatterproof.engines.evolution import lemmas, linear, sat, search, sifting, smt
from shatterproof.engines.games import regret, solving
from shatterproof.engines.limits import coding_obstacle, listing_obstacle
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.problem import Problem

ENGINES = ("linear", "search", "sat", "smt", "minimax")
FEW_STARTS = 1 << 8  # past this many, one formula for all the starts beats trying each
FEW_CONFLICTS = 3_000
FEW_COMPILED_STARTS = 1 << 12  # and past this many it may beat the compiled search


class Method(NamedTuple):
    name: str
    engine: str  # its group, which `--engine` names
    obstacle: Callable[[Problem], str | None]
    solve: Callable[[Bounds, Run], None]
    question: str | None = "evolution"  # None for the value of any game
    resumable: bool = False  # it keeps a checkpoint, or needs none
    final: bool = True  # otherwise it may leave a gap, and the next method takes over
    brief: bool = False  # it ends within seconds, so it goes before any hunt


def _starts_obstacle(problem: Problem, few: int) -> str | None:
    cls = problem.cls
    if problem.start is not None or cls.interchangeable_nodes or (cls.state_count or 0) <= few:
        return "each start can be tried"
    return coding_obstacle(problem) or ("each start can be tried" if cls.coding.symmetry else None)


def _brief_sat_obstacle(problem: Problem) -> str | None:
    """A table's circuit grows with its states, so a formula is no quicker than trying them."""
    cls = problem.cls
    with contextlib.suppress(TooLarge):
        if not (cls.circuit or cls.weights or cls.factors):
            return "its circuit is a table"
    dies_out = "acyclic" in dict(lemmas.ceilings(problem))  # so its formulas are short
    return _starts_obstacle(problem, FEW_STARTS if dies_out else FEW_COMPILED_STARTS)


def _many_starts_obstacle(problem: Problem) -> str | None:
    return _starts_obstacle(problem, FEW_STARTS) or sat.obstacle(problem)


def _solve_guided(bounds: Bounds, run: Run) -> None:
    from shatterproof.engines.evolution import guided  # loads a SAT solver

    guided.solve(bounds, run)
    search.certify(bounds, run)
    sat.certify(bounds, run)


def _scale_obstacle(problem: Problem) -> str | None:
    try:
        choose(evolution_dimension.evolution(problem))
    except InputError as error:
        return str(error)
    return None


def _settle_inner(bounds: Bounds, run: Run) -> None:
    settle(bounds, run, choose(bounds.problem))


def _sifting_obstacle(problem: Problem) -> str | None:
    many = (problem.cls.state_count or 0) > FEW_COMPILED_STARTS
    return sifting.obstacle(problem) if many else "each start can be tried"


def _solve_scale(bounds: Bounds, run: Run) -> None:
    evolution_dimension.solve(bounds, run, _settle_inner)


def _solve_game(bounds: Bounds, run: Run) -> None:
    solving.solve(bounds, run, partial(_induction_covers, run))


def _solve_littlestone(bounds: Bounds, run: Run) -> None:
    solving.solve_littlestone(bounds, run, partial(_induction_covers, run))


def _induction_covers(run: Run, problem: Problem, side: str) -> bool:
    from shatterproof_verify.proofs.induction import covers

    return covers(problem, side, run.poll)


MINIMAX = Method("minimax", "minimax", solving.obstacle, _solve_game, None)
METHODS = [
    Method("chain", "linear", linear.obstacle, linear.solve, resumable=True),
    Method("recursion", "search", search.tiny_obstacle, search.solve_interpreted),
    Method("SAT", "sat", _brief_sat_obstacle, sat.solve_briefly, final=False, brief=True),
    Method("sifting of starts", "search", _sifting_obstacle, sifting.solve),
    Method(
        "compiled search", "search", search.compiled_obstacle, search.solve_compiled, resumable=True
    ),
    Method("recursion", "search", search.interpreted_obstacle, search.solve_interpreted),
    Method("SAT", "sat", _many_starts_obstacle, sat.solve_if_able, final=False),
    Method("solver-guided search", "search", coding_obstacle, _solve_guided),
    Method("SAT", "sat", sat.obstacle, sat.solve),
    Method("SMT", "smt", smt.obstacle, smt.solve),
    Method("horizons", "search", _scale_obstacle, _solve_scale, "evolution-dimension"),
    Method(
        "tree search", "search", listing_obstacle, _solve_littlestone, "littlestone", resumable=True
    ),
    Method("pseudo-cube search", "search", listing_obstacle, ds.solve, "ds"),
    Method("mixture search", "search", listing_obstacle, natarajan.solve, "natarajan"),
    Method("mixture search", "search", listing_obstacle, natarajan.solve, "vc"),
    Method("induction", "search", solving.obstacle, regret.solve, "markov-regret"),
    Method("induction", "search", solving.obstacle, regret.solve, "flow-regret"),
]


def choose(problem: Problem, engine: str = "auto", resumable: bool = False) -> list[Method]:
    """The methods to run in turn, of which only the last is final; or InputError."""
    if engine not in ("auto", *ENGINES):
        raise InputError(f"unknown engine {brief(engine)}; choose auto, {', '.join(ENGINES)}")
    methods = [method for method in METHODS if method.question == problem.question]
    if problem.is_game and (engine == "minimax" or not methods):
        # Where the plain solver is all there is, it is that question's search.
        group = "minimax" if engine == "minimax" else "search"
        methods = [
            MINIMAX._replace(engine=group, resumable=resumable and solving.is_resumable(problem))
        ]
    if engine != "auto":
        methods = [method for method in methods if method.engine == engine and method.final]
        if not methods:
            raise InputError(f"the {engine} engine does not compute {problem.question}; use search")
    chosen: list[Method] = []
    obstacles: dict[str, str] = {}
    for method in (method for method in methods if method.resumable or not resumable):
        if reason := method.obstacle(problem):
            obstacles |= {method.engine: reason} if method.final else {}
            continue
        chosen.append(method)
        if method.final:
            return chosen
    if resumable:
        raise InputError(
            f"{problem.cls.name} is not searched in subgames here, so it has no checkpoint; "
            "only the compiled searches keep a checkpoint"
        )
    reasons = "; ".join(f"{engine}: {reason}" for engine, reason in obstacles.items())
    raise InputError(f"cannot solve {problem.cls.name} ({reasons})")


def settle(bounds: Bounds, run: Run, methods: list[Method]) -> None:
    """Close the gap, as far as the methods and the run allow."""
    if bounds.problem.question == "evolution":
        lemmas.solve(bounds, without="span")  # so that `--engine sat` proves a linear class's bound
    for method in methods:
        if bounds.exact:
            return
        is_solver, conflicts = method.engine in ("sat", "smt"), run.proof_conflicts
        if is_solver:
            run.proof_conflicts = _worthwhile_conflicts(bounds.problem, conflicts)
        try:
            with bounds.reported_by(method.name):
                method.solve(bounds, run)
        except TooLarge as error:
            logging.getLogger(__name__).warning("stopped early: %s", error)
        finally:
            run.proof_conflicts = conflicts
        if is_solver and bounds.exact and run.proof_limit:
            _prove_otherwise(bounds, run)


def _worthwhile_conflicts(problem: Problem, allowed: int) -> int:
    """A refutation gets little effort where `_prove_otherwise` is quick."""
    cls = problem.cls
    if cls.linear:
        return min(allowed, FEW_CONFLICTS)
    if cls.interchangeable_nodes and (cls.state_count or 0) <= FEW_STARTS:
        return min(allowed, max(FEW_CONFLICTS, allowed // 20))
    return allowed


def _prove_otherwise(bounds: Bounds, run: Run) -> None:
    """The checker's clauses break no symmetry, so a symmetric class may need another proof."""
    problem = bounds.problem
    if bounds.proved.get("upper") != bounds.upper:
        lemmas.solve(bounds)
    if bounds.proved.get("upper") == bounds.upper or not problem.cls.interchangeable_nodes:
        return
    with contextlib.suppress(InputError):
        again = Bounds(problem)
        settle(again, run, choose(problem, "search"))
        bounds.raise_lower(again.lower)  # so that a disagreement shows
        bounds.cut_upper(again.proved["upper"], again.proofs["upper"])
