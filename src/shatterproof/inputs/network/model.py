"""A Boolean network as a file states it, whatever the format."""

from dataclasses import dataclass, field
from typing import NamedTuple

from shatterproof.inputs.text import Place


class KnownFunction(NamedTuple):
    """A given function. Its table has a row for each pattern, and the first input counts least."""

    table: tuple[int, ...]

    @property
    def arity(self) -> int:
        return len(self.table).bit_length() - 1


class AtLeast(NamedTuple):
    least: int
    arity: int


class Unknown(NamedTuple):
    """An unknown function. That of a node with no rule is named `$node`."""

    name: str
    arity: int


Step = str | KnownFunction | AtLeast | Unknown  # text is a node's name
Formula = list[Step]  # each step after its inputs, so that no depth of brackets needs recursion

FALSE, TRUE, NOT = KnownFunction((0,)), KnownFunction((1,)), KnownFunction((1, 0))
AND, OR, XOR = KnownFunction((0, 0, 0, 1)), KnownFunction((0, 1, 1, 1)), KnownFunction((0, 1, 1, 0))
IMPLIES, IFF = KnownFunction((1, 0, 1, 1)), KnownFunction((1, 0, 0, 1))


class Regulation(NamedTuple):
    sign: int  # 1, -1, or 0 for either
    matters: bool  # whether it must change the rule's value in some state


@dataclass
class NodeEntry:
    place: Place
    rule: Formula | None = None
    regulators: dict[str, Regulation] = field(default_factory=dict)
    conflict: Formula | None = None  # where the file gives the node both values


Model = dict[str, NodeEntry]


def nodes_in(formula: Formula) -> list[str]:
    return list(dict.fromkeys(step for step in formula if isinstance(step, str)))


def unknowns_in(formula: Formula) -> list[Unknown]:
    return sorted({step for step in formula if isinstance(step, Unknown)})
