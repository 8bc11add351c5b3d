"""A class given by listing its functions."""

from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof_model.circuits.coding import Coding, digit_width, read_digits
from shatterproof_model.circuits.symbolic import Bit, Builder
from shatterproof_model.errors import TooLarge

MAX_CIRCUIT_CELLS = 1 << 17


@dataclass(frozen=True)
class Table:
    """`rows[f][x]` is the image of `states[x]` under the function called `names[f]`."""

    states: Sequence[str]
    names: Sequence[str]
    rows: Sequence[Sequence[str]]

    def coding(self) -> Coding:
        """The parameters spell a row's number in binary, and the state bits a column's."""
        functions, states = len(self.rows), len(self.states)
        if functions * states > MAX_CIRCUIT_CELLS:
            raise TooLarge(f"a table of more than {MAX_CIRCUIT_CELLS} cells has no circuit")
        builder = Builder(digit_width(functions), digit_width(states))
        number = {state: x for x, state in enumerate(self.states)}

        def spells(bits: list[Bit], value: int) -> Bit:
            return builder.all(b if value >> place & 1 else ~b for place, b in enumerate(bits))

        is_row = [spells(builder.parameters, f) for f in range(functions)]
        member = builder.integer(builder.parameters) < functions
        cases: list[list[Bit]] = [[] for _ in builder.state]
        for x, column in enumerate(zip(*self.rows, strict=True)):
            is_column = spells(builder.state, x)
            for place, ways in enumerate(cases):
                ones = (is_row[f] for f, y in enumerate(column) if number[y] >> place & 1)
                ways.append(is_column & builder.any(ones))
        return Coding(
            builder.circuit([builder.any(ways) for ways in cases], member),
            lambda bits: self.names[read_digits(bits, functions)[0]],
            states,
            names=self.states,
        )
