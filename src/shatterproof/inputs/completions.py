"""A network's completions as data, from AEON's decision diagrams: tables, or else a circuit."""

from collections.abc import Callable
from typing import Any

import numpy as np
from biodivine_aeon import AsynchronousGraph

from shatterproof.inputs.circuits import circuit_class
from shatterproof.inputs.sketch import Sketch
from shatterproof.inputs.structure import Node, network_description
from shatterproof_model.captions import Captions
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.families import load_class
from shatterproof_model.terms import Poll

MAX_TABLE_CELLS = 1 << 22


def completions(network: Any, poll: Poll) -> tuple[FunctionClass, int]:
    """The class, and the number of ways to choose the unknown functions."""
    graph: Any = AsynchronousGraph(network)
    names, allowed = network.variable_names(), graph.mk_unit_colors()
    context = graph.symbolic_context()
    wires = list(map(int, context.network_bdd_variables()))
    rules = [graph.mk_update_function(name) for name in names]
    unknowns = [sorted(network.get_update_function(name).support_parameters()) for name in names]
    every = [unknown for own in unknowns for unknown in own]
    nodes: list[Node] = []
    room = MAX_TABLE_CELLS if len(every) == len(set(every)) else 0  # a shared one ties nodes
    for rule, own in zip(rules, unknowns, strict=True):
        support = set(map(int, rule.support_set()))
        inputs = [j for j, wire in enumerate(wires) if wire in support]
        bits = {bit for unknown in own for _, bit in context.get_function_table(unknown)}
        others = [bit for bit in context.functions_bdd_variables_list() if bit not in bits]
        choices = allowed.to_bdd().r_exists(others) if own else context.mk_constant(True)
        count = choices.cardinality() >> len(wires) + len(others)
        if (room := room - (count << len(inputs))) < 0:
            return _circuit(names, wires, rules, allowed.to_bdd()), allowed.cardinality()
        models = (model.to_valuation().items() for model in allowed.items(own)) if own else [()]
        poll()
        chosen = [{int(bit): value for bit, value in model} for model in models]
        nodes.append(Node(inputs, _tables(rule, [wires[j] for j in inputs], chosen)))
    return load_class(network_description(nodes, names)[0]), allowed.cardinality()


def _folded(diagram: Any, leaves: list[Any], branch: Callable[[int, Any, Any], Any]) -> Any:
    """A diagram lists `variable,low,high`, children first, after its leaves false and true."""
    values = leaves[: diagram.node_count()]
    for node in diagram.data_string().strip("|").split("|")[2:]:
        variable, low, high = map(int, node.split(","))
        values.append(branch(variable, values[low], values[high]))
    return values[-1]


def _tables(rule: Any, inputs: list[int], chosen: list[dict[int, bool]]) -> Any:
    """A row for each choice of the unknown functions, and a column for each pattern."""
    patterns = np.arange(1 << len(inputs))
    known = {wire: patterns >> place & 1 == 1 for place, wire in enumerate(inputs)}
    known |= {bit: np.array([[choice[bit]] for choice in chosen]) for bit in chosen[0]}
    table = _folded(rule, [False, True], lambda v, low, high: np.where(known[v], high, low))
    return np.broadcast_to(table, (len(chosen), len(patterns))).astype(np.uint8)


def _circuit(names: list[str], wires: list[int], rules: list[Any], allowed: Any) -> FunctionClass:
    def step(c: Sketch) -> list[Any]:
        bits = dict(zip(wires, c.state(len(wires)), strict=True))
        read = {int(bit) for diagram in (*rules, allowed) for bit in diagram.support_set()}
        bits |= {bit: c.bit() for bit in sorted(read - bits.keys())}

        def gates(diagram: Any) -> Any:
            leaves = [c.any([]), c.all([])]
            return _folded(diagram, leaves, lambda v, low, high: bits[v] & high | ~bits[v] & low)

        c.require(gates(allowed))
        return list(map(gates, rules))

    cls = circuit_class(step, {})
    cls.nodes, cls.captions = names, Captions(description="Its nodes are " + ", ".join(names))
    return cls
