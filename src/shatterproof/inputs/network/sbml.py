"""SBML-qual, as its specification defines it, where every species is Boolean.

Two things that AEON adds are read too: an input's `essential`, and a `csymbol` for an unknown.
"""

import itertools
import operator
import re
from collections import Counter
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from shatterproof.inputs import xml_files
from shatterproof.inputs.network import model as logic
from shatterproof.inputs.network.model import (
    Formula,
    KnownFunction,
    Model,
    NodeEntry,
    Regulation,
    Step,
    Unknown,
)
from shatterproof.inputs.text import fault, unsupported
from shatterproof_model.errors import InputError, brief
from shatterproof_model.terms import Poll

# What each element may hold: its children, and its attributes.
CONTENTS = {
    "sbml": ("model", "level version required schemaLocation"),
    "model": (
        "listOfQualitativeSpecies listOfTransitions",
        "substanceUnits timeUnits volumeUnits areaUnits lengthUnits extentUnits",
    ),
    "listOfQualitativeSpecies": ("qualitativeSpecies", ""),
    "qualitativeSpecies": ("", "compartment constant initialLevel maxLevel"),
    "listOfTransitions": ("transition", ""),
    "transition": ("listOfInputs listOfOutputs listOfFunctionTerms", ""),
    "listOfInputs": ("input", ""),
    "input": ("", "qualitativeSpecies transitionEffect sign thresholdLevel essential"),
    "listOfOutputs": ("output", ""),
    "output": ("", "qualitativeSpecies transitionEffect outputLevel"),
    "listOfFunctionTerms": ("defaultTerm functionTerm", ""),
    "defaultTerm": ("", "resultLevel"),
    "functionTerm": ("math", "resultLevel"),
}
HARMLESS_ATTRIBUTES = ("id", "name", "metaid", "sboTerm")
HARMLESS = ("notes", "annotation", "listOfCompartments", "listOfLayouts", "listOfUnitDefinitions")
SIGNS = {"positive": 1, "negative": -1, "dual": 0, "unknown": 0}
TRUTHS = {"true": True, "1": True, "false": False, "0": False}
CONSTANTS = {"true": logic.TRUE, "false": logic.FALSE}
CHAINS = {
    "and": (logic.TRUE, logic.AND),
    "or": (logic.FALSE, logic.OR),
    "xor": (logic.FALSE, logic.XOR),
}
GATES = {"not": logic.NOT, "implies": logic.IMPLIES}
RELATIONS = {
    "eq": operator.eq,
    "neq": operator.ne,
    "lt": operator.lt,
    "leq": operator.le,
    "gt": operator.gt,
    "geq": operator.ge,
}
WHOLE = re.compile(r"\s*\+?([0-9]{1,9})(\.0*)?\s*")


def read_sbml(path: str, text: str, poll: Poll) -> Model:
    root = xml_files.parse(path, text, "sbml")
    _account(path, "the model", root)
    if len(root.findall("model")) != 1:
        raise InputError(f"{path} is not valid sbml: it must hold one <model>")
    document = _SbmlFile(path, root, poll)
    for number, transition in enumerate(root.iterfind("model/listOfTransitions/transition"), 1):
        document.add_transition(transition, f"transition {brief(transition.get('id', number))}")
    return document.model


def _account(path: str, place: str, element: Element) -> None:
    children, attributes = map(str.split, CONTENTS[element.tag])
    empty = [child.tag for child in element if child.tag.startswith("listOf") and not len(child)]
    if element.tag in ("qualitativeSpecies", "transition") and "id" in element.attrib:
        place = f"{'transition' if children else 'species'} {brief(element.get('id'))}"
    allowed = [*children, *HARMLESS, *empty]
    xml_files.account(path, place, element, allowed, [*attributes, *HARMLESS_ATTRIBUTES])
    for child in element:
        if child.tag in CONTENTS:
            _account(path, place, child)


