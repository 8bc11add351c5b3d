"""A class in words, read off its offers. A family with none is told by its module's docstring."""

from collections.abc import Callable
from typing import NamedTuple

from shatterproof.numerals import counted, raised
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.shapes import FunctionTable, Linear, Weights
from shatterproof_model.families import family_module, load_class


class Description(NamedTuple):
    title: str  # such as "linear maps on GF(3)²"
    meaning: str  # sentences on the states, the members, and how a member acts


def describe(cls: FunctionClass) -> Description:
    if cls.order > 1:
        return _windows(cls)
    if own := FAMILIES.get(cls.family):
        return own(cls)
    if cls.linear:
        return _linear(cls, cls.linear)
    if cls.weights:
        return _threshold(cls.weights)
    if cls.table:
        return _table(cls, cls.table)
    if not cls.is_data:
        return _by_docstring(cls)
    given = "a Boolean circuit of the state and of its parameter bits"
    return Description(
        f"a class of functions on vectors of length {cls.n}",
        f"Each member is {given if cls.circuit else 'a row of a table'}.",
    )


def as_wide_as_window(cls: FunctionClass) -> FunctionClass:
    """The class of order 1 that has the members of a class of higher order among its own."""
    keys = {key: value for key, value in cls.description.items() if key not in ("order", "rank")}
    return load_class(keys | {"n": cls.n})


def _by_docstring(cls: FunctionClass) -> Description:
    keys = ", ".join(f"{k} = {v}" for k, v in cls.parameters.items() if type(v) in (int, str))
    docstring = family_module(cls.family).__doc__ or ""
    return Description(f"the {cls.family} class with {keys}", " ".join(docstring.split()))


def _windows(cls: FunctionClass) -> Description:
    (title, meaning), width = describe(as_wide_as_window(cls)), cls.n // cls.order
    return Description(
        f"systems of order {cls.order} and size {width}, written as {title}",
        f"{meaning} Here that state is a window of the last {cls.order} states of a system of "
        f"size {width}, oldest first. So each coordinate but the last {width} must "
        f"copy the one {width} further on.",
    )


def _linear(cls: FunctionClass, maps: Linear) -> Description:
    n, q, ring = cls.n, cls.base, maps.ring
    arithmetic = f", with arithmetic mod {q}" if q else ""
    if terms := [f"{c}·t^{i}" for i, c in enumerate(ring.polynomial) if c]:
        arithmetic = (
            f". A number's digits in base {ring.prime} are the coefficients of a polynomial "
            f"in t, modulo {ring.prime} and {' + '.join(reversed(terms))}"
        )
    limit = f" of rank at most {maps.rank}" if maps.rank < n else ""
    return Description(
        f"linear maps{limit} on {f'GF({q})' if q else 'ℤ'}{raised(n)}",  # noqa: RUF001
        f"A state is a vector x of length {n}, of integers{f' from 0 to {q - 1}' if q else ''}."
        f" A member is any {n}-by-{n} matrix W of such numbers{limit}, and the next state is Wx"
        f"{arithmetic}.",
    )


def _threshold(w: Weights) -> Description:
    nodes, limit = (
        counted(w.n, "node"),
        f", each reading at most {w.degree}" if w.degree < w.n else "",
    )
    kind = ("symmetric " if w.symmetric else "") + ("signed " if w.signed else "")
    rule = (
        "with weight 1 or -1, and a node is on next if the weights of those that are on now "
        "sum to more than 0"
        if w.signed
        else "itself allowed, and a node is on next if it reads some node that is on now"
    )
    return Description(
        f"{kind}threshold networks on {nodes}{limit}",
        f"A state says which of {nodes} are on. A member chooses the nodes that each node "
        f"reads, {rule}."
        + (f" No node reads more than {w.degree}." if w.degree < w.n else "")
        + (" Reading is mutual, with the same weight both ways." if w.symmetric else ""),
    )


def _table(cls: FunctionClass, table: FunctionTable) -> Description:
    noun, image = ("state", "next state") if cls.dynamical else ("point", "label")
    size = f"{counted(len(table.names), 'function')} on {counted(len(table.states), noun)}"
    rows = f"Each member is a row of a table, which gives the {image} for each {noun}."
    if cls.is_data:
        return Description(f"a table of {size}", rows)
    title, meaning = _by_docstring(cls)
    return Description(title, f"{meaning} There are {size}. {rows}")


def _automata(cls: FunctionClass) -> Description:
    return Description(
        f"elementary cellular automata on a ring of {counted(cls.n, 'cell')}",
        "A state gives each cell 0 or 1. A member is one of 256 rules, shared by all cells. "
        "It gives a cell's next value from its left neighbour, itself and its right neighbour.",
    )


def _decision_lists(cls: FunctionClass) -> Description:
    clauses = counted(cls.parameters["length"], "clause")
    return Description(
        f"decision lists of at most {clauses} on {counted(cls.n, 'variable')}",
        "A point gives each variable 0 or 1. A member is a list of clauses that each test "
        "one variable. The first test that passes gives the label, or else a default does.",
    )


def _disjunctions(cls: FunctionClass) -> Description:
    limit = "" if (k := cls.parameters["k"]) is None else f"at most {k} of "
    return Description(
        f"monotone disjunctions of {limit}{counted(cls.n, 'variable')}",
        f"A point gives each variable 0 or 1. A member picks {limit or 'any of '}the "
        "variables, or none, and labels a point 1 if one of those is 1 there.",
    )


def _rules(cls: FunctionClass) -> Description:
    return Description(
        f"a class of networks on {counted(cls.n, 'node')}",
        "A state gives each node a value. A member gives each node one rule from that node's "
        "own list, whatever the others get. All nodes apply their rules at once.",
    )


def _voters(cls: FunctionClass) -> Description:
    title = f"voter models with n = {cls.n} and q = {cls.base}"
    return _by_docstring(cls)._replace(title=title)


def _wiring(cls: FunctionClass) -> Description:
    edges = counted(len(cls.description["edges"]), "edge")
    stated = cls.description.get("thresholds", {}).items()
    levels = ", ".join(f"{value} for {node}" for node, value in stated)
    ending = f"its threshold: {levels}, and otherwise 0." if levels else "0."
    ending += " If they sum to just that, it keeps its value." if "ties" in cls.description else ""
    return Description(
        f"the networks within a wiring of {counted(cls.n, 'node')} and {edges}",
        "A state says which nodes are on. A member keeps any subset of the wiring's edges. A "
        f"node is on next if its kept edges from nodes that are on now sum to more than {ending}",
    )


FAMILIES: dict[str, Callable[[FunctionClass], Description]] = {
    "automaton": _automata,
    "decision-list": _decision_lists,
    "disjunction": _disjunctions,
    "rules": _rules,
    "voter": _voters,
    "wiring": _wiring,
}
