"""A smaller class's tree in a larger one. Spare nodes are constant, and witnesses are sought."""

import itertools
from collections.abc import Callable, Iterator

from shatterproof.engines.evolution.trees import MAX_TREE_ENTRIES, tree_from_streams
from shatterproof.engines.hunting.embedding.parts import ClassParts, Probes, columns_of
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.places import filled
from shatterproof_model.errors import InputError
from shatterproof_model.terms import Function, Json, Poll, Vector

Stream = list[Vector]


def embedded_tree(proof: Json, cls: FunctionClass, start: Vector | None, poll: Poll) -> Json | None:
    """The spare nodes are all 0, or all 1, or as in the `start` if there is one."""
    streams = list(_streams(proof["root"]))
    nodes = len(first := streams[0][0])
    if cls.circuit and cls.circuit.parameter_bits * len(streams) > MAX_TREE_ENTRIES:
        return None
    if start and start[:nodes] != first:
        return None
    for spare in [start[nodes:]] if start else [(value,) * (cls.n - nodes) for value in (0, 1)]:
        padded = [[x + spare for x in stream] for stream in streams]
        try:
            for x in set(itertools.chain(*padded)):
                cls.state(x)
        except InputError:
            continue
        witness = _solving(cls, padded, poll) if cls.circuit else _narrowing(cls, poll)
        witnesses = list(itertools.takewhile(lambda f: f is not None, map(witness, padded)))
        if len(witnesses) == len(padded):
            return tree_from_streams(zip(padded, witnesses, strict=True))[1]
    return None


def _streams(node: Json) -> Iterator[Stream]:
    run = list(map(tuple, node["states"]))
    if "witness" in node:
        yield run
    for child in node.get("children", ()):
        yield from (run + rest for rest in _streams(child))


def _narrowing(cls: FunctionClass, poll: Poll) -> Callable[[Stream], Function | None]:
    def witness(stream: Stream) -> Function | None:
        poll()
        space = cls.spaces.everything
        for x, y in itertools.pairwise(stream):
            if (space := cls.spaces.narrow(space, x, y)) is None:
                return None
        return cls.spaces.witness(space)

    return witness


def _solving(
    cls: FunctionClass, streams: list[Stream], poll: Poll
) -> Callable[[Stream], Function | None]:
    """Each step that some stream takes is a probe."""
    steps = list(dict.fromkeys(itertools.chain(*map(itertools.pairwise, streams))))
    probe = {step: 1 << number for number, step in enumerate(steps)}
    images = columns_of([y for _, y in steps])
    parts = ClassParts(cls).at(Probes([x for x, _ in steps]), poll)

    def witness(stream: Stream) -> Function | None:
        poll()
        care, filling = sum({probe[step] for step in itertools.pairwise(stream)}), dict[int, int]()
        for part in parts:
            if (rule := part.rules.find([images[node] for node in part.outputs], care)) is None:
                return None
            filling |= part.filling(rule)
        return filled(cls, filling)

    return witness