class _SbmlFile:
    """The species, and the model that the transitions fill in."""

    def __init__(self, path: str, root: Element, poll: Poll) -> None:
        self.path, self.poll, self.place = path, poll, "the species"
        listed = root.findall("model/listOfQualitativeSpecies/qualitativeSpecies")
        self.species = {species.get("id", ""): species for species in listed}
        if "" in self.species or len(self.species) < len(listed):
            raise self.invalid("each species needs an id of its own")
        self.names = _node_names(self.species)
        self.model: Model = {}
        self.assigned: set[str] = set()
        for key, species in self.species.items():
            self.place = f"species {brief(key)}"
            if (most := self.level(species, "maxLevel")) not in (None, 1):
                raise self.unsupported(f"maxLevel={most}", "each species must be Boolean")
            self.boolean(species, "initialLevel", 0)  # it picks a start, and is no part of a rule
            keeps = self.choice(species, "constant", TRUTHS, False)
            self.model[self.names[key]] = NodeEntry(
                self.place, [self.names[key]] if keeps else None
            )

    def invalid(self, cause: str) -> InputError:
        return fault(self.path, self.place, f"this is not valid sbml: {cause}")

    def unsupported(self, feature: str, advice: str = "") -> InputError:
        return unsupported(self.path, self.place, feature, advice)

    def level(self, element: Element, attribute: str) -> int | None:
        if (given := element.get(attribute)) is None:
            return None
        if not (whole := WHOLE.fullmatch(given)):
            raise self.invalid(f"{attribute} is {brief(given)}, not a level")
        return int(whole[1])

    def boolean(self, element: Element, attribute: str, default: int | None = None) -> int:
        if (level := self.level(element, attribute)) is None and (level := default) is None:
            raise self.invalid(f"<{element.tag}> needs a {attribute}")
        if level > 1:
            raise self.unsupported(f"{attribute}={level}", "each species must be Boolean")
        return level

    def choice(self, element: Element, name: str, values: Mapping[str, int], default: int) -> int:
        given = element.get(name)
        if given is not None and given.strip().lower() not in values:
            raise self.invalid(f"{name} is {brief(given)}, not one of {', '.join(values)}")
        return default if given is None else values[given.strip().lower()]

    def node_of(self, end: Element, effect: str) -> str:
        """The node of an input or an output, which must have the effect of a logical model."""
        if (given := end.get("transitionEffect", effect)) != effect:
            feature = f"transitionEffect={brief(given)}"
            raise self.unsupported(feature, f"an {end.tag} of a logical model has {effect!r}")
        if (key := end.get("qualitativeSpecies")) not in self.names:
            raise self.invalid(f"the {end.tag} {brief(key)} is not a species")
        return self.names[key]

    def add_transition(self, transition: Element, place: str) -> None:
        self.place = place
        inputs = transition.findall("listOfInputs/input")
        outputs = transition.findall("listOfOutputs/output")
        sources = [self.node_of(end, "none") for end in inputs]
        targets = [self.node_of(end, "assignmentLevel") for end in outputs]
        if not targets:
            raise self.unsupported("a transition with no output")
        # In a formula, the id of an input or an output stands for a number.
        self.levels = {end.get("id"): self.level(end, "thresholdLevel") for end in inputs}
        self.levels |= {end.get("id"): self.level(end, "outputLevel") for end in outputs}
        rule, conflict = self.terms(transition)
        regulators: dict[str, Regulation] = {}
        read = set(sources if rule is None else logic.nodes_in(rule))
        for source, end in zip(sources, inputs, strict=True):
            sign = self.choice(end, "sign", SIGNS, 0)
            matters = bool(self.choice(end, "essential", TRUTHS, source in read))
            other = regulators.get(source, Regulation(sign, matters))  # at another threshold
            regulators[source] = Regulation(sign * (sign == other.sign), matters or other.matters)
        for target in targets:
            if target in self.assigned:
                raise self.unsupported(f"a second transition into {brief(target)}")
            self.assigned.add(target)
            if not self.model[target].rule:
                self.model[target] = NodeEntry(place, rule, regulators, conflict)
            elif rule or regulators:
                raise self.invalid(f"the constant species {brief(target)} is an output")

    def terms(self, transition: Element) -> tuple[Formula | None, Formula | None]:
        """The rule, if there is one, and where terms of both levels apply."""
        defaults = transition.findall("listOfFunctionTerms/defaultTerm")
        terms = transition.findall("listOfFunctionTerms/functionTerm")
        if not defaults and not terms:
            return None, None
        if len(defaults) != 1:
            raise self.invalid("the terms need one <defaultTerm>")
        off, on = applies = list[Step]([logic.FALSE]), list[Step]([logic.FALSE])
        for term in terms:
            level = self.boolean(term, "resultLevel")
            if len(conditions := term.findall("math/*")) != 1:
                raise self.invalid("a <functionTerm> needs <math> with one condition")
            applies[level].extend([*self.formula(conditions[0]), logic.OR])
        rule = [*off, logic.NOT] if self.boolean(defaults[0], "resultLevel") else on
        return rule, [*off, *on, logic.AND] if off[1:] and on[1:] else None

    def formula(self, condition: Element) -> Formula:
        formula: Formula = []
        waiting: list[Element | Step] = [condition]
        while waiting:
            self.poll()
            if isinstance(item := waiting.pop(), Element):
                waiting += reversed(self.expanded(item))
            else:
                formula.append(item)
        return formula

    def expanded(self, element: Element) -> list[Element | Step]:
        """The element's operands, and the steps that join them."""
        if (number := self.number(element)) is not None:
            if number > 1:
                raise self.invalid(f"the number {number} is used as a condition")
            return [KnownFunction((number,))]
        if element.tag == "ci":
            return [self.names[_word(element)]]
        if element.tag in CONSTANTS:
            return [CONSTANTS[element.tag]]
        if element.tag != "apply" or not len(element):
            raise self.unsupported(f"<{element.tag}> as a condition")
        head, *operands = element
        if head.tag in CHAINS:
            empty, gate = CHAINS[head.tag]
            chain: list[Element | Step] = [empty]
            for operand in operands:
                chain += [operand, gate]
            return chain
        if head.tag in GATES and len(operands) == GATES[head.tag].arity:
            return [*operands, GATES[head.tag]]
        if head.tag in RELATIONS and len(operands) == 2:
            return self.comparison(head.tag, operands)
        if head.tag == "csymbol" and "definitionURL" not in head.attrib and _word(head):
            return [*operands, Unknown(_word(head), len(operands))]
        raise self.unsupported(f"<{head.tag}> with {len(operands)} operands")

    def comparison(self, relation: str, operands: list[Element]) -> list[Element | Step]:
        numbers = list(map(self.number, operands))
        varying = [e for e, number in zip(operands, numbers, strict=True) if number is None]
        for key in (_word(element) for element in varying if element.tag == "ci"):
            if "maxLevel" not in self.species[key].attrib and max(filter(None, [1, *numbers])) > 1:
                raise self.unsupported(f"a level above 1 for {brief(key)}")
        left, right = ((0, 1) if number is None else (number,) for number in numbers)
        table = (int(RELATIONS[relation](a, b)) for b, a in itertools.product(right, left))
        return [*varying, KnownFunction(tuple(table))]

    def number(self, element: Element) -> int | None:
        """The element's value, if no state bears on it."""
        word = _word(element)
        if element.tag == "cn":
            if len(element) or not (whole := WHOLE.fullmatch(word)):
                raise self.unsupported(f"the number {brief(' '.join(element.itertext()))}")
            return int(whole[1])
        if element.tag != "ci" or word in self.names:
            return None
        if self.levels.get(word) is None:
            raise self.invalid(f"{brief(word)} is no species, nor an input with a thresholdLevel")
        return self.levels[word]


def _word(element: Element) -> str:
    return (element.text or "").strip()


def _node_names(species: Mapping[str, Element]) -> dict[str, str]:
    """By its id, each species' name as one word. A name that is shared gets the id in front."""
    words = {key: re.sub(r"(?a)\W", "_", s.get("name") or key) for key, s in species.items()}
    uses = Counter(words.values())
    names = {key: word if uses[word] == 1 else f"{key}_{word}" for key, word in words.items()}
    return names if len(set(names.values())) == len(names) else {key: key for key in species}
