"""A network's completions as data: tables, or else a circuit.

Nodes that share no unknown function are independent, so their choices are found and counted apart.
"""

import contextlib
import math
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np
from biodivine_aeon import Bdd

from shatterproof.inputs import structure
from shatterproof.inputs.circuits import circuit_class
from shatterproof.inputs.network.diagrams import Diagrams, folded
from shatterproof.inputs.network.model import (
    Formula,
    Model,
    NodeEntry,
    Regulation,
    Unknown,
    nodes_in,
    unknowns_in,
)
from shatterproof.inputs.sketch import Sketch
from shatterproof.inputs.text import fault
from shatterproof_model.captions import Captions
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.families import load_class
from shatterproof_model.terms import Poll

MAX_TABLE_CELLS = 1 << 22
MAX_UNKNOWN_INPUTS = 5  # of 6 inputs there are millions of monotone functions alone


class LinkedNodes(NamedTuple):
    """Nodes that share unknowns, with their rules and the choices that meet their regulations."""

    diagrams: Diagrams
    rules: dict[str, Bdd]
    allowed: Bdd

    @property
    def choices(self) -> int:
        return self.diagrams.count(self.allowed)


class Completions(NamedTuple):
    cls: FunctionClass
    choices: int
    unknown_rules: int


def completions(path: str, model: Model, forgotten: Collection[str], poll: Poll) -> Completions:
    names = sorted(model)
    rules: dict[str, Formula] = {}
    regulators: dict[str, dict[str, Regulation]] = {}
    arities: dict[str, int] = {}
    for name in names:
        with _about(path, name, model[name]):
            rules[name], regulators[name] = _stated(name, model[name], name in forgotten, poll)
            for function, arity in unknowns_in(rules[name]):
                if arities.setdefault(function, arity) != arity:
                    counts = f"{arity} inputs here and {arities[function]} elsewhere"
                    raise InputError(f"{brief(function)} has {counts}")
    parts = []
    for group in _groups(rules):
        with _about(path, group[0], model[group[0]]):
            diagrams = Diagrams((rules[name] for name in group), poll)
        own, allowed = {}, diagrams.true
        for name in group:
            with _about(path, name, model[name]):
                own[name] = diagrams.of(rules[name])
                for source, regulation in regulators[name].items():
                    met = diagrams.meeting(own[name], source, regulation)
                    if (allowed := diagrams.both(allowed, met)).is_false():
                        raise InputError(f"no completion lets {brief(source)} act as declared")
        parts.append(LinkedNodes(diagrams, own, allowed))
    cls = _tabled(names, parts) if _fit_tables(parts) else _circuit(names, parts)
    unknown_rules = sum(bool(unknowns_in(rule)) for rule in rules.values())
    return Completions(cls, math.prod(part.choices for part in parts), unknown_rules)


@contextlib.contextmanager
def _about(path: str, name: str, node: NodeEntry) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        placed = fault(path, node.place, f"in the rule of {brief(name)}, {error}")
        raise type(error)(str(placed)) from None


def _stated(
    name: str, node: NodeEntry, forget: bool, poll: Poll
) -> tuple[Formula, dict[str, Regulation]]:
    """A node's rule, and the regulations to meet. A rule given in full declares its own."""
    rule, regulators = node.rule, node.regulators
    _limit_inputs([*(rule or []), *(node.conflict or [])])
    if node.conflict and not Diagrams([node.conflict], poll).of(node.conflict).is_false():
        raise InputError("terms of different levels apply in the same state, which is not valid")
    if rule and not unknowns_in(rule):
        if not forget:
            return rule, {}
        diagrams = Diagrams([rule], poll)
        given = diagrams.of(rule)
        regulators = {r: Regulation(diagrams.sign(given, r), True) for r in diagrams.reads(given)}
    elif undeclared := [source for source in nodes_in(rule or []) if source not in regulators]:
        raise InputError(f"{brief(undeclared[0])} is read, but is not declared as a regulator")
    if forget or not rule:
        rule = [*sorted(regulators), Unknown(f"${name}", len(regulators))]
        _limit_inputs(rule)
    return rule, regulators


