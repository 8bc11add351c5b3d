"""Rules as decision diagrams, from AEON. Its calls cannot be stopped, so each is kept small."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from biodivine_aeon import Bdd, BddVariableSet

from shatterproof.inputs.network.model import (
    AtLeast,
    Formula,
    KnownFunction,
    Regulation,
    Unknown,
    nodes_in,
    unknowns_in,
)
from shatterproof_model.errors import TooLarge
from shatterproof_model.terms import Poll

MAX_DIAGRAM_NODES = 1 << 18
MAX_VARIABLES = 60_000  # AEON numbers them with 16 bits


class Diagrams:
    """The variables are the nodes that some formulas read, and then the unknowns' table rows."""

    def __init__(self, formulas: Iterable[Formula], poll: Poll) -> None:
        steps = [step for formula in formulas for step in formula]
        self.nodes, self.poll = nodes_in(steps), poll
        self.rows: dict[Unknown, range] = {}
        self.size = len(self.nodes)
        for unknown in unknowns_in(steps):
            self.rows[unknown] = range(self.size, self.size + (1 << unknown.arity))
            self.size = self.rows[unknown].stop
        if self.size > MAX_VARIABLES:
            raise TooLarge(f"it is tied to unknowns with over {MAX_VARIABLES} rows in their tables")
        self.context = BddVariableSet(self.size)
        self.variables = self.context.variable_ids()
        self.wires = {node: wire for wire, node in enumerate(self.nodes)}
        self.false, self.true = self.context.mk_false(), self.context.mk_true()

    def of(self, formula: Formula) -> Bdd:
        values: list[Bdd] = []
        for step in formula:
            if isinstance(step, str):
                values.append(self._literal(self.wires[step]))
                continue
            first = len(values) - step.arity
            values[first:] = [self._applied(step, values[first:])]
        return values[0]

    def reads(self, rule: Bdd) -> list[str]:
        """The nodes that the rule depends on, in alphabetical order."""
        wires = map(int, rule.support_set())
        return sorted(self.nodes[wire] for wire in wires if wire < len(self.nodes))

    def sign(self, rule: Bdd, node: str) -> int:
        """Of a node that a given rule reads: 1 or -1 if it pushes only one way, and else 0."""
        rises, falls = self._changes(rule, node)
        return falls.is_false() - rises.is_false()

    def meeting(self, rule: Bdd, node: str, regulation: Regulation) -> Bdd:
        """The choices of the unknowns with which the node regulates the rule as declared."""
        rises, falls = map(self.in_some_state, self._changes(rule, node))
        required = self.either(rises, falls) if regulation.matters else self.true
        forbidden = {1: falls, -1: rises, 0: self.false}[regulation.sign]
        return self.both(required, forbidden.l_not())

    def in_some_state(self, condition: Bdd) -> Bdd:
        for node in self.reads(condition):
            condition = self.either(*self._cases(condition, node))
        return condition

    def count(self, choices: Bdd) -> int:
        return choices.cardinality() >> len(self.nodes)

    def listed(self, choices: Bdd) -> list[list[bool]]:
        """For each choice of the unknowns, a value for every variable."""
        fixed = dict.fromkeys(self.variables[: len(self.nodes)], False)
        found = []
        for valuation in choices.r_select(fixed).valuation_iterator():
            self.poll()
            found.append(valuation.values())
        return found

    def both(self, left: Bdd, right: Bdd) -> Bdd:
        return self._limited(left.l_and, right)

    def either(self, left: Bdd, right: Bdd) -> Bdd:
        return self._limited(left.l_or, right)

    def _limited(self, operation: Callable[[Bdd, int], Bdd], right: Bdd) -> Bdd:
        self.poll()
        try:
            return operation(right, MAX_DIAGRAM_NODES)
        except InterruptedError:
            raise TooLarge(f"its decision diagram passes {MAX_DIAGRAM_NODES} nodes") from None

    def _literal(self, wire: int) -> Bdd:
        return self.context.mk_literal(self.variables[wire], True)

    def _choose(self, condition: Bdd, low: Bdd, high: Bdd) -> Bdd:
        return self.either(self.both(condition, high), self.both(condition.l_not(), low))

    def _applied(self, step: KnownFunction | AtLeast | Unknown, inputs: Sequence[Bdd]) -> Bdd:
        if isinstance(step, AtLeast):
            return self._at_least(step.least, inputs)
        if isinstance(step, KnownFunction):
            table = [self.true if value else self.false for value in step.table]
        else:
            table = list(map(self._literal, self.rows[step]))
        for condition in reversed(inputs):  # each halves the table
            half = len(table) // 2
            table = [self._choose(condition, table[k], table[half + k]) for k in range(half)]
        return table[0]

    def _at_least(self, least: int, inputs: Sequence[Bdd]) -> Bdd:
        """`reached[k]` says that k of the inputs so far are on, for each k that can still count."""
        reached = {0: self.true}
        for seen, condition in enumerate(inputs, 1):
            counts = range(max(1, least - len(inputs) + seen), min(seen, least) + 1)
            for k in reversed(counts):
                just_now = self.both(reached[k - 1], condition)
                reached[k] = self.either(reached.get(k, self.false), just_now)
        return reached.get(least, self.false)

    def _cases(self, diagram: Bdd, node: str) -> tuple[Bdd, Bdd]:
        if node not in self.wires:
            return diagram, diagram
        variable = self.variables[self.wires[node]]
        return diagram.r_restrict({variable: False}), diagram.r_restrict({variable: True})

    def _changes(self, rule: Bdd, node: str) -> tuple[Bdd, Bdd]:
        """Where turning the node on turns the rule on, and where it turns it off."""
        off, on = self._cases(rule, node)
        return self.both(on, off.l_not()), self.both(off, on.l_not())


def folded(diagram: Bdd, leaves: list[Any], branch: Callable[[int, Any, Any], Any]) -> Any:
    """A diagram lists `variable,low,high`, children first, after its leaves false and true."""
    values = leaves[: diagram.node_count()]
    for node in diagram.data_string().strip("|").split("|")[2:]:
        variable, low, high = map(int, node.split(","))
        values.append(branch(variable, values[low], values[high]))
    return values[-1]
