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


class Node(NamedTuple):
    """`tables[r][p]` is the value that rule r gives on pattern p. The first input counts least."""

    inputs: Sequence[int]
    tables: Any  # an array, or a list of lists or of bytes
    values: int = 2


def network_description(
    nodes: Sequence[Node], names: Sequence[str] | None = None
) -> tuple[dict[str, Json], list[list[int]]]:
    """A network in the family `rules`, and for each node which of the given rules it keeps.

    A rule that repeats an earlier one is dropped, and so is an input that no rule heeds.
    """
    counts = [node.values for node in nodes]
    reduced, kept = zip(*(_reduced(node, counts) for node in nodes), strict=True)
    described: list[Json] = []
    first: dict[tuple[str, ...], int] = {}
    for i, (inputs, tables, values) in enumerate(reduced):
        rules = [table.tobytes().hex()[values <= 16 :: 1 + (values <= 16)] for table in tables]
        twin = first.setdefault(tuple(rules), i)
        described.append({"inputs": inputs, "values": values, "rules": twin if twin < i else rules})
    optional = {"names": names and list(names), "structure": network_structure(reduced)}
    description = {"family": "rules", "nodes": described}
    return description | {key: value for key, value in optional.items() if value}, list(kept)


def network_structure(nodes: Sequence[Node]) -> dict[str, Json]:
    counts = [node.values for node in nodes]
    cubes = [_cube(node, counts) for node in nodes]
    rules = [set(map(bytes, _rows(cube))) for cube in cubes]

    def holds(sources: Sequence[int], negated: Sequence[int]) -> bool:
        for i, (node, cube) in enumerate(zip(nodes, cubes, strict=True)):
            wanted, reads = list(nodes[sources[i]].inputs), [sources[j] for j in node.inputs]
            if sorted(wanted) != sorted(reads):
                return False
            moved = np.flip(cube, tuple(1 + k for k, j in enumerate(node.inputs) if negated[j]))
            moved = moved.transpose(0, *(1 + reads.index(j) for j in wanted))
            moved = node.values - 1 - moved if negated[i] else moved
            if set(map(bytes, _rows(moved))) != rules[sources[i]]:
                return False
        return True

    rising = (
        (cube.take(0, axis) <= cube.take(1, axis)).all()
        for cube in cubes
        for axis in range(1, cube.ndim)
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
        moved = np.flip(numbers, tuple(np.flatnonzero(negated).tolist())).transpose(
            np.argsort(sources)
        )
        forth = moved.ravel(order="F")
        back = np.argsort(forth).astype(np.int32)
        return all(back[row[forth]].tobytes() in functions for row in rows)

    return _symmetric(counts, holds, most=8)  # each costs the model a pass over the table


def independent_nodes(counts: Sequence[int], rows: Array) -> list[tuple[Node, list[int]]] | None:
    """The nodes, each with the first row that has each rule, if the rules combine freely."""
    nodes, functions = [], len(set(map(bytes, rows)))
    for i, count in enumerate(counts):
        tables = (rows // math.prod(counts[:i]) % count).astype(np.uint8)
        firsts = first_of_each(row.tobytes() for row in tables)
        nodes.append((Node(range(len(counts)), tables[firsts], count), firsts))
        if count > 256 or math.prod(len(firsts) for _, firsts in nodes) > functions:
            return None
    return nodes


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
    if n > 1 and keeps([*same[1:], 0]) and keeps([1, 0, *same[2:]]):
        found["interchangeable"] = True
    orders = [] if found else [order for order in _orders(n) if keeps(order)]
    symmetries = [[2 * j for j in order] for order in orders]
    singles = [[int(j == i) for j in same] for i in same[: 1 if found else n]]
    negations = [single for single in singles if keeps(same, single)]
    if len(negations) < len(singles) and keeps(same, [1] * n):
        negations.append([1] * n)
    symmetries += [[2 * j + negated[j] for j in same] for negated in negations]
    return found | ({"symmetries": symmetries[-most:]} if symmetries else {})


def _orders(n: int) -> Iterator[list[int]]:
    """The rotations and reflections of a ring, and the swaps of neighbours."""
    same = list(range(n))
    turns = [ring[k:] + ring[:k] for ring in (same, same[::-1]) for k in same]
    swaps = [[*same[:k], k + 1, k, *same[k + 2 :]] for k in same[:-1]]
    return map(list, sorted(set(map(tuple, turns + swaps)) - {tuple(same)}))


def _cube(node: Node, counts: Sequence[int]) -> Array:
    """The tables with an axis for the rule, and then one for each input."""
    tables = node.tables
    if isinstance(tables[0], bytes):
        tables = np.frombuffer(b"".join(tables), np.uint8)
    shape = len(node.tables), *(counts[j] for j in reversed(node.inputs))
    return np.asarray(tables, np.uint8).reshape(shape).transpose(0, *range(len(shape) - 1, 0, -1))


def _rows(cube: Array) -> Array:
    return np.ascontiguousarray(cube.reshape(len(cube), -1, order="F"))


def _reduced(node: Node, counts: Sequence[int]) -> tuple[Node, list[int]]:
    cube, inputs = _cube(node, counts), list(node.inputs)
    for place in reversed(range(len(inputs))):
        if (cube == cube.take([0], 1 + place)).all():
            cube = cube.take(0, 1 + place)
            del inputs[place]
    tables = _rows(cube)
    kept = first_of_each(row.tobytes() for row in tables)
    return Node(inputs, tables[kept], node.values), kept
