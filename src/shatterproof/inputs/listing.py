"""List and name what a user's Python gives: states, parameters, rows."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

from shatterproof.inputs.user_code import describe
from shatterproof_model.captions import Captions, text
from shatterproof_model.classes.base import MAX_LISTED_STATES, FunctionClass
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.families import load_class
from shatterproof_model.terms import Json

LONGEST_NAME = 200


@contextlib.contextmanager
def blaming(what: Callable[[], str]) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{what()} raised {describe(error)}") from error


def list_of(items: Iterable[Any], what: str, most: int) -> list[Any]:
    with blaming(lambda: f"listing the {what}"):
        listed = list(itertools.islice(items, most + 1))
    if len(listed) > most:
        raise TooLarge(f"there are more than {most} {what}, too many to list")
    if isinstance(items, Iterator) and any(map(_is_reused, listed, listed[1:])):
        raise InputError(f"the {what} are one object, yielded again and again; yield copies")
    if not listed:
        raise InputError(f"there are no {what}")
    return sorted(listed, key=text) if isinstance(items, set | frozenset) else listed


def _is_reused(item: object, following: object) -> bool:
    """A generator that changes a list in place leaves only its last value."""
    return item is following and not isinstance(item, Hashable)


def distinct(items: Iterable[Hashable], what: str, most: int = MAX_LISTED_STATES) -> list[Any]:
    listed = list_of(items, what, most)
    try:
        listed = list(dict.fromkeys(listed))
    except TypeError:
        raise InputError(f"the {what} must be hashable: write tuples for lists") from None
    for item in filter(holds_nan, listed):
        raise InputError(f"the {what} hold {brief(item)}, and a NaN is equal to nothing")
    return listed


def holds_nan(value: Any) -> bool:
    """Python would take each such value for a new one."""
    if isinstance(value, tuple | frozenset):
        return any(map(holds_nan, value))
    try:
        return bool(value != value)
    except TypeError:  # pandas' NA
        return True


def first_of_each(items: Iterable[Hashable]) -> list[int]:
    first: dict[Hashable, int] = {}
    for number, item in enumerate(items):
        first.setdefault(item, number)
    return list(first.values())


def names_of(values: Sequence[Any]) -> list[str]:
    """Values that read alike are told apart by their places."""
    names = [text(value)[:LONGEST_NAME] for value in values]
    uses = Counter(names)
    taken = set(names)
    for k, name in enumerate(names):
        if uses[name] > 1:
            while names[k] in taken:
                names[k] += f" #{k}"
            taken.add(names[k])
    return names


def captioned(description: dict[str, Json], **captions: Any) -> FunctionClass:
    cls = load_class(description)
    cls.captions, cls.parameters = Captions(**captions), {}
    return cls
