"""Compute exactly how hard a dynamical system is to predict, and prove it."""

from shatterproof.classes import get_class
from shatterproof.results import Interrupted, Result, Results
from shatterproof.solving import solve
from shatterproof.verifying import verify
from shatterproof_encodings.errors import InputError, TooLarge

__all__ = [
    "InputError",
    "Interrupted",
    "Result",
    "Results",
    "TooLarge",
    "get_class",
    "solve",
    "verify",
]
