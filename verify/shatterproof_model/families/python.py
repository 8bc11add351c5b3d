"""A class that a user wrote over symbolic bits. Only its circuit is kept, as data."""

from typing import Any

from shatterproof_model.circuits.circuit import MAX_SIZE, Circuit, Gate
from shatterproof_model.circuits.gates import reading
from shatterproof_model.classes.circuit import CircuitClass
from shatterproof_model.classes.structure import adopt
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.keys import MAX_NODES, Key

KEYS = {"circuit": Key(dict, required=True), "parts": Key(list), "structure": Key(dict)}
FIELDS = {
    "parameters": Key(most=MAX_SIZE),
    "state": Key(least=1, most=MAX_NODES),
    "gates": Key(list),
    "outputs": Key(list),
    "member": Key(most=8 * MAX_SIZE),
    "classifier": Key(bool),
    "example": Key(list),  # a member's parameters, which show that the class is not empty
}


def build(circuit: dict[str, Any], parts: list[Any] | None, structure: Any) -> CircuitClass:
    if circuit.keys() != FIELDS.keys():
        raise InputError(f"a circuit must have the fields {', '.join(FIELDS)}")
    for name, key in FIELDS.items():
        key.validate(f"a circuit's {name}", circuit[name])
    parameters, n, member = circuit["parameters"], circuit["state"], circuit["member"]
    gates = _gates(circuit["gates"], 1 + parameters + n)
    literals = 2 * (1 + parameters + n + len(gates))
    images = 1 if circuit["classifier"] else n
    outputs = _below(literals, circuit["outputs"], images, "the outputs")
    _below(literals, [member], 1, "the membership constraint")
    built = Circuit(parameters, n, gates, outputs, member, circuit["classifier"])
    if member >> 1 in reading(built.gates_by_wire(), built.state_wires):
        raise InputError("a circuit's membership constraint must not read the state")
    example = _below(2, circuit["example"], parameters, "the example")
    if built.evaluate([member], example, [0] * n) != [1]:
        raise InputError("a circuit's example must be a member of its class")
    for part in parts or ():
        Key(list).validate("a part", part)
        _below(parameters, part, len(part), "a part")
    cls = CircuitClass(built, parts)
    cls.description = {"family": "python"}  # its name, should the test refuse it
    adopt(cls, structure)
    return cls


def _gates(rows: list[Any], first_wire: int) -> tuple[Gate, ...]:
    gates, size = [], 0
    for wire, row in enumerate(rows, first_wire):
        if type(row) is not list or len(row) < 3 or row[0] not in ("and", "xor"):
            raise InputError(f'a gate must be "and" or "xor" and then its inputs, not {brief(row)}')
        if (size := size + len(row) - 1) > MAX_SIZE:
            raise TooLarge(f"the circuit is past the limit of {MAX_SIZE} gate inputs")
        count = 2 if row[0] == "xor" else len(row) - 1
        gates.append((row[0], _below(2 * wire, row[1:], count, f"the gate of wire {wire}")))
    return tuple(gates)


def _below(limit: int, values: list[Any], count: int, place: str) -> tuple[int, ...]:
    if len(values) != count or not all(type(v) is int and 0 <= v < limit for v in values):
        raise InputError(f"{place} must have {count} of the numbers 0 to {limit - 1}")
    return tuple(values)
