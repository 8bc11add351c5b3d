"""One module per family, found by its name: its `KEYS`, and `build(**keys)`, which is the class."""

import functools
import importlib
import pkgutil
from types import ModuleType

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, brief
from shatterproof_model.keys import with_defaults
from shatterproof_model.terms import Json


@functools.cache
def family_names() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__))


def family_module(name: object) -> ModuleType:
    if not isinstance(name, str) or name not in family_names():
        known = ", ".join(family_names())
        raise InputError(f"unknown family {brief(name)}; the families are {known}")
    return importlib.import_module(f"{__name__}.{name.replace('-', '_')}")


def load_class(description: Json) -> FunctionClass:
    """The class that a description such as {"family": "gf", "n": 4} names."""
    if type(description) is not dict:
        raise InputError("a class must be an object with a family")
    given = dict(description)
    family = given.pop("family", None)
    module = family_module(family)
    keys = with_defaults(family, module.KEYS, given)
    cls: FunctionClass = module.build(**keys)
    chosen = {key: value for key, value in keys.items() if value != module.KEYS[key].default}
    cls.description, cls.parameters = {"family": family, **chosen}, keys
    return cls
