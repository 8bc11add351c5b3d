"""Classes written in ordinary Python. The code runs on every case, and leaves tables."""

import dataclasses
import functools
import itertools
import json
import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

from shatterproof.inputs.listing import (
    LONGEST_NAME,
    blaming,
    captioned,
    distinct,
    first_of_each,
    list_of,
    names_of,
)
from shatterproof.inputs.stepping import (
    LabelNumbers,
    NetworkStates,
    Step,
    Values,
    alike,
    reads_first_argument,
)
from shatterproof.inputs.witnesses import OfFunctions, OfNodes, Parameters
from shatterproof_model.captions import as_json, text
from shatterproof_model.classes.base import MAX_LISTED_STATES, FunctionClass
from shatterproof_model.classes.table import MAX_CELLS
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.families import rules
from shatterproof_model.keys import MAX_NODES

MAX_NAMED_MEMBERS = 1 << 12  # of a network, whose certificate is otherwise short


def Functions(
    states: Iterable[Hashable],
    parameters: Iterable[Any],
    step: Callable[[Any, Any], Hashable],
    name: str = "",
) -> FunctionClass:
    """The maps x -> step(p, x) on the states, one for each parameter p."""
    own = distinct(states, "states")
    if values := _coordinates(own):
        as_given = {x: x for x in own}  # (1, 0) may stand where the user wrote (True, 0)
        own = [as_given[x[::-1]] for x in itertools.product(*values[::-1])]
    listed = _parameters(parameters, len(own), MAX_CELLS)
    rows = Step(step, _numbered(own), "a state").table(listed, own)
    first, given = first_of_each(map(tuple, rows)), Parameters(listed, map(tuple, rows))
    rows, names = [rows[f] for f in first], names_of([listed[f] for f in first])
    members = [listed[f] for f in first]
    if values:
        cls = _on_vectors(values, rows, names)
        cls.own_member = OfFunctions(given, rows if cls.factors else ())
        return _called_by(name, cls, members)
    columns = names_of(own)
    table = {"states": columns, "names": names, "rows": [[columns[y] for y in r] for r in rows]}
    cls = captioned({"family": "table", **table}, states=dict(zip(columns, own, strict=True)))
    cls.own_member = OfFunctions(given)
    return _called_by(name, cls, members)


def Classifiers(
    points: Iterable[Hashable],
    parameters: Iterable[Any],
    label: Callable[[Any, Any], Hashable],
    name: str = "",
) -> FunctionClass:
    """The functions x -> label(p, x) on the points, one for each parameter p."""
    own, numbers = distinct(points, "points"), LabelNumbers()
    listed = _parameters(parameters, len(own), MAX_CELLS)
    rows = Step(label, numbers, "hashable and free of NaN", "label for", "point").table(listed, own)
    first, columns, labels = first_of_each(map(tuple, rows)), names_of(own), names_of(list(numbers))
    table = {
        "family": "table",
        "states": columns,
        "names": names_of([listed[f] for f in first]),
        "rows": [[labels[y] for y in rows[f]] for f in first],
        "classifier": True,
    }
    answers = dict(zip(labels, numbers, strict=True))
    cls = captioned(table, states=dict(zip(columns, own, strict=True)), answers=answers)
    cls.own_member = OfFunctions(Parameters(listed, map(tuple, rows)))
    return _called_by(name, cls, [listed[f] for f in first])


def Network(
    values: Iterable[Iterable[Hashable]],
    parameters: Callable[[int], Iterable[Any]],
    step: Callable[[int, Any, Any], Hashable],
    inputs: Callable[[int], Iterable[int]] | None = None,
    name: str = "",
) -> FunctionClass:
    """Node i takes any p of `parameters(i)`, whatever the others take, and becomes step(i, p, x).

    If `inputs(i)` names the only nodes that node i reads, the states need not be few.
    """
    from shatterproof.inputs.structure import NodeTables, network_description

    if not callable(parameters):
        raise InputError("a network's parameters must be a function of the node: lambda i: ...")
    if not callable(step):
        raise InputError("a network's step must be a function: lambda i, p, x: ...")
    own = [
        _natural(distinct(node, f"values of node {i}", rules.MAX_VALUES))
        for i, node in enumerate(list_of(values, "nodes", MAX_NODES))
    ]
    plans, room = [], rules.MAX_CELLS
    for i in range(len(own)):  # nothing is stepped until the whole is known to fit
        reads = range(len(own)) if inputs is None else _inputs(inputs, i, len(own))
        if (patterns := math.prod(len(own[j]) for j in reads)) > MAX_LISTED_STATES:
            raise TooLarge(
                f"node {i} reads more than {MAX_LISTED_STATES} patterns, too many to list; "
                "say which nodes it reads with inputs=, or write a circuit"
            )
        listed = _parameters(_called(parameters, "parameters", i), patterns, room)
        room -= len(listed) * patterns
        plans.append((reads, listed))
    nodes: list[NodeTables] = []
    states, heeds_node = NetworkStates(own), reads_first_argument(step)
    last_to_read: dict[tuple[int, ...], int] = {}
    for i, (reads, listed) in enumerate(plans):
        wanted, called = f"a value of node {i}", f"step for node {i},"
        stepping = Step(functools.partial(step, i), _numbered(own[i]), wanted, called)
        twin, last_to_read[tuple(reads)] = last_to_read.get(tuple(reads)), i
        if heeds_node or twin is None or not alike((own[i], listed), (own[twin], plans[twin][1])):
            tables = states.tables(stepping, listed, reads)
        else:
            tables = nodes[twin].tables
        states.retry(stepping, listed, reads, tables)
        nodes.append(NodeTables(reads, tables, len(own[i])))
    description, kept = network_description(nodes)
    names = [
        [text(listed[r])[:LONGEST_NAME] for r in rows]
        for (_, listed), rows in zip(plans, kept, strict=True)
    ]
    chosen = [[listed[r] for r in rows] for (_, listed), rows in zip(plans, kept, strict=True)]
    cls = captioned(description, values=_unless_numbers(own), rules=names)
    pairs = zip(plans, nodes, strict=True)
    cls.own_member = OfNodes([Parameters(ps, map(bytes, node.tables)) for (_, ps), node in pairs])
    return _called_by(name, cls, chosen, by_node=True)


