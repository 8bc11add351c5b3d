"""Tree proofs, built from the witness functions that an engine found."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any

from shatterproof_model.spaces import Space, VersionSpaces
from shatterproof_model.terms import Function, Json, State, Vector

# Numbers in all the witnesses of a tree. A larger one could not be saved within two seconds.
MAX_TREE_ENTRIES = 10_000_000


def tree_proof(root: Json) -> Json:
    return {"kind": "tree", "root": root}


def tree_from_streams(streams: Iterable[tuple[Iterable[State], Function]]) -> tuple[int, Json]:
    """The largest branching factor among streams from one start, and a tree proof of it.

    Each stream comes with a function that produces it.
    """
    # The trie of the streams. A node's children come after it, so no recursion is needed.
    states: list[State | None] = [None]
    children: list[dict[State, int]] = [{}]
    witnesses: list[Function] = [None]
    for stream, witness in streams:
        node = 0
        for state in stream:
            node = children[node].setdefault(state, len(states))
            if node == len(states):
                states.append(state)
                children.append({})
                witnesses.append(witness)
    strahler = [0] * len(states)
    for node in reversed(range(len(states))):
        below = sorted((strahler[child] for child in children[node].values()), reverse=True)
        strahler[node] = max(below[0], below[1] + 1) if len(below) > 1 else sum(below)

    def subtree(node: int, need: int) -> Json:
        run = [states[node]]
        while need:
            hard = [child for child in children[node].values() if strahler[child] >= need - 1]
            if len(hard) > 1:
                return {"states": run, "children": [subtree(child, need - 1) for child in hard[:2]]}
            [node] = hard
            run.append(states[node])
        return {"states": run, "witness": witnesses[node]}

    [root] = children[0].values()
    return strahler[root], tree_proof(subtree(root, strahler[root]))


def respelled(
    node: Json, state: Callable[[Any], Any], witness: Callable[[Function], Function]
) -> Json:
    """The same subtree, with each state and each witness written another way."""
    states = list(map(state, node["states"]))
    if "witness" in node:
        return {"states": states, "witness": witness(node["witness"])}
    return {"states": states, "children": [respelled(c, state, witness) for c in node["children"]]}


def relabelled(proof: Json, start: Vector, spaces: VersionSpaces) -> Json:
    """Permute the nodes of a network's tree, found with the ones first, to begin at `start`."""
    ones_first = sorted(range(len(start)), key=lambda node: -start[node])
    sources = sorted(range(len(start)), key=ones_first.__getitem__)

    def subtree(node: Json, space: Space, before: list[Vector]) -> Json:
        states = [tuple([x[source] for source in sources]) for x in node["states"]]
        for x, y in itertools.pairwise(before + states):
            space = spaces.narrow(space, x, y)
        if "children" in node:
            children = [subtree(child, space, states[-1:]) for child in node["children"]]
            return {"states": states, "children": children}
        return {"states": states, "witness": spaces.witness(space)}

    return tree_proof(subtree(proof["root"], spaces.everything, []))
