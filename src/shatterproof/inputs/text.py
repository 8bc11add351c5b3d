"""What the file readers share: reading the file, tidying names, and saying what is wrong where."""

import csv
import os
import re
import unicodedata
from collections.abc import Collection, Mapping

from shatterproof_model.errors import InputError, TooLarge, brief

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", " ": "spaces"}
EXACT_NAMES = "# exact names"  # a file that holds this may have names that look alike
NUMERAL = re.compile(r"\+?(-?)0*([0-9]+)(?:[.,]([0-9]+))?")
NOTES = re.compile(r"(note|remark|comment|description)s?", re.IGNORECASE)  # a column to ignore
ERROR_VALUE = re.compile(r"#n/a|#(div/0|value|ref|num|null|spill)!|#name\?", re.IGNORECASE)

Place = int | str  # a line number, or words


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


def fault(path: str, place: Place, cause: str) -> InputError:
    return InputError(f"{path}, {f'line {place}' if isinstance(place, int) else place}: {cause}")


def unsupported(path: str, place: Place, feature: str, advice: str = "") -> InputError:
    """For a valid file that holds something that a class cannot."""
    return fault(path, place, f"{feature} is unsupported" + (f"; {advice}" if advice else ""))


def tidy(cell: str) -> str:
    """Drop the differences that nobody can see: stray spaces, and how an accent is stored."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


class Tidied(dict[str, str]):
    """Each spelling's tidy form. A large table repeats a few, which its rows then share."""

    def __missing__(self, cell: str) -> str:
        self[cell] = tidied = tidy(cell)
        return tidied


def split(line: str, separator: str) -> list[str]:
    """A line's cells, less the empty ones at its end. A space stands for any run of blanks."""
    line = " ".join(line.split()) if separator == " " else line
    try:
        cells = [*map(tidy, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))]
    except csv.Error:  # one huge cell: the separator is another
        return [line]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def width_cause(cells: list[str], width: int, separator: str) -> str:
    """Why a line has not `width` cells."""
    if len(cells) > width:
        return f"there is an extra column: {brief(cells[width])} is in column {width + 1}"
    for other in SEPARATORS:
        if other != separator and len(split(other.join(cells), other)) == width:
            return f"the separators are mixed; the other lines have {SEPARATORS[separator]}"
    return f"a cell is empty or missing: {brief(' '.join(cells))} fills {len(cells)} of {width}"


def flaw(name: str) -> str | None:
    """Why a cell cannot be a name."""
    if not name:
        return "empty"
    if name[0] == "#" and ERROR_VALUE.fullmatch(name):
        return f"{name}, a spreadsheet's error value"
    return None if name.isprintable() else f"{brief(name)}, which holds an invisible character"


def likeness(name: str) -> str:
    """Equal for names such as `On` and `ON`, or `1` and `1.0`, that may be meant as one."""
    folded = unicodedata.normalize("NFKC", name).casefold().removesuffix(".")
    if len(folded) < 100 and (number := NUMERAL.fullmatch(folded)):
        return f"{number[1]}{number[2]}.{(number[3] or '').rstrip('0')}"
    return folded


def check_distinct(path: str, places: Mapping[str, Place], declared: Collection[str] = ()) -> None:
    """Refuse two names that look alike, unless both were declared. Either guess could be wrong."""
    first: dict[str, str] = {}
    for name, place in places.items():
        twin = first.setdefault(likeness(name), name)
        if twin != name and not (twin in declared and name in declared):
            cause = f"{brief(name)} and {brief(twin)} differ only in letter case or spelling"
            advice = f"write them alike or, if they are distinct, add the comment '{EXACT_NAMES}'"
            raise fault(path, place, f"{cause}; {advice}")
