"""The Evolution dimension, the largest d with C_d >= gamma * d, from `evolution` at a few horizons.

The condition is not monotone in d, so the search comes down from above: C_h = c rules out every d
with c / gamma < d <= h, and the next horizon to try is c / gamma, rounded down.
"""

from collections.abc import Callable
from dataclasses import replace

from shatterproof.engines.evolution import lemmas
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.problem import MAX_HORIZON, Problem
from shatterproof_model.terms import Json


def evolution(problem: Problem, horizon: int | None = None) -> Problem:
    return replace(problem, measure="evolution", horizon=horizon, options=())


def solve(bounds: Bounds, run: Run, settle: Callable[[Bounds, Run], object]) -> None:
    """`settle` solves a problem of Evolution complexity."""
    problem, gamma = bounds.problem, bounds.problem.gamma
    assert gamma is not None
    if gamma > 1:
        bounds.cut_upper(0, {"kind": "scale", "steps": []})
        return
    steps: list[Json] = []  # the proved upper bounds, which cover every depth above `covered`
    covered: int | None = None

    def step(timed: Bounds, side: str) -> Json:
        horizon = timed.problem.horizon
        return {"horizon": horizon, "mistakes": timed.proved[side], "proof": timed.proofs[side]}

    def continues_cover(timed: Bounds) -> bool:
        return "upper" in timed.proved and timed.problem.horizon == covered

    def report(timed: Bounds) -> None:
        horizon = timed.problem.horizon
        if horizon is not None and (depth := timed.proved["lower"] // gamma) >= horizon:
            bounds.raise_lower(depth, {"kind": "scale", "steps": [step(timed, "lower")]})
        if horizon is not None and timed.lower // gamma >= horizon:
            bounds.raise_lower(timed.lower // gamma)
        if continues_cover(timed):
            proof = {"kind": "scale", "steps": [*steps, step(timed, "upper")]}
            bounds.cut_upper(timed.proved["upper"] // gamma, proof)
        if timed.upper is not None and (horizon is None or horizon >= (bounds.upper or 0)):
            bounds.cut_upper(timed.upper // gamma)

    horizon, most = None, None
    while not bounds.exact:
        timed = Bounds(evolution(problem, horizon), report)
        lemmas.solve(timed)
        if most is not None:
            timed.cut_upper(most)  # a longer game's value; if this one reaches it, we are done
        inner = replace(run, checkpoint=None, positions=0)
        try:
            settle(timed, inner)
        finally:
            run.positions += inner.positions
        if continues_cover(timed):
            steps.append(step(timed, "upper"))
            covered = timed.proved["upper"] // gamma
        if bounds.upper is None or min(bounds.upper, MAX_HORIZON) == horizon:
            return
        horizon, most = int(min(bounds.upper, MAX_HORIZON)), timed.upper
