"""A class given by listing its functions."""

from shatterproof_encodings.keys import Key
from shatterproof_encodings.table import Table

KEYS = dict.fromkeys(("states", "names", "rows"), Key(list, required=True))


def build(states: list[str], names: list[str], rows: list[list[str]]) -> Table:
    return Table(states, names, rows)
