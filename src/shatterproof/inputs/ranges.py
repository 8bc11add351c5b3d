"""Keys as they are typed: `n=4`, `n=1..8`, `q=2,3,5`, and `rank=1..n-1` after a value for n."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from shatterproof_model.errors import InputError, TooLarge, brief

MAX_CASES = 10_000
INTEGER = r"[+-]?[0-9]{1,4000}"
FACTOR = r"(?:[0-9]{1,100}|[A-Za-z_]\w*)"
SUM = re.compile(rf"[+-]?{FACTOR}(?:[-+*/]{FACTOR}){{0,20}}")

Keys = dict[str, Any]


def split_name(name: object) -> tuple[str, str]:
    """The family in lower case, and what follows its colon. Both are empty unless it is text."""
    family, _, rest = name.strip().partition(":") if isinstance(name, str) else ("", "", "")
    return family.strip().lower(), rest


def split_keys(text: str) -> dict[str, list[str]]:
    """Each key's values as text. A part with no key goes on with the list before it."""
    keys: dict[str, list[str]] = {}
    for part in filter(str.strip, text.split(",")):
        key, equals, value = map(str.strip, part.partition("="))
        if not equals and not keys:
            raise InputError(f"expected key=value in the class, not {brief(part)}")
        if equals and key in keys:
            raise InputError(f"the key {brief(key)} is given twice")
        keys.setdefault(key if equals else next(reversed(keys)), []).append(
            value if equals else key
        )
    return keys


def is_ranged(text: str) -> bool:
    """Whether some key is given a range or a list."""
    return ".." in text or any("=" not in part for part in filter(str.strip, text.split(",")[1:]))


def combinations(text: str, kind_of: Callable[[str], type]) -> list[Keys]:
    """Every choice of one value per key, with the last key changing fastest."""
    choices: list[Keys] = [{}]
    for key, parts in split_keys(text).items():
        longer = (
            earlier | {key: value}
            for earlier in choices
            for value in values(key, parts, kind_of(key), earlier)
        )
        choices = limited(longer)
        if not choices:
            raise InputError(f"the range {key}={brief(','.join(parts))} is empty")
    return choices


def values(key: str, parts: list[str], kind: type, known: Mapping[str, Any]) -> Iterator[Any]:
    """What is not of its kind stays text, for the key's own check to refuse."""
    for part in parts:
        if kind is not int:
            yield {"true": True, "false": False}.get(part.lower(), part) if kind is bool else part
            continue
        first, dots, last = (arithmetic(text, known) for text in part.partition(".."))
        if not dots:
            yield first
        elif type(first) is int and type(last) is int:
            yield from range(first, last + 1)
        else:
            names = ", ".join(name for name, value in known.items() if type(value) is int)
            hint = f", or arithmetic on {names}" if names else ""
            raise InputError(f"the ends of {key}={brief(part)} must be whole numbers{hint}")


def arithmetic(text: str, known: Mapping[str, Any]) -> int | str:
    """A whole number from + - * and /, which rounds down; or the text, if it is none."""
    if re.fullmatch(INTEGER, text.strip()):
        return int(text)
    if not SUM.fullmatch(formula := "".join(text.split())) or re.search(r"\w\s+\w", text):
        return text.strip()
    terms: list[int] = []
    for sign, term in re.findall(r"([+-]?)([^+-]+)", formula):
        product = 1
        for operator, factor in re.findall(r"([*/]?)([^*/]+)", term):
            number = int(factor) if factor.isdecimal() else known.get(factor)
            if type(number) is not int or (operator == "/" and number == 0):
                return text.strip()
            product = product // number if operator == "/" else product * number
        terms.append(-product if sign == "-" else product)
    return sum(terms)


def limited(cases: Iterable[Any]) -> list[Any]:
    listed = list(itertools.islice(cases, MAX_CASES + 1))
    check_case_count(len(listed))
    return listed


def check_case_count(count: int) -> None:
    if count > MAX_CASES:
        raise TooLarge(f"the ranges make more than {MAX_CASES} cases")
