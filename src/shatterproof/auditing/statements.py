"""Statements as short declarations, and the TOML files that hold them."""

import os
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shatterproof.inputs.files import READERS
from shatterproof.inputs.names import ClassLike, HorizonLike
from shatterproof.inputs.ranges import split_name
from shatterproof.inputs.text import read_text, tidy
from shatterproof.runtime.output import PathLike
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.keys import Key

PAPERS = Path(__file__).with_name("papers.toml")
MAX_BYTES = 1 << 20
REQUIRED = ("name", "claim", "classes")
OPTIONAL = ("horizon", "where", "asymptotic", "failure", "note")
FAILURES = ("refuted", "slip", "edge case")


@dataclass(frozen=True)
class Statement:
    """`claim` is tested on each class and horizon that meets `where`.

    If the source only says something about a limit, `asymptotic` says what, and `claim` stands
    in for it. `failure` is the word for a case that goes against the claim, and `note` says why.
    """

    name: str
    claim: str
    classes: Sequence[ClassLike]
    horizon: HorizonLike = None
    where: str | None = None
    asymptotic: str | None = None
    failure: str = "refuted"
    note: str | None = None

    def __post_init__(self) -> None:
        Key(str, choices=FAILURES).validate("failure", self.failure)


def read_statements(path: PathLike) -> list[Statement]:
    try:
        data = tomllib.loads(read_text(os.fspath(path), MAX_BYTES))
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    except RecursionError:
        raise TooLarge(f"{path} is nested too deeply") from None
    entries = data.get("statement")
    if data.keys() != {"statement"} or type(entries) is not list or not entries:
        raise InputError(f"{path} must hold [[statement]] sections, and nothing else")
    statements = []
    for number, entry in enumerate(entries, 1):
        try:
            statements.append(_statement(entry, Path(path).expanduser().parent))
        except InputError as error:
            raise InputError(f"{path}, statement {number}: {error}") from None
    return statements


def _statement(entry: Any, folder: Path) -> Statement:
    if type(entry) is not dict or not entry.keys() >= set(REQUIRED):
        raise InputError(f"it needs the fields {', '.join(REQUIRED)}, in lower case")
    classes = entry["classes"] if type(entry["classes"]) is list else [entry["classes"]]
    if set(map(type, classes)) != {str}:
        raise InputError('classes must be a list such as ["tiny", "gf:n=1..4"]')
    for field, value in entry.items():
        if field not in REQUIRED + OPTIONAL:
            raise InputError(f"{brief(field)} is not one of {', '.join(REQUIRED + OPTIONAL)}")
        if field != "classes" and type(value) not in (str, int if field == "horizon" else str):
            raise InputError(f"{field} must be text in quotes, not {brief(value)}")
    entry.update(name=tidy(entry["name"]), classes=[_located(name, folder) for name in classes])
    return Statement(**entry)


def _located(name: str, folder: Path) -> str:
    """A path is taken from the folder of the file that names it."""
    family, path = split_name(name)
    if family == "python":
        raise InputError("a file of statements never runs code; use check for a python: class")
    if family in READERS and path:
        if keyed := re.fullmatch(r"(?i)(.*,\s*thresholds\s*=)\s*(.*)", path):
            path = f"{keyed[1]}{folder / os.path.expanduser(keyed[2])}"
        return f"{family}:{folder / os.path.expanduser(path)}"
    return name
