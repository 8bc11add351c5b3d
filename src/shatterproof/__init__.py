"""Compute exactly how hard a dynamical system is to predict, and prove it.

Each name is imported on first use, so that a small job does not pay for the rest.
"""

import importlib
from typing import Any

_EXPORTS = {
    "shatterproof.auditing": ["Statement", "audit"],
    "shatterproof.bounds": ["EngineFault"],
    "shatterproof.claims": ["check"],
    "shatterproof.classes": ["get_class"],
    "shatterproof.encoding": ["encode"],
    "shatterproof.hunting": ["hunt", "hunt_each"],
    "shatterproof.learners": ["LEARNERS", "get_learner"],
    "shatterproof.learners.nodes": ["per_node"],
    "shatterproof.learners.player": ["LearnerError"],
    "shatterproof.measures": ["largest_projection", "size"],
    "shatterproof.pictures": ["draw"],
    "shatterproof.readers.python": ["python_class"],
    "shatterproof.results": ["Interrupted", "Result", "Results"],
    "shatterproof.simulating": ["simulate"],
    "shatterproof.solving": ["solve", "solve_each"],
    "shatterproof.streaming": ["streams", "write_streams"],
    "shatterproof.verifying": ["verify"],
    "shatterproof.worst_cases": ["worst_case"],
    "shatterproof_encodings.errors": ["InputError", "TooLarge"],
    "shatterproof_verify.rules": ["Rejected"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'shatterproof' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
