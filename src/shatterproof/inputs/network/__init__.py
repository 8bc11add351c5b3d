"""`network:PATH`: every completion of a partially specified Boolean network, updated in step."""

import importlib.util
from pathlib import PurePath

from shatterproof.inputs import text as texts
from shatterproof.numerals import counted
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, brief
from shatterproof_model.keys import MAX_NODES
from shatterproof_model.terms import Poll

KEYS = ("unknown", "format")
MAX_BYTES = 4 << 20


def read(path: str, poll: Poll = lambda: None, **keys: str) -> FunctionClass:
    if importlib.util.find_spec("biodivine_aeon") is None:
        raise InputError('network: needs the network extra: pip install ".[network]" in a clone')

    from shatterproof.inputs.network.completions import completions
    from shatterproof.inputs.network.sbml import read_sbml
    from shatterproof.inputs.network.text_files import read_aeon, read_bnet

    readers = {"aeon": read_aeon, "bnet": read_bnet, "sbml": read_sbml, "xml": read_sbml}
    reader = readers.get(keys.get("format", PurePath(path).suffix[1:]).lower())
    if reader is None:
        raise InputError(f"{path} must end in .aeon, .bnet or .sbml, or have one as its format=")
    model = reader(path, texts.read_text(path, MAX_BYTES), poll)
    if not 1 <= len(model) <= MAX_NODES:
        raise InputError(f"a network must have from 1 to {MAX_NODES} nodes, not {len(model)}")
    listed = {name.strip() for name in keys["unknown"].split("+")} if "unknown" in keys else set()
    forgotten = set(model) if listed == {"all"} else listed
    for name in sorted(forgotten - model.keys()):
        raise InputError(f"unknown= names {brief(name)}, but the nodes are {brief(sorted(model))}")
    cls, count, unknown = completions(path, model, forgotten, poll)
    rules = f"{counted(unknown, 'rule')} unknown" if unknown else "every rule given"
    amount = f"2^{count.bit_length() - 1} completions or more"
    amount = counted(count, "completion") if count < 10**15 else amount
    cls.reading = f"{counted(cls.n, 'node')}, {rules}, and {amount}"
    if free := sorted(name for name, node in model.items() if not (node.rule or node.regulators)):
        cls.reading += f"; the unknown constants are {brief(', '.join(free))}"
    return cls
