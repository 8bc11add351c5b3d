"""A game is a record, `Rules`. The measures name some records, and the options change them."""

from shatterproof_model.games.measures import MEASURES, measure_named
from shatterproof_model.games.options import OPTIONS

__all__ = ["MEASURES", "OPTIONS", "measure_named"]