def _limit_inputs(rule: Formula) -> None:
    for unknown in unknowns_in(rule):
        if unknown.arity > MAX_UNKNOWN_INPUTS:
            limit = f"past the limit of {MAX_UNKNOWN_INPUTS}"
            raise TooLarge(f"an unknown function has {unknown.arity} inputs, {limit}")


def _groups(rules: dict[str, Formula]) -> list[list[str]]:
    """The nodes, grouped so that no unknown is in two groups."""
    users: dict[Unknown, list[str]] = {}
    for name, rule in rules.items():
        for unknown in unknowns_in(rule):
            users.setdefault(unknown, []).append(name)
    groups, seen = [], set[str]()
    for first in rules:
        group = [first] if first not in seen else []
        seen.add(first)
        for name in group:  # which grows
            for unknown in unknowns_in(rules[name]):
                group += [user for user in users.get(unknown, ()) if user not in seen]
                seen.update(users.pop(unknown, ()))
        groups.append(group)
    return list(filter(None, groups))


def _fit_tables(parts: list[LinkedNodes]) -> bool:
    cells = (p.choices << len(p.diagrams.reads(rule)) for p in parts for rule in p.rules.values())
    return all(len(part.rules) == 1 for part in parts) and sum(cells) <= MAX_TABLE_CELLS


def _tabled(names: list[str], parts: list[LinkedNodes]) -> FunctionClass:
    number = {name: j for j, name in enumerate(names)}
    nodes = {}
    for part in parts:
        for name, rule in part.rules.items():
            inputs = part.diagrams.reads(rule)
            nodes[name] = structure.NodeTables(
                [number[j] for j in inputs], _tables(part, rule, inputs)
            )
    return load_class(structure.network_description([nodes[name] for name in names], names)[0])


def _tables(part: LinkedNodes, rule: Bdd, inputs: list[str]) -> Any:
    """A row for each choice of the unknown functions, and a column for each pattern."""
    chosen = np.array(part.diagrams.listed(part.allowed), bool)
    patterns = np.arange(1 << len(inputs))
    known = {wire: chosen[:, wire, None] for wire in range(part.diagrams.size)}
    for place, node in enumerate(inputs):
        known[part.diagrams.wires[node]] = patterns >> place & 1 == 1
    table = folded(rule, [False, True], lambda v, low, high: np.where(known[v], high, low))
    return np.broadcast_to(table, (len(chosen), len(patterns))).astype(np.uint8)


def _circuit(names: list[str], parts: list[LinkedNodes]) -> FunctionClass:
    def add(c: Sketch, state: dict[str, Any], part: LinkedNodes) -> dict[str, Any]:
        bits = {wire: state[node] for node, wire in part.diagrams.wires.items()}
        read = {
            int(v)
            for diagram in (*part.rules.values(), part.allowed)
            for v in diagram.support_set()
        }
        bits |= {wire: c.bit() for wire in sorted(read - bits.keys())}

        def gates(diagram: Bdd) -> Any:
            leaves = [c.any([]), c.all([])]
            return folded(diagram, leaves, lambda v, low, high: bits[v] & high | ~bits[v] & low)

        c.require(gates(part.allowed))
        return {name: gates(rule) for name, rule in part.rules.items()}

    def step(c: Sketch) -> list[Any]:
        state = dict(zip(names, c.state(len(names)), strict=True))
        following: dict[str, Any] = {}
        for part in parts:
            part.diagrams.poll()
            following |= add(c, state, part)
        return [following[name] for name in names]

    cls = circuit_class(step, {})
    cls.nodes, cls.captions = names, Captions(description="Its nodes are " + ", ".join(names))
    return cls
