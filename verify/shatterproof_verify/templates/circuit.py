"""The members of a template as one circuit, whose parameter bits are the path.

Its `member` says that the path's function is in the class. Where that holds, its outputs are that
function's next state.
"""

import itertools
import math
from collections.abc import Sequence

from shatterproof_model.circuits.arithmetic import positive
from shatterproof_model.circuits.circuit import FALSE, TRUE, Circuit
from shatterproof_model.circuits.coding import chunks, digit_width
from shatterproof_model.circuits.gates import Gates, renamed
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.shapes import Weights
from shatterproof_model.errors import TooLarge
from shatterproof_model.spaces import Factor
from shatterproof_model.terms import Poll, Vector
from shatterproof_verify.rejection import require
from shatterproof_verify.templates import RuleTemplate

MAX_RULE_CELLS = 1 << 22  # in the tables of all the rules that a template uses

Cases = dict[int, list[tuple[int, int]]]  # by place: a value, and the literal that selects it
Parts = tuple[list[int], list[int]]  # the outputs, and what membership requires


def state_bits(cls: FunctionClass, state: Vector) -> list[int]:
    """Each node's value in binary, lowest bit first."""
    places = range(digit_width(cls.base or 2))
    return [value >> place & 1 for value in state for place in places]


def template_circuit(template: RuleTemplate, poll: Poll) -> Circuit:
    cls, gates = template.cls, Gates()
    path = [gates.input() for _ in range(template.forks)]
    state = [gates.input() for _ in state_bits(cls, template.start)]
    conditions = [FALSE, TRUE]
    for bit, if_0, if_1 in template.tests:
        conditions.append(_either(gates, path[bit], conditions[if_0], conditions[if_1]))
    cases = {p: [(v, conditions[c]) for v, c in ways] for p, ways in sorted(template.cases.items())}
    if cls.circuit:
        outputs, required = _of_circuit(gates, cls.circuit, cases, state)
    elif cls.weights:
        outputs, required = _of_matrix(gates, cls.weights, cases, state)
    else:
        outputs, required = _of_network(gates, cls, cases, state, poll)
    required += [_at_most(gates, 1, [when for _, when in ways]) for ways in cases.values()]
    member = gates.all(required)
    return Circuit(len(path), len(state), tuple(gates.literals), tuple(outputs), member)


def _either(gates: Gates, bit: int, if_0: int, if_1: int) -> int:
    if if_0 == if_1:
        return if_0
    return gates.any([gates.all([bit ^ 1, if_0]), gates.all([bit, if_1])])


def _at_most(gates: Gates, most: int, literals: Sequence[int]) -> int:
    count = {TRUE: -most}
    for literal in literals:
        count[literal] = count.get(literal, 0) + 1
    return positive(gates, count) ^ 1


def _of_circuit(gates: Gates, circuit: Circuit, cases: Cases, state: list[int]) -> Parts:
    are_bits = all(value == 1 for ways in cases.values() for value, _ in ways)
    require(are_bits, "membership", "a parameter bit must be 0 or 1")
    places = range(circuit.parameter_bits)
    parameters = [gates.any(when for _, when in cases.get(place, ())) for place in places]
    image = dict(enumerate([FALSE, *parameters, *state]))
    gates.copy(circuit.gates_by_wire(), image)
    return renamed(circuit.outputs, image), renamed([circuit.member], image)


def _of_matrix(gates: Gates, weights: Weights, cases: Cases, state: list[int]) -> Parts:
    inputs: list[dict[int, int]] = [{} for _ in state]  # each node's, as a weighted sum
    present: list[list[int]] = [[] for _ in state]
    for place, ways in cases.items():
        i, j = divmod(place, weights.n)
        mirrored = not weights.symmetric or ways == cases.get(j * weights.n + i)
        require(mirrored, "membership", f"the entries ({i}, {j}) and ({j}, {i}) differ")
        for weight, when in ways:
            allowed = weights.allows(i, j, weight)
            require(allowed, "membership", f"the entry ({i}, {j}) cannot be {weight}")
            term = gates.all([when, state[j]])
            inputs[i][term] = inputs[i].get(term, 0) + weight
            present[i].append(when)
    outputs = [positive(gates, terms) for terms in inputs]
    return outputs, [_at_most(gates, weights.degree, row) for row in present]


def _of_network(
    gates: Gates, cls: FunctionClass, cases: Cases, state: list[int], poll: Poll
) -> Parts:
    width = len(state) // cls.n
    digits, outputs, cells = chunks(state, width), list[int](), 0
    for node, factor in enumerate(cls.factors or ()):
        ways = cases.get(node, [])
        known = all(0 < rule < len(factor.rules) for rule, _ in ways)
        require(known, "membership", f"node {node} is given a rule that it lacks")
        ways = [*ways, (0, gates.all(when ^ 1 for _, when in ways))]
        ways = [(rule, when) for rule, when in ways if when != FALSE]
        if (cells := cells + len(ways) * (1 << width * len(factor.inputs))) > MAX_RULE_CELLS:
            raise TooLarge(f"the template's rules have more than {MAX_RULE_CELLS} cells")
        reads = [bit for j in factor.inputs for bit in digits[j]]
        givers: list[list[int]] = [[] for _ in range(width)]
        for rule, when in ways:
            poll()
            table = _table(cls, factor, rule, 1 << width)
            for place, terms in enumerate(givers):
                bit = _look_up(gates, reads, [value >> place & 1 for value in table])
                terms.append(gates.all([when, bit]))
        outputs += map(gates.any, givers)
    return outputs, []


def _table(cls: FunctionClass, factor: Factor, rule: int, radix: int) -> list[int]:
    """The first input counts least. A pattern that is no state never occurs, and gives 0."""
    table, x = [], [0] * cls.n
    for pattern in itertools.product(range(radix), repeat=len(factor.inputs)):
        for j, value in zip(reversed(factor.inputs), pattern, strict=True):
            x[j] = value
        is_state = all(x[j] < (cls.values[j] or math.inf) for j in factor.inputs)
        table.append(int(factor.step(factor.rules[rule], tuple(x))) if is_state else 0)
    return table


def _look_up(gates: Gates, address: Sequence[int], table: list[int]) -> int:
    for bit in address:
        table = [_either(gates, bit, if_0, if_1) for if_0, if_1 in chunks(table, 2)]
    return table[0]
