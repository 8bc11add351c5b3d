"""`FAMILY:PATH,key=value`: a class that a file holds as data. Reading it runs no code."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from shatterproof.inputs import network, table, wiring
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, brief
from shatterproof_model.families import load_class
from shatterproof_model.terms import Json, Poll

LAST_KEY = re.compile(r"(.*),\s*(\w+)\s*=(.*)")


class Reader(NamedTuple):
    keys: Sequence[str]
    read: Callable[[str, Mapping[str, str], bool, Poll], FunctionClass]


def _loaded(description: Json, reading: str) -> FunctionClass:
    cls = load_class(description)
    cls.reading = reading
    return cls


def _table(path: str, keys: Mapping[str, str], labels: bool, poll: Poll) -> FunctionClass:
    return _loaded(*table.read(path, labels, poll))


def _wiring(path: str, keys: Mapping[str, str], labels: bool, poll: Poll) -> FunctionClass:
    return _loaded(*wiring.read(path, poll, **keys))


def _network(path: str, keys: Mapping[str, str], labels: bool, poll: Poll) -> FunctionClass:
    return network.read(path, poll, **keys)


READERS = {
    "table": Reader((), _table),
    "wiring": Reader(wiring.KEYS, _wiring),
    "network": Reader(network.KEYS, _network),
}


def read_class(family: str, place: str, labels: bool, poll: Poll) -> FunctionClass:
    file, keys = _split_keys(family, place, READERS[family].keys)
    cls = READERS[family].read(file, keys, labels, poll)
    cls.source, cls.file, cls.side_file = f"{family}:{place}", file, keys.get("thresholds")
    return cls


def _split_keys(family: str, path: str, known: Sequence[str]) -> tuple[str, dict[str, str]]:
    """Take `,key=value` off the end until a file is left, since a path may hold both marks."""
    keys: dict[str, str] = {}
    while not os.path.exists(os.path.expanduser(path)) and (last := LAST_KEY.fullmatch(path)):
        path, key = last[1], last[2].lower()
        if key not in known:
            raise InputError(
                f"there is no file {brief(last[0])}, and {family} has no key {brief(key)}"
                + (f"; its keys are {', '.join(known)}" if known else "")
            )
        if key in keys:
            raise InputError(f"the key {brief(key)} is given twice")
        keys[key] = last[3].strip()
    return path, keys
