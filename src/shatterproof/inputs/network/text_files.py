"""The two formats that have a rule to a line: AEON's .aeon and BoolNet's .bnet."""

import re
from collections.abc import Iterator

from shatterproof.inputs import text as texts
from shatterproof.inputs.network import formulas
from shatterproof.inputs.network.formulas import CONSTANTS, NAME
from shatterproof.inputs.network.model import (
    NOT,
    AtLeast,
    Formula,
    KnownFunction,
    Model,
    NodeEntry,
    Regulation,
    Unknown,
    nodes_in,
    unknowns_in,
)
from shatterproof.inputs.text import Place, fault, unsupported
from shatterproof_model.errors import InputError, brief
from shatterproof_model.terms import Poll

AEON_RULE = re.compile(rf"\$\s*({NAME})\s*:(.*)")
AEON_ARROW = re.compile(rf"({NAME})\s*-([>|?])(\??)\s*({NAME})")
SIGNS = {">": 1, "|": -1, "?": 0}
# Other annotations, such as a sketch's properties, narrow the completions.
ANNOTATION = re.compile(r"#!\s*(\w+)\s*:")
HARMLESS = ("name", "description", "layout", "position", "variable", "regulation")

BNET_HEADER = re.compile(r"(?i)targets\s*[,;\t]\s*(factor|function)s(\s*[,;\t]\s*(?P<more>.*))?")
HEADINGS = re.compile(r"(?i)(target|node|gene|variable)s?\W+(factor|function|rule|formula)s?")
BNET_RULE = re.compile(rf"({NAME})\s*[,;\t](.*)")
PROBABILITY = re.compile(r"(.*)[,;\t]\s*([0-9.]+)")
TEMPORAL = re.compile(r"(?i)\[.*?\]|\btime(is|lt|gt)(?=\s*\()")


def read_aeon(path: str, text: str, poll: Poll) -> Model:
    for number, line in enumerate(text.split("\n"), 1):
        if (note := ANNOTATION.match(line.strip())) and note[1].lower() not in HARMLESS:
            advice = "delete it to allow every completion that the arrows allow"
            raise unsupported(path, number, f"the annotation {brief(note[1])}", advice)
    model: Model = {}
    for number, line in _lines(text, poll):
        if rule := AEON_RULE.fullmatch(line):
            _add_rule(path, number, model, rule[1], rule[2], _unknown_call)
        elif arrow := AEON_ARROW.fullmatch(line):
            source, sign, optional, target = arrow.groups()
            model.setdefault(source, NodeEntry(number))
            regulators = model.setdefault(target, NodeEntry(number)).regulators
            regulation = Regulation(SIGNS[sign], not optional)
            if regulators.setdefault(source, regulation) != regulation:
                raise fault(path, number, f"an earlier line has another arrow for {brief(line)}")
        else:
            cause = "is neither an arrow such as a -> b, nor a rule such as $b: !a"
            raise fault(path, number, f"{brief(line)} {cause}")
    for node in model.values():
        if node.rule:  # a name that is no node is an unknown constant
            steps = node.rule
            node.rule = [Unknown(s, 0) if type(s) is str and s not in model else s for s in steps]
    _check_names(path, text, model)
    return model


