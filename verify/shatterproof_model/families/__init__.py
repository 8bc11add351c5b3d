"""One module per family, found by its name.

A module gives `KEYS` and `build(**keys)`, which returns the class as a `Circuit` or a `Table`.
"""

import functools
import importlib
import pkgutil
from types import ModuleType

from shatterproof_model.errors import InputError, brief


@functools.cache
def family_names() -> list[str]:
    return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__))


def family_module(name: object) -> ModuleType:
    if not isinstance(name, str) or name not in family_names():
        known = ", ".join(family_names())
        raise InputError(f"unknown family {brief(name)}; the families are {known}")
    return importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
