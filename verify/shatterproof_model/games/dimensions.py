"""The measures that are not a game's value. docs/games.md defines them."""

import re
from fractions import Fraction

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, brief
from shatterproof_model.game import Measure, Option
from shatterproof_model.terms import Json

NUMBER = re.compile(r"[0-9]{0,30}\.[0-9]{1,30}|[0-9]{1,2000}(/[1-9][0-9]{0,1999})?")


def read_gamma(raw: Json, cls: FunctionClass) -> Fraction:
    if type(raw) not in (int, str) or not NUMBER.fullmatch(str(raw)):
        raise InputError(f"gamma must be a positive number such as 0.5 or 2/3, not {brief(raw)}")
    if not Fraction(raw):
        raise InputError("gamma must be above 0")
    return Fraction(raw)


def two_labels(cls: FunctionClass) -> str | None:
    if (len(cls.labels) or cls.state_count or 3) > 2:
        return f"vc needs two labels, and {cls.name} has more; use natarajan or ds"
    return None


MEASURES = {
    "evolution-dimension": Measure("Evolution dimension", "E", None, timed=False, scale="gamma"),
    "ds": Measure("DS dimension", "DS", None, dynamical=False, timed=False),
    "natarajan": Measure("Natarajan dimension", "N", None, dynamical=False, timed=False),
    "vc": Measure("VC dimension", "VC", None, dynamical=False, timed=False, refusal=two_labels),
}
OPTIONS = {"gamma": Option("The scale of E.", "G", ("evolution-dimension",), read_gamma, None)}
