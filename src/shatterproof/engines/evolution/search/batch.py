"""Positions of the 0/1 threshold networks, one to a lane, and bounds on the favourite's mistakes.

A position is a list of 16-bit *fields*: the six below, the allowed columns of each row, and then
the states x_0, ..., x_t. A *batch* holds one vector per field.
docs/proofs/search.md proves each rule.
"""

from typing import NamedTuple

from shatterproof.engines.evolution.search import lanes as v
from shatterproof.engines.evolution.search.lanes import WIDTH, Lanes, Words
from shatterproof.runtime.compiling import inline

(
    NEED,
    TWINS,
    LIVE,  # the nodes that are not sinks
    SURE,  # the nodes that every answer has on
    OPEN,  # those that may be on or off
    BRANCHING,  # the open nodes that are not merged
    ALLOWED,
) = range(7)


class Batch(NamedTuple):
    n: int
    fields: Words
    doubtful: Words  # per row: the allowed columns that it is not known to read


def new_batch(n: int, rounds: int) -> Batch:
    return Batch(n, v.aligned((ALLOWED + n + rounds + 1) * WIDTH), v.aligned(n * WIDTH))


@inline
def get(batch: Batch, field: int) -> Lanes:
    return v.load(batch.fields, field * WIDTH)


@inline
def put(batch: Batch, field: int, value: Lanes) -> None:
    v.store(batch.fields, field * WIDTH, value)


@inline
def _state(batch: Batch, s: int) -> Lanes:
    return get(batch, ALLOWED + batch.n + s)


@inline
def take_answers(batch: Batch, t: int, y: Lanes) -> None:
    """Move from round t - 1 to round t."""
    x, off = _state(batch, t - 1), v.without(get(batch, BRANCHING), y)
    live, node = v.splat(0), v.splat(1)
    for i in range(batch.n):
        allowed = v.without(get(batch, ALLOWED + i), v.without(x, v.is_zero(off & node)))
        put(batch, ALLOWED + i, allowed)
        live, node = live | allowed, node + node
    mistakes = v.least(v.without(get(batch, OPEN), y), v.splat(1))
    put(batch, NEED, get(batch, NEED) - mistakes)
    put(batch, TWINS, v.without(get(batch, TWINS), y ^ (y + y)))
    put(batch, LIVE, live)
    put(batch, ALLOWED + batch.n + t, y)


@inline
def _readers(batch: Batch, nodes: Lanes) -> Lanes:
    """The rows that are allowed to read one of the nodes."""
    rows, node = v.splat(0), v.splat(1)
    for i in range(batch.n):
        rows = rows | v.without(node, v.is_zero(get(batch, ALLOWED + i) & nodes))
        node = node + node
    return rows


@inline
def _reachable(batch: Batch, nodes: Lanes) -> Lanes:
    while True:
        more = v.without(_readers(batch, nodes), nodes)
        if v.bits(v.is_zero(more)) == (1 << WIDTH) - 1:
            return nodes
        nodes = nodes | more


@inline
def _on_for_ever(batch: Batch, t: int) -> Lanes:
    """The nodes that have been on ever since a state that x_t contains."""
    missing = v.without(get(batch, LIVE), _state(batch, t))
    nodes = v.splat(0)
    for s in range(t):
        nodes = (nodes | v.is_zero(_state(batch, s) & missing)) & _state(batch, s + 1)
    return nodes


@inline
def _read_demands(batch: Batch, t: int, reachable: Lanes) -> Lanes:
    """Set SURE and the doubtful columns. Return the bound of rule 12, on spare columns."""
    x, on_for_ever = _state(batch, t), _on_for_ever(batch, t)
    bound, sure, node = v.splat(0), v.splat(0), v.splat(1)
    for i in range(batch.n):
        allowed = get(batch, ALLOWED + i)
        spare, taken = v.ones(allowed & reachable), v.without(v.splat(0xFFFF), reachable)
        known, met_without_x = v.splat(0), v.splat(0xFFFF)
        for s in range(t):
            # A round that left the node off demands nothing. All ones, with a bit that is no
            # node's, pass none of these tests.
            demand = (_state(batch, s) & allowed) | v.is_zero(_state(batch, s + 1) & node)
            met_without_x = v.least(met_without_x, v.without(demand, x))
            known = known | (demand & v.is_zero(demand & (demand - v.splat(1))))
            disjoint = v.is_zero(demand & taken)
            spare, taken = spare + disjoint, taken | (demand & disjoint)
        v.store(batch.doubtful, i * WIDTH, v.without(allowed, known))
        bound = bound + (spare & v.is_zero(on_for_ever & node))
        sure, node = sure | (node & v.is_zero(met_without_x)), node + node
    put(batch, SURE, sure)
    return bound


@inline
def _bound_by_growth(batch: Batch, t: int, reachable: Lanes, bound: Lanes) -> Lanes:
    """Lower the bound by rule 13, for each earlier state that x_t contains."""
    x, later_cells = _state(batch, t), v.splat(0)
    missing = v.without(get(batch, LIVE), x)
    for s in range(t - 1, -1, -1):
        before, after = _state(batch, s), _state(batch, s + 1)
        cells, node = v.splat(0), v.splat(1)
        for i in range(batch.n):
            cells = cells | (v.load(batch.doubtful, i * WIDTH) & v.is_zero(after & node))
            node = node + node
        cells = v.without(cells & reachable, before)
        total = later_cells + v.ones(v.without(cells, x)) + v.least(cells & x, v.splat(1))
        bound = v.least(bound, total | v.below(v.splat(0), before & missing))
        later_cells = later_cells + v.ones(cells)
    return bound


@inline
def examine(batch: Batch, t: int) -> Lanes:
    """Set SURE and OPEN for round t. Return a bound on the mistakes that are still to come."""
    x = _state(batch, t)
    can_be_on = _readers(batch, x)
    reachable = _reachable(batch, x | can_be_on)
    bound = _read_demands(batch, t, reachable)
    put(batch, OPEN, v.without(can_be_on, get(batch, SURE)))
    return _bound_by_growth(batch, t, reachable, bound)
