"""What tables and edge lists share: reading the file, tidying names, and saying where."""

import os
import re
import unicodedata
from collections.abc import Collection, Mapping

from shatterproof_model.errors import InputError, TooLarge, brief

SEPARATORS = "\t;,"
EXACT_NAMES = "# exact names"  # a file that holds this may have names that look alike
NUMERAL = re.compile(r"\+?(-?)0*([0-9]+)(?:[.,]([0-9]+))?")


def read_text(path: str, max_bytes: int) -> str:
    """The file's text, with every kind of line end as a newline."""
    try:
        with open(os.path.expanduser(path), encoding="utf-8-sig") as file:
            text = file.read(max_bytes + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as CSV UTF-8 or plain text") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(text) > max_bytes:
        raise TooLarge(f"{path} is past the limit of {max_bytes >> 20} MiB")
    return text


def fault(path: str, place: int | str, cause: str) -> InputError:
    """An error at a line number, or at a place given in words."""
    return InputError(f"{path}, {f'line {place}' if isinstance(place, int) else place}: {cause}")


def tidy(cell: str) -> str:
    """Drop the differences that nobody can see: stray spaces, and how an accent is stored."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def likeness(name: str) -> str:
    """Equal for names such as `On` and `ON`, or `1` and `1.0`, that may be meant as one."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    if len(folded) < 100 and (number := NUMERAL.fullmatch(folded)):
        return f"{number[1]}{number[2]}.{(number[3] or '').rstrip('0')}"
    return folded


def check_printable(path: str, places: Mapping[str, int | str]) -> None:
    for name, place in places.items():
        if not name.isprintable():
            raise fault(path, place, f"{brief(name)} holds an invisible character")


def check_distinct(
    path: str, places: Mapping[str, int | str], declared: Collection[str] = ()
) -> None:
    """Refuse two names that look alike, unless both were declared. Either guess could be wrong."""
    first: dict[str, str] = {}
    for name, place in places.items():
        twin = first.setdefault(likeness(name), name)
        if twin != name and not (twin in declared and name in declared):
            raise fault(
                path,
                place,
                f"{brief(name)} and {brief(twin)} differ only in letter case or spelling; "
                f"write them alike or, if they are distinct, add the comment '{EXACT_NAMES}'",
            )
