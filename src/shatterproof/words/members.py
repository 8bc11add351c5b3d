"""A member in words. By default: what it is called and, if the states are few, their images."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from shatterproof.words.classes import as_wide_as_window
from shatterproof.words.nodes import rule_of
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.shapes import Linear
from shatterproof_model.terms import Function

MOST_IMAGES = 32


class Part(NamedTuple):
    """One line of a member. Every member of a class has the same parts, in the same order.

    A part may list `terms`. In a matrix, part i has term j if the entry (i, j) is not 0.
    """

    text: str  # the whole line, if it has no terms
    terms: Mapping[int, str] = {}
    frame: tuple[str, str, str] = ("", "", "")  # what goes before, between and after the terms

    def __str__(self) -> str:
        before, between, after = self.frame
        return before + between.join(self.terms.values()) + after if self.terms else self.text


def describe_member(cls: FunctionClass, function: Function) -> list[Part]:
    if cls.order > 1:
        return describe_member(as_wide_as_window(cls), function)
    if own := FAMILIES.get(cls.family):
        return own(cls, function)
    if cls.linear:
        return _linear(cls, cls.linear, function)
    if cls.weights:
        term = "node {} (weight {})" if cls.weights.signed else "node {}"
        return [
            _reads(f"node {i}", {j: term.format(j, w) for j, w in enumerate(row) if w})
            for i, row in enumerate(function)
        ]
    few = cls.state_count is not None and cls.state_count <= MOST_IMAGES
    steps = [(x, cls.apply(function, x)) for x in (cls.states() if few else ())]
    names = cls.captions.member(function)
    names = names if cls.captions.bits else [f"the member {names[0]}"]
    return list(map(Part, names + [f"{cls.show(x)} → {cls.show(y)}" for x, y in steps]))


def _reads(node: str, inputs: Mapping[int, str]) -> Part:
    return Part(f"{node} reads no node", inputs, (f"{node} reads ", ", ", ""))


def _linear(cls: FunctionClass, maps: Linear, matrix: Function) -> list[Part]:
    def term(j: int, entry: int) -> str:
        return f"x[{j}]" if entry == 1 else f"({entry})·x[{j}]" if entry < 0 else f"{entry}·x[{j}]"

    ending = f" in GF({cls.base})" if maps.ring.polynomial else f" (mod {cls.base})"
    return [
        Part(
            f"next x[{i}] = 0",
            {j: term(j, entry) for j, entry in enumerate(row) if entry},
            (f"next x[{i}] = ", " + ", ending if cls.base else ""),
        )
        for i, row in enumerate(matrix)
    ]


def _automaton(cls: FunctionClass, bits: Function) -> list[Part]:
    number = sum(bit << k for k, bit in enumerate(bits))
    cases = (f"{k:03b} → {bits[k]}" for k in reversed(range(8)))
    return list(map(Part, [f"Wolfram's rule {number}", *cases]))


def _decision_list(cls: FunctionClass, bits: Function) -> list[Part]:
    width, parts = 2 + (cls.n - 1).bit_length(), list[Part]()
    for at in range(0, len(bits) - 1, width):
        a, b, *index = bits[at : at + width]
        i = sum(bit << place for place, bit in enumerate(index))
        parts.append(Part(f"clause {len(parts) + 1}: if x[{i}] = {a} then {b}"))
    return [*parts, Part(f"otherwise {bits[-1]}")]


def _disjunction(cls: FunctionClass, bits: Function) -> list[Part]:
    used = {i: f"x[{i}]" for i, bit in enumerate(bits) if bit}
    return [Part("label = 0", used, ("label = ", " or ", ""))]


def _rules(cls: FunctionClass, rules: Function) -> list[Part]:
    own = [f"the member {cls.captions.member(rules)[0]}"] if cls.captions.functions else []
    return list(map(Part, own + [rule_of(cls, i, rule) for i, rule in enumerate(rules)]))


def _voters(cls: FunctionClass, leaders: Function) -> list[Part]:
    return [Part(f"voter {i} follows voter {leader}") for i, leader in enumerate(leaders)]


def _wiring(cls: FunctionClass, matrix: Function) -> list[Part]:
    """The weights are the file's own, not the matrix's, which are scaled."""
    own, names = {(a, b): w for a, b, w in cls.description["edges"]}, cls.nodes or ()
    return [
        _reads(b, {j: f"{a} (weight {own[a, b]})" for j, a in enumerate(names) if row[j]})
        for b, row in zip(names, matrix, strict=True)
    ]


FAMILIES: dict[str, Callable[[FunctionClass, Function], list[Part]]] = {
    "automaton": _automaton,
    "decision-list": _decision_list,
    "disjunction": _disjunction,
    "rules": _rules,
    "voter": _voters,
    "wiring": _wiring,
}
