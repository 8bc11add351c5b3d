"""The engines. Each is a module, imported only when it is considered."""

import importlib
from typing import Protocol, cast

from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.errors import InputError, brief
from shatterproof_model.problem import Problem

ENGINES = ("linear", "search", "sat", "smt")  # fastest first


class Engine(Protocol):
    def obstacle(self, problem: Problem) -> str | None:
        """Why the engine cannot take the problem, or None if it can."""

    def solve(self, bounds: Bounds, run: Run) -> None:
        """Improve `bounds`, with proofs, until they meet. Call `run.poll()` often."""


def choose_engine(problem: Problem, name: str) -> tuple[str, Engine]:
    if name != "auto" and name not in ENGINES:
        raise InputError(f"unknown engine {brief(name)}; choose auto, {', '.join(ENGINES)}")
    if problem.measure != "evolution":
        if name not in ("auto", "search"):
            raise InputError(f"the {name} engine computes only evolution; use --engine search")
        return "search", _available(problem, {"search": "shatterproof.engines.measures"})[1]
    names = ENGINES if name == "auto" else [name]
    return _available(problem, {engine: f"{__name__}.{engine}" for engine in names})


def _available(problem: Problem, modules: dict[str, str]) -> tuple[str, Engine]:
    obstacles = []
    for name, module in modules.items():
        engine = cast(Engine, importlib.import_module(module))
        if (obstacle := engine.obstacle(problem)) is None:
            return name, engine
        obstacles.append(f"{name}: {obstacle}")
    raise InputError(f"cannot solve {problem.cls.name} ({'; '.join(obstacles)})")
