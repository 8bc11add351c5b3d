"""Small classes, and plain ways to ask a solver, shared by the tests of the solver engines."""

import functools

from hypothesis import strategies as st
from pysat.solvers import Cadical195

from enumeration import all_functions, evolution_complexity, tables, wirings
from shatterproof import get_class

NAMED = [
    "threshold:n=1",
    "threshold:n=2",
    "threshold:n=3",
    "threshold:n=3,degree=0",
    "threshold:n=3,degree=1",
    "threshold:n=2,weights=signed",
    "threshold:n=3,weights=signed,degree=1",
    "threshold:n=3,symmetric=true",
    "threshold:n=4,symmetric=true,degree=2",
    "threshold:n=3,symmetric=true,weights=signed",
    "gf:n=1,q=7",
    "gf:n=2",
    "gf:n=3",
    "gf:n=3,rank=0",
    "gf:n=3,rank=1",
    "gf:n=3,rank=2",
    "gf:n=2,q=3",
    "gf:n=2,q=3,rank=1",
    "gf:n=2,q=5,rank=1",
    "automaton:n=1",
    "automaton:n=3",
]

named_class = functools.cache(get_class)


@st.composite
def circuits(draw):
    """A random embedded circuit, whose membership is a gate over two parameters."""
    parameters, n = draw(st.integers(2, 5)), draw(st.integers(1, 3))
    first = 1 + parameters + n
    gates = [["and", 2, 4]]
    for wire in range(first + 1, first + 1 + draw(st.integers(2, 12))):
        literal = st.integers(0, 2 * wire - 1)
        gates.append([draw(st.sampled_from(["and", "xor"])), draw(literal), draw(literal)])
    outputs = st.lists(st.integers(0, 2 * (first + len(gates)) - 1), min_size=n, max_size=n)
    circuit = {"parameters": parameters, "state": n, "gates": gates, "outputs": draw(outputs)}
    circuit |= {"member": 2 * first + 1, "classifier": False, "example": [0] * parameters}
    return get_class({"family": "python", "circuit": circuit})


@st.composite
def games(draw):
    """A class, a horizon or None, a start or None, and the value by enumeration."""
    named = st.sampled_from(NAMED).map(named_class)
    cls = draw(st.one_of(named, tables(), wirings(), circuits()))
    horizon = draw(st.none() | st.integers(0, 5))
    start = draw(st.none() | st.sampled_from(list(cls.states())))
    return cls, horizon, start, value(cls, horizon, start)


@functools.cache
def value(cls, horizon=None, start=None):
    return evolution_complexity(cls, horizon, start, all_functions(cls))


def satisfiable(clauses):
    with Cadical195() as solver:
        for clause in clauses:
            solver.add_clause(clause)
        return solver.solve()
