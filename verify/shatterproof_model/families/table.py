"""A class given by listing its functions."""

from shatterproof_model.classes.shapes import Table
from shatterproof_model.classes.table import TableClass
from shatterproof_model.keys import Key

KEYS = dict.fromkeys(("states", "names", "rows"), Key(list, required=True))


def build(states: list[str], names: list[str], rows: list[list[str]]) -> TableClass:
    return TableClass(Table(states, names, rows))
