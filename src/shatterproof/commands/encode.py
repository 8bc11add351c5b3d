"""`encode`: the claim C_T >= k as a formula for any outside solver."""

import shlex
from collections.abc import Iterable, Iterator
from typing import Any

from shatterproof.engines.evolution.solvers.sizes import rounds_that_matter, size_obstacle
from shatterproof.inputs.names import ClassLike, HorizonLike, get_problems
from shatterproof.runtime.output import PathLike, writable, write_bytes
from shatterproof_encodings.forks import ENCODING, ForkFormula
from shatterproof_encodings.formats import dimacs_lines, smt_lines
from shatterproof_encodings.formula import dimacs
from shatterproof_encodings.integers import IntegerFormula
from shatterproof_encodings.shapes import whole_tree
from shatterproof_model.circuits.circuit import TRUE
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.keys import Key
from shatterproof_model.problem import MAX_HORIZON, Problem, statement
from shatterproof_model.terms import vector

LINES = [
    "A line is one leaf's stream, named by L and the leaf's path less its trailing zeros.",
    "The fork u parts the line of u from the line u1.",
]


def encode(
    cls: ClassLike,
    *,
    horizon: HorizonLike,
    at_least: int,
    format: str = "dimacs",
    start: Any = None,
    output: PathLike | None = None,
) -> str:
    """DIMACS or SMT-LIB 2 text that is satisfiable exactly when C_horizon >= at_least."""
    Key(str, choices=("dimacs", "smt2")).validate("the format", format)
    Key(most=MAX_HORIZON).validate("at-least", at_least)
    problem, *others = get_problems(cls, "evolution", horizon, start)
    if others or horizon is None:
        raise InputError("encode takes a single class and a single horizon")
    if problem.cls.state_count is None and format == "dimacs":
        raise InputError(f"{problem.cls.name} is infinite, so it has no CNF; use --format smt2")
    path = None if output is None else writable(output, problem.cls.file, problem.cls.side_file)
    text = "\n".join(_lines(problem, at_least, format)) + "\n"
    if path is not None:
        write_bytes(path, text.encode())
    return text


def _lines(problem: Problem, k: int, format: str) -> Iterator[str]:
    cls, rounds = problem.cls, rounds_that_matter(problem)
    words = ["shatterproof", "encode", cls.name, "--horizon", str(problem.horizon)]
    if (start := problem.start) is not None:
        words += ["--start", start if type(start) is str else ",".join(map(str, vector(start)))]
    header = [
        f"Satisfiable exactly when {statement(problem, k, None)}",
        f"Command: {shlex.join([*words, '--at-least', str(k), '--format', format])}",
    ]
    # More mistakes than rounds cannot be forced: such a tree has no forks, and a false clause.
    possible = k <= rounds
    depth, rounds = (k, rounds) if possible and k else (0, 0)
    if obstacle := size_obstacle(problem, depth, rounds):
        raise TooLarge(obstacle)

    if cls.linear and cls.state_count is None:
        integers = IntegerFormula(
            cls.n, cls.linear.rank, rounds, depth, None if start is None else vector(start)
        )
        integers.assertions += [] if possible else ["false"]
        header += [
            *LINES,
            "x_LINE_t_i is coordinate i of the state in round t, and W_LINE_i_j a matrix entry.",
            "With a rank bound, W = AB, and z_LINE_t is B times the state before round t.",
        ]
        logic, body = "QF_NIA", iter(integers.lines())
    else:
        formula = ForkFormula(cls.coding, rounds - depth, start)
        for fork in whole_tree(depth):
            formula.fork(fork)
        formula.require(int(possible))
        header += [f"Encoding: {ENCODING}", *LINES, *_legend(formula, format)]
        if format == "dimacs":
            yield from _comments("c", header)
            yield from dimacs_lines(formula)
            return
        logic, body = "QF_UF", smt_lines(range(1, formula.last_wire + 1), formula.clauses)
    yield from _comments(";", header)
    yield f"(set-logic {logic})"
    yield from body
    yield "(check-sat)"


def _legend(formula: ForkFormula, format: str) -> Iterator[str]:
    prefix = "v" if format == "smt2" else ""

    def spelled(literals: list[int]) -> str:
        return " ".join(
            f"{dimacs(v):+}".replace("+", prefix).replace("-", f"-{prefix}")
            if v > TRUE
            else ("false", "true")[v]
            for v in literals
        )

    yield "Each name lists its literals, first bit first. The other variables are gates."
    for name, line in formula.lines.items():
        yield f"parameters L{name}: {spelled(line.function.parameters)}"
        for t, state in enumerate(line.states):
            yield f"state L{name} round {t}: {spelled(state)}"


def _comments(mark: str, lines: Iterable[str]) -> Iterator[str]:
    """A file's or a state's name must not break out of its comment."""
    return (f"{mark} {line.encode('unicode_escape').decode()}" for line in lines)
