"""A certificate's labels: they must fit the class's shape, and are otherwise taken as they come."""

import math
import os
from dataclasses import replace

from shatterproof_model.captions import Captions, text
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError
from shatterproof_model.terms import Json


def labels_of(cls: FunctionClass) -> Captions:
    """A class from a file is named after it, without the folder."""
    return replace(cls.captions, name=cls.captions.name or os.path.basename(cls.file or ""))


def read_labels(raw: Json, cls: FunctionClass) -> Captions:
    labels = Captions.from_json(raw)
    rules = [factor.rules for factor in cls.factors or ()] if labels.rules else []
    numbered = all(type(row) is range for row in rules) and not cls.circuit
    bits = [entries * width for _, entries, width, _ in labels.bits if min(entries, width) > 0]

    def members() -> object:
        return range(math.prod(map(len, rules))) if rules else cls.members()

    fits = {
        "values": tuple(map(len, labels.values)) == cls.values and cls.dynamical,
        "states": cls.table and labels.states.keys() == set(cls.table.states),
        "answers": cls.table and labels.answers.keys() == set(cls.labels),
        "functions": labels.functions and members() == range(len(labels.functions)),
        "rules": numbered and list(map(len, labels.rules)) == list(map(len, rules)),
        "parameters": _has_each_parameter(labels, cls),
        "bits": cls.circuit
        and (sum(bits), len(bits)) == (cls.circuit.parameter_bits, len(labels.bits)),
    }
    for part in raw:
        if not cls.is_data or not fits.get(part, True):
            raise InputError(f"the labels' {part} do not fit the class")
    return labels


def _has_each_parameter(labels: Captions, cls: FunctionClass) -> bool:
    if labels.rules:
        counts = [len(row) if type(row) is tuple else None for row in labels.parameters]
        return counts == list(map(len, labels.rules))
    return len(labels.parameters) == len(cls.table.names if cls.table else labels.functions)


def wear(cls: FunctionClass, labels: Captions) -> None:
    """Give a class its user's names and keys again. Never before a proof is checked."""
    cls.captions = labels
    if labels.keys:
        cls.parameters = dict(labels.keys)


def contradicted(labels: Captions, cls: FunctionClass) -> str | None:
    """A part of the labels that names the class's states or members otherwise than it does."""
    stated, own = labels.to_json(), cls.captions.to_json()
    for part in ("values", "states", "answers", "functions", "rules", "parameters", "bits"):
        if part in stated and part in own and stated[part] != own[part]:
            return part
    # Where the class has no names of its own, each thing stands for itself.
    if "values" not in own and any(list(row) != list(range(len(row))) for row in labels.values):
        return "values"
    for part, names in (("states", labels.states), ("answers", labels.answers)):
        if part not in own and any(text(value) != name for name, value in names.items()):
            return part
    return None


def summary(labels: Captions) -> str:
    keys = "".join(f",{key}={text(value)}" for key, value in labels.keys.items())
    return ": ".join(filter(None, [labels.name + keys, labels.description]))[:300]
