"""Run a user's function once over symbolic bits, keep its circuit, and find its structure."""

import contextlib
from collections.abc import Callable
from typing import Any, cast

from shatterproof.inputs.sketch import Sketch, finished_circuit
from shatterproof_model.captions import Captions
from shatterproof_model.circuits import nodes
from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.circuits.coding import Coding
from shatterproof_model.circuits.members import assignments, conjuncts
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.structure import adopt, image_numbers
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.families import load_class
from shatterproof_model.spaces import TabledFactor
from shatterproof_model.terms import Json

MAX_TABULATED_BITS, MAX_TABULATED_CELLS = 10, 1 << 20  # to look for symmetries in coupled nodes


def circuit_class(function: Callable[..., Any], keys: dict[str, Any]) -> FunctionClass:
    sketch = Sketch()
    circuit = finished_circuit(sketch, function(sketch, **keys))
    description = description_of(circuit)
    cls = None
    if parts := _parts(circuit):
        with contextlib.suppress(TooLarge):
            cls = load_class(description | {"parts": parts})
    cls = cls or load_class(description)
    with contextlib.suppress(TooLarge):
        if structure := _structure(cls, circuit):
            adopt(cls, structure)
            cls.description["structure"] = structure
    cls.captions = Captions(bits=sketch._declared)
    return cls


def description_of(circuit: Circuit) -> dict[str, Json]:
    return {
        "family": "python",
        "circuit": {
            "parameters": circuit.parameter_bits,
            "state": circuit.state_bits,
            "gates": [[kind, *reads] for kind, reads in circuit.gates],
            "outputs": list(circuit.outputs),
            "member": circuit.member,
            "classifier": circuit.classifier,
            "example": _member(circuit),
        },
    }


def _parts(circuit: Circuit) -> list[list[int]] | None:
    """The parameter bits of each node, if no bit or constraint ties two nodes together."""
    bits, n = circuit.parameter_bits, circuit.state_bits
    if circuit.classifier or n > nodes.MAX_NODES or bits > 64 * n:
        return None
    reads = [0, *(1 << bit for bit in range(bits)), *[0] * n]
    for _, literals in circuit.gates:
        reads.append(0)
        for literal in literals:
            reads[-1] |= reads[literal >> 1]
    groups = [(reads[output >> 1], [node]) for node, output in enumerate(circuit.outputs)]
    groups += [(reads[literal >> 1], []) for literal in conjuncts(circuit)]
    merged: list[tuple[int, list[int]]] = []
    for mask, owners in groups:
        for group in [group for group in merged if group[0] & mask]:
            merged.remove(group)
            mask, owners = mask | group[0], owners + group[1]
        merged.append((mask, owners))
    if any(len(owners) > 1 for _, owners in merged):
        return None
    masks = {owners[0]: mask for mask, owners in merged if owners}
    if sum(map(bool, masks.values())) < 2:
        return None
    masks[0] |= (1 << bits) - 1 - sum(masks.values())  # the bits that no node reads
    return [[bit for bit in range(bits) if masks[node] >> bit & 1] for node in range(n)]


def _structure(cls: FunctionClass, circuit: Circuit) -> dict[str, Json]:
    if not cls.factors and (circuit.classifier or not 2 < cls.n <= MAX_TABULATED_BITS):
        return {}

    import numpy as np

    from shatterproof.inputs.structure import NodeTables, maps_structure, network_structure

    if factors := cast(list[TabledFactor] | None, cls.factors):
        return network_structure([NodeTables(factor.inputs, factor.tables) for factor in factors])
    bits, most = range(circuit.parameter_bits), MAX_TABULATED_CELLS >> cls.n
    assignments(circuit, [circuit.member], bits, most)  # refuses too many, before they are listed
    return maps_structure([2] * cls.n, np.array(list(image_numbers(cls))))


def _member(circuit: Circuit) -> list[int]:
    zeros = [0] * circuit.parameter_bits
    if circuit.evaluate([circuit.member], zeros, [0] * circuit.state_bits) == [1]:
        return zeros

    from shatterproof.engines.evolution.solvers.oracle import Oracle

    for member in Oracle(Coding(circuit), lambda: None).members(()):
        return list(member)
    raise InputError("no parameters meet all the requirements, so the class has no members")
