"""A class given by listing its functions."""

from shatterproof_model.classes.shapes import Table
from shatterproof_model.classes.table import TableClass
from shatterproof_model.keys import Key

KEYS = dict.fromkeys(("states", "names", "rows"), Key(list, required=True))
KEYS["classifier"] = Key(bool, default=False)  # its cells are labels, even if they read as states


def build(
    states: list[str], names: list[str], rows: list[list[str]], classifier: bool
) -> TableClass:
    table = TableClass(Table(states, names, rows))
    table.dynamical &= not classifier
    return table
