"""The engine for every measure but `evolution`. Each module has `obstacle` and `solve`."""

import contextlib
import importlib
from typing import cast

from shatterproof.engines import Engine
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem

__all__ = ["obstacle", "solve"]

MODULES = {
    "evolution-dimension": "evolution_dimension",
    "littlestone": "littlestone",
    "ds": "ds",
    "randomized": "minimax",
    "markov-regret": "minimax",
    "flow-regret": "minimax",
}


def obstacle(problem: Problem) -> str | None:
    return _engine(problem).obstacle(problem)


def solve(bounds: Bounds, run: Run) -> None:
    with contextlib.suppress(TooLarge):  # out of room, so the bounds so far stand
        _engine(bounds.problem).solve(bounds, run)


def _engine(problem: Problem) -> Engine:
    return cast(Engine, importlib.import_module(f"{__name__}.{MODULES[problem.measure]}"))
