"""A network given as data: for each node its inputs, its values, and the tables of its rules."""

import math
import re
from functools import cached_property

from shatterproof_model.circuits.coding import Coding
from shatterproof_model.circuits.table import network_coding
from shatterproof_model.classes.base import read_vector
from shatterproof_model.classes.network import Network
from shatterproof_model.classes.structure import adopt
from shatterproof_model.classes.table import positions
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.keys import Key
from shatterproof_model.spaces import TabledFactor
from shatterproof_model.terms import Json, Poll

KEYS = {"nodes": Key(list, required=True), "names": Key(list), "structure": Key(dict)}
MAX_VALUES = 256
MAX_CELLS = 1 << 25


class TabledNetwork(Network):
    factors: list[TabledFactor]

    def count(self, poll: Poll) -> int:
        return self.size_bound

    @cached_property
    def coding(self) -> Coding:
        if len(set(self.values)) > 1:
            return super().coding
        return network_coding(self.factors, self.interchangeable_nodes)


def build(nodes: list[Json], names: list[Json] | None, structure: Json) -> TabledNetwork:
    Key(least=1).validate("the number of nodes", len(nodes))
    for node in nodes:
        if type(node) is not dict or node.keys() != {"inputs", "values", "rules"}:
            raise InputError("a node must have the fields inputs, values and rules")
        Key(least=1, most=MAX_VALUES).validate("a node's values", node["values"])
        Key(list).validate("a node's inputs", node["inputs"])
    factors: list[TabledFactor] = []
    cells = 0
    for i, node in enumerate(nodes):
        what, rules, values = f"the inputs of node {i}", node["rules"], node["values"]
        inputs = read_vector(node["inputs"], what, len(node["inputs"]), range(len(nodes)))
        if len(set(inputs)) != len(inputs):
            raise InputError(f"{what} must be distinct")
        radices = [nodes[j]["values"] for j in inputs]
        twin = rules if type(rules) is int and 0 <= rules < i else None
        rules = rules if twin is None else nodes[twin]["rules"]
        if type(rules) is not list or set(map(type, rules)) != {str}:
            raise InputError(f"node {i} needs a list of rules, or an earlier node that has one")
        if (cells := cells + len(rules) * math.prod(radices)) > MAX_CELLS:
            raise TooLarge(f"the tables of a network may have at most {MAX_CELLS} cells")
        if twin is not None and (factors[twin].inputs, factors[twin].values) == (inputs, values):
            factors.append(factors[twin])
        else:
            tables = _tables(i, rules, math.prod(radices), values)
            factors.append(TabledFactor(tables, inputs, radices, values))
    network = TabledNetwork(factors)
    if names is not None:
        if len(positions(names, "names of the nodes")) != network.n:
            raise InputError("a network needs one name per node")
        network.nodes = names
    adopt(network, structure)
    return network


def _tables(i: int, rules: list[str], size: int, values: int) -> list[bytes]:
    """A value is one hexadecimal digit, or two if the node has more than 16."""
    text, width = "".join(rules), 1 if values <= 16 else 2
    if set(map(len, rules)) != {size * width} or re.search("[^0-9a-f]", text):
        raise InputError(f"each rule of node {i} must be {size * width} digits from 0 to f")
    digits = bytes.maketrans(b"0123456789abcdef", bytes(range(16)))
    tables = [r.encode().translate(digits) if width == 1 else bytes.fromhex(r) for r in rules]
    if b"".join(tables).translate(None, bytes(range(values))) or len(set(tables)) != len(tables):
        raise InputError(f"the rules of node {i} must be distinct, with values below {values}")
    return tables
