"""One module per game, found by its place here. It gives `MEASURES`, `OPTIONS` or both."""

import importlib
import pkgutil
import re

from shatterproof_model.game import Measure, Option

MEASURES: dict[str, Measure] = {}
OPTIONS: dict[str, Option] = {}

for _found in pkgutil.iter_modules(__path__):
    _module = importlib.import_module(f"{__name__}.{_found.name}")
    MEASURES |= getattr(_module, "MEASURES", {})
    OPTIONS |= getattr(_module, "OPTIONS", {})
MEASURES = dict(sorted(MEASURES.items(), key=lambda item: (len(item[1].symbol), item[1].symbol)))


def measure_named(text: str) -> str:
    """The measure that a user means by a name such as `L`, `ldim` or `VC dimension`."""
    word = re.sub(r"[\s_-]", "", str(text).lower())
    spellings = {
        stem + ending: name
        for ending in ("dimension", "dim", "")
        for name, measure in MEASURES.items()
        for stem in (measure.symbol.lower(), name.replace("-", ""))
    }
    return spellings.get(word, text)
