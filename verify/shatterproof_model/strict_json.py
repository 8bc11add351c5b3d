"""JSON that every reader takes to mean the same."""

import json
from collections.abc import Callable
from typing import NoReturn

from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.terms import Json


def parse_json(data: bytes | str, place: str, decimal: Callable[[str], Json] = float) -> Json:
    try:
        return json.loads(
            data, object_pairs_hook=_unique, parse_constant=_refuse, parse_float=decimal
        )
    except RecursionError:
        raise TooLarge(f"{place} is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{place} is not valid JSON, or is cut short: {error}") from None


def _unique(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    """Two readers could disagree on which of two equal keys counts."""
    result = dict(pairs)
    if len(result) < len(pairs):
        raise ValueError(f"an object repeats one of the keys {brief(list(result))}")
    return result


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")