def read_bnet(path: str, text: str, poll: Poll) -> Model:
    lines = {number: line.replace('"', " ").strip(",; \t") for number, line in _lines(text, poll)}
    top = next((number for number, line in lines.items() if BNET_HEADER.fullmatch(line)), 0)
    header = BNET_HEADER.fullmatch(lines.get(top, ""))
    more = header and header["more"]
    if more and more.lower() != "probabilities":
        raise unsupported(path, top, f"the column {brief(more)}")
    model: Model = {}
    for number, line in lines.items():
        poll()
        if number < top and _is_rule(line):
            raise fault(path, number, "this may be a rule, but it is not below the header")
        if number <= top or not line:
            continue
        if BNET_HEADER.fullmatch(line):
            raise fault(path, number, "this is a second header; a file holds one network")
        if not (top or model) and HEADINGS.fullmatch(line):
            cause = "may be a header or a rule; make the first line 'targets, factors'"
            raise fault(path, number, f"{brief(line)} {cause}")
        if not (rule := BNET_RULE.fullmatch(line)):
            raise fault(path, number, f"{brief(line)} is not a node's name, a comma and a rule")
        body = rule[2]
        if more and (chance := PROBABILITY.fullmatch(body)):
            if texts.likeness(chance[2]) != texts.likeness("1"):
                raise unsupported(path, number, f"a rule of probability {brief(chance[2])}")
            body = chance[1]
        if temporal := TEMPORAL.search(body):
            raise unsupported(path, number, f"the reference to time {brief(temporal[0])}")
        _add_rule(path, number, model, rule[1], body, _counting_call)
    for node in list(model.values()):
        for name in nodes_in(node.rule or []):
            if name.isdigit() and name not in model:
                raise fault(path, node.place, f"{name} is neither a node, nor 0 or 1")
            model.setdefault(name, NodeEntry(node.place))
    _check_names(path, text, model)
    return model


def _lines(text: str, poll: Poll) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        poll()
        line = "\t".join(map(texts.tidy, line.partition("#")[0].split("\t"))).strip(",; \t")
        if line and not line.startswith("```"):
            yield number, line


def _is_rule(line: str) -> bool:
    try:
        return bool((rule := BNET_RULE.fullmatch(line)) and formulas.parse(rule[2], _unknown_call))
    except InputError:
        return False


def _add_rule(
    path: str, number: int, model: Model, name: str, body: str, call: formulas.Call
) -> None:
    node = model.setdefault(name, NodeEntry(number))
    if node.rule:
        raise fault(path, number, f"{brief(name)} has a rule already, on line {node.place}")
    try:
        node.place, node.rule = number, formulas.parse(body.strip(), call)
    except InputError as error:
        raise fault(path, number, str(error)) from None


def _unknown_call(formula: Formula, function: str, arity: int) -> None:
    formula.append(Unknown(function, arity))


def _counting_call(formula: Formula, function: str, arity: int) -> None:
    """BoolNet's functions. The last argument of a sum is the number that it is compared with."""
    least = {"all": arity, "any": 1, "maj": arity // 2 + 1}
    if (word := function.lower()) in least and arity:
        formula.append(AtLeast(least[word], arity))
    elif word in ("sumgt", "sumlt"):
        last = formula.pop() if arity else ""
        digits = str(last.table[0]) if isinstance(last, KnownFunction) and not last.arity else last
        if not isinstance(digits, str) or not re.fullmatch("[0-9]{1,9}", digits):
            raise InputError(f"the last argument of {word} must be a whole number")
        above = word == "sumgt"
        formula.append(AtLeast(int(digits) + above, arity - 1))
        formula.extend([] if above else [NOT])
    else:
        known = "all, any, maj, sumgt and sumlt"
        raise InputError(f"{brief(function)} is unsupported; the functions are {known}")


def _check_names(path: str, text: str, model: Model) -> None:
    """A misspelt name would pass for a new input, or for an unknown constant."""
    places: dict[str, Place] = {name: node.place for name, node in model.items()}
    for name, node in model.items():
        if name.lower() in CONSTANTS:
            raise fault(path, node.place, f"{brief(name)} is a constant, and cannot be a node")
        for unknown in unknowns_in(node.rule or []):
            if unknown.name in model:
                cause = f"{brief(unknown.name)} is both a node and an unknown function"
                raise fault(path, node.place, cause)
            if not unknown.arity:
                places.setdefault(unknown.name, node.place)
    if texts.EXACT_NAMES not in text:
        texts.check_distinct(path, places, {name for name, node in model.items() if node.rule})
