"""Describe a class that is given by tables, with the structure that can be found in them.

Nothing here is trusted: loading the description tests the structure again, in the model.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shatterproof.inputs.listing import first_of_each
from shatterproof_model.classes.structure import MAX_SYMMETRIES, MAX_TESTED_CELLS
from shatterproof_model.terms import Json

Array = NDArray[Any]
MAX_SYMMETRIC_NODES = 30  # past this, no search goes through the starts


class NodeTables(NamedTuple):
    """`tables[r][p]` is the value that rule r gives on pattern p. The first input counts least."""

    inputs: Sequence[int]
    tables: Any  # an array, or a list of lists or of bytes
    values: int = 2


def network_description(
    nodes: Sequence[NodeTables], names: Sequence[str] | None = None
) -> tuple[dict[str, Json], list[list[int]]]:
    """A network in the family `rules`, and for each node which of the given rules it keeps.

    A rule that repeats an earlier one is dropped, and so is an input that no rule heeds.
    """
    counts = [node.values for node in nodes]
    reduced, kept = zip(*(_reduced(node, counts) for node in nodes), strict=True)
    described: list[Json] = []
    first: dict[tuple[str, ...], int] = {}
    for i, (inputs, tables, values) in enumerate(reduced):
        rules = [_in_hexadecimal(table, values) for table in tables]
        twin = first.setdefault(tuple(rules), i)  # the first node with these rules stands for them
        described.append({"inputs": inputs, "values": values, "rules": twin if twin < i else rules})
    description: dict[str, Json] = {"family": "rules", "nodes": described}
    if names:
        description["names"] = list(names)
    if structure := network_structure(reduced):
        description["structure"] = structure
    return description, list(kept)


def _in_hexadecimal(table: Array, values: int) -> str:
    """A value takes two digits, or just the second if the node has at most 16."""
    digits = table.tobytes().hex()
    return digits[1::2] if values <= 16 else digits


def network_structure(nodes: Sequence[NodeTables]) -> dict[str, Json]:
    counts, tables = [node.values for node in nodes], list(map(_tables, nodes))
    cubes = [_cube(node.inputs, counts) for node in nodes]
    rules = [set(map(bytes, rows)) for rows in tables]

    def holds(sources: Sequence[int], negated: Sequence[int]) -> bool:
        for i, (node, cube) in enumerate(zip(nodes, cubes, strict=True)):
            wanted, reads = list(nodes[sources[i]].inputs), [sources[j] for j in node.inputs]
            if sorted(wanted) != sorted(reads):
                return False
            negated_axes = [axis for axis, j in enumerate(node.inputs) if negated[j]]
            axes_as_wanted = [reads.index(j) for j in wanted]
            patterns = np.flip(cube, tuple(negated_axes)).transpose(axes_as_wanted)
            moved = _on(tables[i], patterns)
            if negated[i]:
                moved = node.values - 1 - moved
            if set(map(bytes, moved)) != rules[sources[i]]:
                return False
        return True

    rising = (
        (_on(rows, cube.take(0, axis)) <= _on(rows, cube.take(1, axis))).all()
        for rows, cube in zip(tables, cubes, strict=True)
        for axis in range(cube.ndim)
    )
    monotone = set(counts) == {2} and all(rising)
    return _symmetric(counts, holds) | ({"monotone": True} if monotone else {})


def maps_structure(counts: Sequence[int], rows: Array) -> dict[str, Json]:
    """`rows[f][x]` is the number of the image of state number x."""
    if rows.size > MAX_TESTED_CELLS:
        return {}
    rows = rows.astype(np.int32)
    functions = set(map(bytes, rows))
    numbers = np.arange(rows.shape[1], dtype=np.int32).reshape(counts, order="F")

    def holds(sources: Sequence[int], negated: Sequence[int]) -> bool:
        negated_axes = tuple(axis for axis, flag in enumerate(negated) if flag)
        moved = np.flip(numbers, negated_axes).transpose(np.argsort(sources))
        forth = moved.ravel(order="F")
        back = np.argsort(forth).astype(np.int32)
        return all(back[row[forth]].tobytes() in functions for row in rows)

    return _symmetric(counts, holds, most=8)  # each costs the model a pass over the table


def independent_nodes(
    counts: Sequence[int], rows: Array
) -> list[tuple[NodeTables, list[int]]] | None:
    """The nodes, each with the first row that has each rule, if the rules combine freely."""
    nodes, functions = [], len(set(map(bytes, rows)))
    for i, count in enumerate(counts):
        place_value = math.prod(counts[:i])  # of this node, in a state's number
        tables = (rows // place_value % count).astype(np.uint8)
        firsts = first_of_each(row.tobytes() for row in tables)
        nodes.append((NodeTables(range(len(counts)), tables[firsts], count), firsts))
        if count > 256 or math.prod(len(firsts) for _, firsts in nodes) > functions:
            return None
    return nodes


def first_rows(nodes: Sequence[tuple[NodeTables, list[int]]], rows: Array) -> list[int]:
    """For `independent_nodes`: the first row with each choice of rules. The last counts least."""
    first = {rows[f].tobytes(): f for f in first_of_each(row.tobytes() for row in rows)}
    images, place_value = np.zeros_like(rows[:1]), 1
    for node, _ in nodes:
        digits = node.tables.astype(rows.dtype) * place_value
        images = (images[:, None] + digits[None]).reshape(-1, rows.shape[1])
        place_value *= node.values
    return [first[row.tobytes()] for row in images]


def _symmetric(
    counts: Sequence[int],
    holds: Callable[[Sequence[int], Sequence[int]], bool],
    most: int = MAX_SYMMETRIES,
) -> dict[str, Json]:
    n = len(counts)
    if n > MAX_SYMMETRIC_NODES:
        return {}

    def keeps(sources: Sequence[int], negated: Sequence[int] = (0,) * n) -> bool:
        return [counts[j] for j in sources] == list(counts) and holds(sources, negated)

    same, found = list(range(n)), dict[str, Json]()
    rotation, first_swap = [*same[1:], 0], [1, 0, *same[2:]]  # these generate every permutation
    if n > 1 and keeps(rotation) and keeps(first_swap):
        found["interchangeable"] = True
        orders, distinct_nodes = [], [0]
    else:
        orders, distinct_nodes = [order for order in _orders(n) if keeps(order)], same
    single_negations = [[int(j == i) for j in same] for i in distinct_nodes]
    negations = [negated for negated in single_negations if keeps(same, negated)]
    if len(negations) < len(single_negations) and keeps(same, [1] * n):
        negations.append([1] * n)
    # As `FunctionClass.renamed` reads them: 2j takes node j, and 2j + 1 takes its negation.
    symmetries = [[2 * j for j in order] for order in orders]
    symmetries += [[2 * j + negated[j] for j in same] for negated in negations]
    if symmetries:
        found["symmetries"] = symmetries[-most:]
    return found


def _orders(n: int) -> Iterator[list[int]]:
    """The rotations and reflections of a ring, and the swaps of neighbours."""
    same = list(range(n))
    turns = [ring[k:] + ring[:k] for ring in (same, same[::-1]) for k in same]
    swaps = [[*same[:k], k + 1, k, *same[k + 2 :]] for k in same[:-1]]
    orders = {tuple(order) for order in turns + swaps if order != same}
    return map(list, sorted(orders))


def _tables(node: NodeTables) -> Array:
    """[rule, pattern]"""
    tables = node.tables
    if isinstance(tables[0], bytes):
        tables = np.frombuffer(b"".join(tables), np.uint8)
    return np.asarray(tables, np.uint8).reshape(len(node.tables), -1)


def _cube(inputs: Sequence[int], counts: Sequence[int]) -> Array:
    """The patterns' numbers, with an axis for each input."""
    shape = [counts[j] for j in inputs]
    return np.arange(math.prod(shape)).reshape(shape, order="F")


def _on(tables: Array, cube: Array) -> Array:
    """The tables on these patterns."""
    return tables.take(np.ravel(cube, order="F"), axis=1)


def _reduced(node: NodeTables, counts: Sequence[int]) -> tuple[NodeTables, list[int]]:
    tables, cube, inputs = _tables(node), _cube(node.inputs, counts), list(node.inputs)
    for axis in reversed(range(len(inputs))):
        lowest, *others = (_on(tables, face) for face in np.moveaxis(cube, axis, 0))
        if all((other == lowest).all() for other in others):
            cube = np.moveaxis(cube, axis, 0)[0, ...]
            del inputs[axis]
    tables = _on(tables, cube)
    kept = first_of_each(row.tobytes() for row in tables)
    return NodeTables(inputs, tables[kept], node.values), kept
