"""A class given by listing its functions."""

from shatterproof_model.classes.shapes import FunctionTable
from shatterproof_model.classes.table import TableClass
from shatterproof_model.keys import Key

KEYS = dict.fromkeys(("states", "names", "rows"), Key(list, required=True))
KEYS["classifier"] = Key(bool, default=False)  # its cells are labels, even if they read as states
KEYS["unused"] = Key()  # a classifier's further label, which only a wrong round can show


def build(
    states: list[str], names: list[str], rows: list[list[str]], classifier: bool, unused: int | None
) -> TableClass:
    table = TableClass(FunctionTable(states, names, rows))
    table.dynamical &= not classifier
    if unused is not None and not table.dynamical:
        table.labels.add(str(unused))
    return table
