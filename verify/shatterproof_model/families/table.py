"""A class given by listing its functions."""

from shatterproof_model.circuits.table import Table
from shatterproof_model.keys import Key

KEYS = dict.fromkeys(("states", "names", "rows"), Key(list, required=True))


def build(states: list[str], names: list[str], rows: list[list[str]]) -> Table:
    return Table(states, names, rows)
