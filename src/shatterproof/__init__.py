"""Compute exactly how hard a dynamical system is to predict, and prove it.

Each name is imported on first use, so that a small job does not pay for the rest.
"""

import importlib
from typing import Any

_EXPORTS = {
    "shatterproof.auditing": ["Statement", "audit"],
    "shatterproof.commands.check": ["check"],
    "shatterproof.commands.encode": ["encode"],
    "shatterproof.commands.hunt": ["hunt", "hunt_each"],
    "shatterproof.commands.solve": ["solve", "solve_each"],
    "shatterproof.explaining": ["explain"],
    "shatterproof.inputs.adversary": ["Adversary"],
    "shatterproof.inputs.names": ["get_class"],
    "shatterproof.inputs.plain": ["Classifiers", "Functions", "Network"],
    "shatterproof.inputs.python": ["family", "python_class"],
    "shatterproof.measures": ["largest_projection", "size"],
    "shatterproof.pictures": ["draw"],
    "shatterproof.planner.certificates": ["verify"],
    "shatterproof.play.learners": ["LEARNERS", "get_learner"],
    "shatterproof.play.learners.nodes": ["per_node"],
    "shatterproof.play.learners.player": ["LearnerError"],
    "shatterproof.play.simulation": ["simulate"],
    "shatterproof.play.streaming": ["streams", "write_streams"],
    "shatterproof.play.worst_cases": ["worst_case"],
    "shatterproof.report.results": ["Result", "Results"],
    "shatterproof.runtime.bounds": ["EngineFault"],
    "shatterproof.runtime.run": ["Interrupted"],
    "shatterproof_model.errors": ["InputError", "TooLarge"],
    "shatterproof_model.games.own": ["Game"],
    "shatterproof_verify.rejection": ["Rejected"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'shatterproof' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
