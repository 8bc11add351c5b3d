"""A network with k free entries, which stands for a tree of 2^k leaves.

Each free entry is 0 or its weight, as one bit says. Over all choices of the bits at once, a node is
on, off or open. If an open node reads only free entries that are already shown, then by induction
each state depends on shown bits alone. The round that shows a bit gives one node a different value
for each choice of it, whatever came before. So every path forks k times.
See docs/proofs/checker.md.
"""

from dataclasses import dataclass
from typing import NamedTuple

from shatterproof_model.classes.shapes import Weights
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, Poll, Vector, vector
from shatterproof_verify.rejection import Rejected, fields, items, require, whole
from shatterproof_verify.templates import hold_to_claim

MEASURES = {"evolution"}
MAX_WORK = 1 << 38  # bits of packed columns to add up: about two minutes


class Entry(NamedTuple):
    row: int
    column: int
    weight: int


@dataclass(frozen=True)
class Template:
    weights: Weights
    start: Vector
    fixed: list[Entry]
    free: dict[int, Entry]  # by the round that shows the entry, in order

    def cells(self, entry: Entry) -> set[tuple[int, int]]:
        """In a symmetric class an entry stands for its mirror image too."""
        i, j, _ = entry
        return {(i, j), (j, i)} if self.weights.symmetric else {(i, j)}

    def matrix(self, chosen: list[Entry]) -> Function:
        """The network that has the fixed entries and the chosen free ones."""
        rows = [[0] * self.weights.n for _ in range(self.weights.n)]
        for entry in self.fixed + chosen:
            for i, j in self.cells(entry):
                rows[i][j] = entry.weight
        return tuple(map(tuple, rows))


def read_template(problem: Problem, proof: Json) -> Template:
    cls = problem.cls
    if cls.weights is None:
        raise Rejected("proof kind", "a template needs a threshold or wiring class")
    _, start, fixed, free = fields(proof, "a template", "kind", "start", "fixed", "free")

    def entry(raw: Json) -> Entry:
        i, j, weight = items(raw, "an entry", 3)
        require(type(weight) is int and weight, "format", "a weight must be an integer, and not 0")
        return Entry(whole(i, "a row", cls.n), whole(j, "a column", cls.n), weight)

    shown, last = {}, 0
    for raw in items(free, "the free entries"):
        t = whole(items(raw, "a free entry", 4)[0], "a round")
        require(t > last, "branching", "each free entry needs a later round than the one before")
        shown[t], last = entry(raw[1:]), t
    return Template(
        cls.weights, vector(cls.state(start)), list(map(entry, items(fixed, "fixed"))), shown
    )


def lower(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    template = read_template(problem, proof)
    rounds = max(template.free, default=0)
    require(len(template.free) == bound, "branching factor", f"{bound} free entries are needed")
    hold_to_claim(problem, template.start, rounds)
    rows = _fullest_rows(template, poll)
    largest = max((sum(map(abs, row.values())) for row in rows.values()), default=0)
    used = 1 + max((max(i, *row) for i, row in rows.items()), default=0)
    _play(template, rounds, used, largest.bit_length() + 1, poll)


def _fullest_rows(template: Template, poll: Poll) -> dict[int, dict[int, int]]:
    """The matrix with every bit set. If it is in the class, so is any with fewer entries."""
    weights = template.weights
    rows: dict[int, dict[int, int]] = {}
    for entry in [*template.fixed, *template.free.values()]:
        poll()
        for i, j in template.cells(entry):
            row = rows.setdefault(i, {})
            if j in row:
                raise Rejected("shown twice", f"the entry ({i}, {j}) is listed twice")
            row[j] = entry.weight
            if not weights.allows(i, j, entry.weight) or len(row) > weights.degree:
                raise Rejected("membership", f"the entry ({i}, {j}) takes row {i} out of the class")
    return rows


def _play(template: Template, rounds: int, n: int, width: int, poll: Poll) -> None:
    """Follow the first n nodes, which hold all the entries.

    One integer holds a number per node, `width` bits each. A set of nodes uses the top bits.
    """
    top = 1 << width - 1
    node = [top << i * width for i in range(n)]
    everyone = sum(node)
    zero = everyone - (everyone >> width - 1)  # each number is top - 1, so adding 1 sets its top

    # What column j adds to each node's input, and the nodes that read j through an unshown entry.
    exact, fall, rise, fixed_fall, fixed_rise, unshown = ([0] * n for _ in range(6))
    for entry in template.fixed:
        for i, j in template.cells(entry):
            exact[j] += entry.weight << i * width
            (fixed_rise if entry.weight > 0 else fixed_fall)[j] += entry.weight << i * width
    for entry in template.free.values():
        poll()
        for i, j in template.cells(entry):
            (rise if entry.weight > 0 else fall)[j] += entry.weight << i * width
            unshown[j] |= node[i]
    read = sum(node[j] for j in range(n) if exact[j] or unshown[j])

    on = not_off = sum(node[i] for i in range(n) if template.start[i])
    work = 0
    for t in range(1, rounds + 1):
        poll()
        shown = template.free.get(t)
        for i, j in template.cells(shown) if shown else ():
            unshown[j] ^= node[i]
        least, most, at_risk, sources = zero, zero, 0, not_off & read
        while sources:
            j = sources.bit_length() // width - 1
            sources ^= node[j]
            least += fall[j] + (exact[j] if on & node[j] else fixed_fall[j])
            most += rise[j] + (exact[j] if on & node[j] else fixed_rise[j])
            at_risk |= unshown[j]
            work += n * width
        if work > MAX_WORK:
            raise TooLarge("the template is past the limit of work for one check")
        if shown:
            i, j, weight = shown
            low, high = ((sums >> i * width) % (2 * top) - (top - 1) for sums in (least, most))
            if not (on & node[j] and high - abs(weight) <= 0 < low + abs(weight)):
                raise Rejected("masked", f"in round {t}, node {i} does not show entry ({i}, {j})")
        on, not_off = least & everyone, most & everyone
        if leaking := at_risk & (not_off ^ on):
            i = leaking.bit_length() // width - 1
            raise Rejected("shown early", f"in round {t}, node {i} may depend on an unshown entry")
