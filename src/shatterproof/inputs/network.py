"""`network:PATH`: every completion of a partially specified Boolean network, updated in step.

AEON reads the file and says which completions meet its constraints. Its own dynamics are not used.
"""

import importlib.util
import re
from pathlib import PurePath
from typing import Any

from shatterproof.inputs import text as texts
from shatterproof.inputs.text import counted
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.keys import MAX_NODES
from shatterproof_model.terms import Poll

KEYS = ("unknown", "format")
FORMATS = {"aeon": "aeon", "bnet": "bnet", "sbml": "sbml", "xml": "sbml"}
MAX_BYTES = 4 << 20
MAX_OPERATORS = 4000  # in one rule; AEON's parsers recurse, and crash the process on far more
MAX_UNKNOWN_INPUTS = 5  # of 6 inputs there are millions of monotone functions alone


def read(path: str, poll: Poll = lambda: None, **keys: str) -> FunctionClass:
    if importlib.util.find_spec("biodivine_aeon") is None:
        raise InputError('network: needs the network extra: pip install ".[network]" in a clone')
    form = FORMATS.get(keys.get("format", PurePath(path).suffix[1:]).lower())
    if form is None:
        raise InputError(f"{path} must end in .aeon, .bnet or .sbml, or have one as its format=")
    text = texts.read_text(path, MAX_BYTES)
    rules = text.split("transition>" if form == "sbml" else "\n")
    operators = re.compile(r"<(?:\w+:)?(?:apply|ci)\b" if form == "sbml" else r"[&|^(!=]")
    if any(len(operators.findall(rule)) > MAX_OPERATORS for rule in rules):
        raise TooLarge(f"{path} has a rule of more than {MAX_OPERATORS} operators")

    from shatterproof.inputs.completions import completions

    try:
        network = _forgetting(_parsed(text, form), keys.get("unknown"))
        cls, count = completions(network, poll)
    except RuntimeError as error:
        cause = " ".join(str(error).split())[:300]
        raise InputError(f"{path} is not a valid {form} network: {cause}") from None
    unknown = sum(
        bool(network.get_update_function(v).support_parameters()) for v in cls.nodes or ()
    )
    rules_unknown = f"{counted(unknown, 'rule')} unknown" if unknown else "every rule given"
    amount = (
        counted(count, "completion")
        if count < 10**15
        else f"2^{count.bit_length() - 1} completions or more"
    )
    cls.reading = f"{counted(cls.n, 'node')}, {rules_unknown}, and {amount}"
    return cls


def _parsed(text: str, form: str) -> Any:
    from biodivine_aeon import BooleanNetwork

    if form == "sbml":
        return BooleanNetwork.from_sbml(text.strip())
    lines = (line.partition("#")[0].strip() for line in text.split("\n"))
    text = "\n".join(" ".join(line.split()) for line in lines if line.strip(",; \t"))
    return BooleanNetwork.from_aeon(text) if form == "aeon" else BooleanNetwork.from_bnet(text)


def _forgetting(network: Any, unknown: str | None) -> Any:
    """The network with those rules forgotten, and with a name for every unknown function.

    A rule that is given in full says itself which regulators matter, and with which signs.
    """
    from biodivine_aeon import BooleanNetwork

    names = network.variable_names()
    if not 1 <= len(names) <= MAX_NODES:
        raise InputError(f"a network must have from 1 to {MAX_NODES} nodes, not {len(names)}")
    listed = [] if unknown is None else [name.strip() for name in unknown.split("+")]
    forgotten = names if listed == ["all"] else listed
    for name in sorted(set(forgotten) - set(names)):
        raise InputError(f"unknown= names {brief(name)}, but the nodes are {brief(names)}")
    rules = {name: network.get_update_function(name) for name in names}
    given = {name for name, rule in rules.items() if rule and not rule.support_parameters()}
    _limit_inputs(network)
    inferred = network.remove_regulation_constraints().infer_valid_graph()
    regulations = [
        regulation | {end: names[int(regulation[end])] for end in ("source", "target")}
        for source, is_given in ((inferred, True), (network, False))
        for regulation in source.regulations()
        if (names[int(regulation["target"])] in given) == is_given
    ]
    kept = {
        name: str(inferred.get_update_function(name) if name in given else rule)
        for name, rule in rules.items()
        if rule and name not in forgotten
    }
    parameters = network.explicit_parameters().items()
    named = [(network.get_explicit_parameter_name(p), arity) for p, arity in parameters]
    changed = BooleanNetwork(names, regulations, named, kept).prune_unused_parameters()
    _limit_inputs(changed)
    return changed.name_implicit_parameters()


def _limit_inputs(network: Any) -> None:
    unknowns = [
        *((network.get_variable_name(v), k) for v, k in network.implicit_parameters().items()),
        *(
            (network.get_explicit_parameter_name(p), k)
            for p, k in network.explicit_parameters().items()
        ),
    ]
    for name, inputs in unknowns:
        if inputs > MAX_UNKNOWN_INPUTS:
            limit = f"an unknown function may have at most {MAX_UNKNOWN_INPUTS}"
            raise TooLarge(f"{brief(name)} has {inputs} inputs, and {limit}")
