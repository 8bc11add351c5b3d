"""One module per kind of proof, found by its name.

A module lists the plain `MEASURES` that it applies to, or None for every question. It has a
function `lower` or `upper`, or both, of (problem, bound, proof, poll). That function returns only
if the proof establishes the bound.
If the module sets `USES_EFFORT`, the function also takes an `Effort`.
"""

import functools
import importlib
import pkgutil

from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, Value
from shatterproof_verify.flat import Effort
from shatterproof_verify.pruning import plain_adversary_serves
from shatterproof_verify.rejection import Rejected, require


@functools.cache
def proof_kinds() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__))


def check_side(
    problem: Problem, side: str, bound: Value, proof: Json, poll: Poll, effort: Effort | None = None
) -> str:
    """Return the kind of proof if it establishes the bound, and raise Rejected otherwise."""
    kind = proof.get("kind") if type(proof) is dict else None
    require(kind in proof_kinds(), "format", f"{brief(kind)} is not a kind of proof")
    module = importlib.import_module(f"{__name__}.{str(kind).replace('-', '_')}")
    is_plain_adversary = side == "lower" and "evolution" in (module.MEASURES or ())
    is_other_game = problem.is_game and problem.question != "evolution"
    if is_plain_adversary and is_other_game and problem.cls.dynamical:
        problem = problem.plain if plain_adversary_serves(problem.rules) else problem
    applies = hasattr(module, side) and problem.question in (module.MEASURES or [problem.question])
    require(applies, "proof kind", f"a {kind} proves no {side} bound on {problem.question}")
    (effort := effort or Effort()).begin()
    more = [effort] if getattr(module, "USES_EFFORT", False) else []
    try:
        getattr(module, side)(problem, bound, proof, poll, *more)
    except TooLarge:
        raise
    except InputError as error:
        raise Rejected("format", f"in the {kind} proof, {error}") from None
    return f"{kind} on the engines' clauses forks-1" if _cites(proof, "forks-1") else str(kind)


def _cites(proof: Json, encoding: str) -> bool:
    """Whether an accepted proof, or one inside it, numbers the clauses of that encoding."""
    inner = [proof["within"]] if "within" in proof else []
    if proof["kind"] in ("parts", "scale"):
        inner = [part["proof"] for part in proof.get("parts", proof.get("steps"))]
    return proof.get("encoding") == encoding or any(_cites(part, encoding) for part in inner)
