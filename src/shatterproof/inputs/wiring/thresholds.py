"""A wiring's thresholds: a file of `node value` lines."""

import re
from collections.abc import Collection

from shatterproof.inputs import text as texts
from shatterproof.inputs.text import fault, likeness, split
from shatterproof.inputs.wiring.sheets import Sheet
from shatterproof.inputs.wiring.weights import is_number, read_weight
from shatterproof_model.errors import InputError, brief
from shatterproof_model.terms import Poll

MAX_BYTES = 1 << 20


def read(path: str, nodes: Collection[str], poll: Poll) -> dict[str, str]:
    """Each threshold that the file gives, as a certificate spells it."""
    sheet, found = Sheet(path, texts.read_text(path, MAX_BYTES), {}, poll), dict[str, str]()
    alike = set(map(likeness, nodes))
    for number, line in sheet.lines.items():
        splits = [split(line, separator) for separator in texts.SEPARATORS]
        cells = next((cells for cells in splits if len(cells) > 1 and cells[0] in nodes), None)
        if cells is None:
            named = [cells[0] for cells in splits if len(cells) == 2 and is_number(cells[1])]
            words = re.split(r"[\s,;]+", line.replace('"', " ").strip(" ,;\t"))
            if found or is_number(words[-1]) or likeness(words[0]) in alike:
                stranger = named and f"{brief(named[0])} is not a node of the wiring"
                raise fault(path, number, stranger or "the line must hold a node and a number")
            continue  # a title or a header
        if len(cells) > 2 or not is_number(cells[1]):
            cause = f"{brief(cells[0])} needs one number as its threshold, not {brief(cells[1:])}"
            raise fault(path, number, cause)
        try:
            value = read_weight(cells[1])
        except InputError as error:
            raise fault(path, number, str(error).replace("weight", "threshold", 1)) from None
        if found.setdefault(cells[0], value) != value:
            raise fault(path, number, f"{brief(cells[0])} has two different thresholds")
    if not found:
        raise InputError(f"{path} has no line with a node of the wiring and its threshold")
    sheet.check_comments(dict.fromkeys(nodes, 0))
    return found
