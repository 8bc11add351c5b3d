"""One module per game, found by its place here. It gives `MEASURES`, `OPTIONS` or both."""

import importlib
import pkgutil

from shatterproof_model.game import Measure, Option

MEASURES: dict[str, Measure] = {}
OPTIONS: dict[str, Option] = {}

for _found in pkgutil.iter_modules(__path__):
    _module = importlib.import_module(f"{__name__}.{_found.name}")
    MEASURES |= getattr(_module, "MEASURES", {})
    OPTIONS |= getattr(_module, "OPTIONS", {})
MEASURES = dict(sorted(MEASURES.items(), key=lambda item: (len(item[1].symbol), item[1].symbol)))
