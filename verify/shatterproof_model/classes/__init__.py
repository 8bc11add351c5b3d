"""What each class means: its states, its functions, and how a function maps a state."""

from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.circuit import CircuitClass
from shatterproof_model.classes.linear import IntegerMatrices, PrimeFieldMatrices
from shatterproof_model.classes.networks import ThresholdNetworks, WiredNetworks
from shatterproof_model.classes.table import TableClass
from shatterproof_model.errors import InputError
from shatterproof_model.families import family_module
from shatterproof_model.keys import with_defaults
from shatterproof_model.terms import Json

_MATRIX_FAMILIES: dict[str, type[FunctionClass]] = {
    "threshold": ThresholdNetworks,
    "wiring": WiredNetworks,
    "gf": PrimeFieldMatrices,
    "intmat": IntegerMatrices,
}


def load_class(description: Json) -> FunctionClass:
    """The class that a description such as {"family": "gf", "n": 4} names."""
    if type(description) is not dict:
        raise InputError("a class must be an object with a family")
    given = dict(description)
    family = given.pop("family", None)
    module = family_module(family)
    parameters = with_defaults(family, module.KEYS, given)
    if family in _MATRIX_FAMILIES:
        return _MATRIX_FAMILIES[family](family, parameters)
    built = module.build(**parameters)
    if isinstance(built, Circuit):
        return CircuitClass(family, parameters, built)
    return TableClass(family, parameters, built)
