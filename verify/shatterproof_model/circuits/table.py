"""The circuit of a class that is small enough to tabulate."""

from collections.abc import Callable, Iterable, Sequence

from shatterproof_model.circuits.coding import Coding, digit_width, read_digits
from shatterproof_model.circuits.symbolic import Bit, Builder
from shatterproof_model.errors import TooLarge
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

    def spells(bits: list[Bit], value: int) -> Bit:
        return builder.all(b if value >> place & 1 else ~b for place, b in enumerate(bits))

    is_row = [spells(builder.parameters, f) for f in range(count)]
    member = builder.integer(builder.parameters) < count
    cases: list[list[Bit]] = [[] for _ in builder.state]
    for state, x in number.items():
        is_column, column = spells(builder.state, x), [number[apply(f, state)] for f in functions]
        for place, ways in enumerate(cases):
            ones = (is_row[f] for f, y in enumerate(column) if y >> place & 1)
            ways.append(is_column & builder.any(ones))
    circuit = builder.circuit([builder.any(ways) for ways in cases], member)
    return Coding(
        circuit, lambda bits: functions[read_digits(bits, count)[0]], len(states), names=states
    )