def _called_by(
    name: str, cls: FunctionClass, parameters: list[Any], by_node: bool = False
) -> FunctionClass:
    """Give the class its user's name and, if they still tell its members apart, parameters."""
    spelled = as_json(parameters)
    count = sum(map(len, parameters)) if by_node else len(parameters)
    fits = bool(cls.captions.rules) == by_node and len(json.dumps(spelled)) < LONGEST_NAME * count
    cls.source = name or None
    cls.captions = dataclasses.replace(cls.captions, name=name, parameters=spelled if fits else ())
    return cls


def _on_vectors(values: Values, rows: list[list[int]], names: list[str]) -> FunctionClass:
    import numpy as np

    from shatterproof.inputs import structure

    counts, array, own = list(map(len, values)), np.array(rows), _unless_numbers(values)
    if len(counts) > 1 and (nodes := structure.independent_nodes(counts, array)):
        # Each rule is named after the first parameter that has it.
        owners = [[f"as in {names[f]}" for f in firsts] for _, firsts in nodes]
        description, _ = structure.network_description([node for node, _ in nodes])
        few = len(rows) <= MAX_NAMED_MEMBERS
        whole = [names[f] for f in structure.first_rows(nodes, array)] if few else []
        return captioned(description, values=own, rules=owners, functions=whole)
    description = {"family": "maps", "values": counts, "rows": rows}
    if found := structure.maps_structure(counts, array):
        description["structure"] = found
    return captioned(description, values=own, functions=names)


def _parameters(parameters: Iterable[Any], states: int, cells: int) -> list[Any]:
    most = min(cells // states, MAX_LISTED_STATES)
    try:
        listed = list_of(parameters, "parameters", most)
    except TooLarge:
        raise TooLarge(
            f"more than {most} parameters on {states} states are too many to list; "
            "a Network with inputs= lists less, and a circuit need not be listed"
        ) from None
    # A generator as a parameter would be spent on the first state.
    if any(issubclass(kind, Iterator) for kind in set(map(type, listed))):
        raise InputError("a parameter must not be an iterator; make it a tuple")
    return listed


def _called(function: Callable[[int], Any], name: str, i: int) -> Any:
    with blaming(lambda: f"{name}({i})"):
        return function(i)


def _inputs(inputs: Callable[[int], Iterable[int]], i: int, n: int) -> Sequence[int]:
    with blaming(lambda: f"inputs({i})"):
        return sorted({range(n)[j] for j in inputs(i)})


def _coordinates(states: Sequence[Hashable]) -> Values:
    """Each coordinate's values, if the states are all the tuples of them."""
    vectors = [x for x in states if type(x) is tuple]
    if len(vectors) < len(states) or len(set(map(len, vectors))) > 1:
        return ()
    values = [_natural(list(dict.fromkeys(column))) for column in zip(*vectors, strict=True)]
    return values if math.prod(map(len, values)) == len(states) else ()


def _natural(values: list[Any]) -> list[Any]:
    """The values 0, 1, ... are their own numbers, in whatever order they came."""
    return sorted(values) if set(values) == set(range(len(values))) else values


def _unless_numbers(values: Values) -> Values:
    plain = all(type(v) is int and v == k for own in values for k, v in enumerate(own))
    return () if plain else values


def _numbered(values: Sequence[Hashable]) -> dict[Hashable, int]:
    return {value: number for number, value in enumerate(values)}
