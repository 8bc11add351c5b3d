"""Restate a certificate about a family that Lean cannot read, with its class listed as tables."""

import itertools
import json
import math
from functools import cache

from shatterproof.inputs.structure import NodeTables, network_description
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.structure import MAX_TESTED_CELLS, image_numbers
from shatterproof_model.errors import TooLarge
from shatterproof_model.families import load_class
from shatterproof_model.families.rules import MAX_VALUES
from shatterproof_model.spaces import Factor, Space
from shatterproof_model.terms import Json, Poll, State
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.proofs import littlestone_tree, tree


def restated(certificate: Certificate, sides: list[str], poll: Poll) -> tuple[Json, Json]:
    """The class and the proofs of these sides, or TooLarge. Raises Rejected for a faulty tree."""
    problem, proofs = certificate.problem, dict(certificate.proofs)
    description = _as_tables(problem.cls, poll)
    if "lower" not in sides or problem.cls.table or type(lower := proofs["lower"]) is not dict:
        return description, proofs
    # Python reads a tree first, so that what is respelled here is well formed.
    bound = int(certificate.bounds["lower"])
    if lower.get("kind") == "tree" and problem.measure == "evolution":
        tree.lower(problem, bound, lower, poll)
        listed = load_class(description)
        root = _with_witnesses(listed, lower["root"], listed.spaces.everything, None)
        proofs["lower"] = lower | {"root": root}
    elif lower.get("kind") == "littlestone-tree" and not problem.cls.dynamical:
        littlestone_tree.lower(problem, bound, lower, poll)
        field = "levels" if "levels" in lower else "nodes"
        proofs["lower"] = lower | {field: [list(map(json.dumps, row)) for row in lower[field]]}
    return description, proofs


def _as_tables(cls: FunctionClass, poll: Poll) -> dict[str, Json]:
    if cls.table:
        states, names, rows = cls.table.states, cls.table.names, cls.table.rows
    elif cls.factors:
        return _as_network(cls, poll)
    elif cls.dynamical:
        structure = {"interchangeable": cls.interchangeable_nodes, "symmetries": [*cls.symmetries]}
        images = sorted(image_numbers(cls))
        return {"family": "maps", "values": [*cls.values], "rows": images, "structure": structure}
    else:
        states = list(map(json.dumps, cls.states()))
        rows = [list(map(str, labels)) for labels in sorted(image_numbers(cls))]
        names = list(map(str, range(len(rows))))
    table = {"states": states, "names": names, "rows": rows, "classifier": not cls.dynamical}
    return {"family": "table", **table}


def _as_network(cls: FunctionClass, poll: Poll) -> dict[str, Json]:
    factors = cls.factors or ()
    ranges = [range(factor.values) for factor in factors]
    cells = sum(len(f.rules) * math.prod(len(ranges[j]) for j in f.inputs) for f in factors)
    if cells > MAX_TESTED_CELLS or max(map(len, ranges)) > MAX_VALUES:
        raise TooLarge

    @cache
    def node(factor: Factor) -> NodeTables:
        state, columns = [0] * len(factors), []
        slowest_first = factor.inputs[::-1]
        for pattern in itertools.product(*(ranges[j] for j in slowest_first)):
            poll()
            for j, value in zip(slowest_first, pattern, strict=True):
                state[j] = value
            x = tuple(state)
            columns.append([factor.step(rule, x) for rule in factor.rules])
        return NodeTables(factor.inputs, list(zip(*columns, strict=True)), factor.values)

    return network_description(list(map(node, factors)))[0]


def _with_witnesses(listed: FunctionClass, node: Json, space: Space, last: State | None) -> Json:
    """Each leaf gets a member of the listed class that produces its stream."""
    for state in map(listed.state, node["states"]):
        space = space if last is None else listed.spaces.narrow(space, last, state)
        last = state
    if "witness" in node:
        return node | {"witness": listed.spaces.witness(space)}
    return node | {"children": [_with_witnesses(listed, c, space, last) for c in node["children"]]}
