"""The circuit of a class, or of a network's nodes, that is small enough to tabulate."""

import itertools
from collections.abc import Callable, Iterable, Sequence

from shatterproof_model.circuits.coding import Coding, chunks, digit_width, read_digits
from shatterproof_model.circuits.symbolic import Bit, Builder
from shatterproof_model.errors import TooLarge
from shatterproof_model.spaces import TabledFactor
from shatterproof_model.terms import Function, State

MAX_CIRCUIT_CELLS = 1 << 17


def table_coding(
    states: Sequence[State],
    members: Iterable[Function],
    count: int,
    apply: Callable[[Function, State], State],
) -> Coding:
    """The parameters spell a member's number in binary, and the state bits a state's."""
    if count * len(states) > MAX_CIRCUIT_CELLS:
        raise TooLarge(f"a table of more than {MAX_CIRCUIT_CELLS} cells has no circuit")
    functions, builder = list(members), Builder(digit_width(count), digit_width(len(states)))
    number = {state: x for x, state in enumerate(states)}

    is_row = [builder.spells(builder.parameters, f) for f in range(count)]
    member = builder.integer(builder.parameters) < count
    cases: list[list[Bit]] = [[] for _ in builder.state]
    for state, x in number.items():
        is_column, column = (
            builder.spells(builder.state, x),
            [number[apply(f, state)] for f in functions],
        )
        for place, ways in enumerate(cases):
            ones = (is_row[f] for f, y in enumerate(column) if y >> place & 1)
            ways.append(is_column & builder.any(ones))
    circuit = builder.circuit([builder.any(ways) for ways in cases], member)
    return Coding(
        circuit, lambda bits: functions[read_digits(bits, count)[0]], len(states), names=states
    )


def network_coding(factors: Sequence[TabledFactor], interchangeable: bool) -> Coding:
    """The parameters spell the number of each node's rule. All nodes have equally many values."""
    if sum(len(factor.cells) for factor in factors) > 8 * MAX_CIRCUIT_CELLS:
        raise TooLarge(f"tables of more than {8 * MAX_CIRCUIT_CELLS} cells have no circuit")
    base, width = factors[0].values, digit_width(factors[0].values)
    ends = list(itertools.accumulate((digit_width(len(f.tables)) for f in factors), initial=0))
    builder = Builder(ends[-1], width * len(factors))
    digits = chunks(builder.state, width)
    has = [[builder.spells(digit, value) for value in range(base)] for digit in digits]
    members, outputs = [], []
    for factor, (begin, end) in zip(factors, itertools.pairwise(ends), strict=True):
        choice = builder.parameters[begin:end]
        members.append(builder.integer(choice) < len(factor.tables))
        is_rule = [builder.spells(choice, rule) for rule in factor.rules]
        patterns = list(itertools.product(*(has[j] for j in reversed(factor.inputs))))
        for place in range(width):
            ways = []
            for p, pattern in enumerate(patterns):
                images = zip(is_rule, factor.cells[p :: len(patterns)], strict=True)
                ones = builder.any(rule for rule, y in images if y >> place & 1)
                ways.append(builder.all(pattern) & ones)
            outputs.append(builder.any(ways))

    def rules(bits: Sequence[int]) -> tuple[int, ...]:
        spans = itertools.pairwise(ends)
        return tuple(read_digits(bits[begin:end], 1 << end - begin)[0] for begin, end in spans)

    circuit = builder.circuit(outputs, builder.all(members))
    return Coding(circuit, rules, base, "nodes" if interchangeable and base == 2 else None)
