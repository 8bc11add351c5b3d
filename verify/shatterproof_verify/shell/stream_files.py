"""Reading a file of streams, as JSON lines or CSV, one line at a time."""

import csv
import itertools
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path

from shatterproof_model.errors import InputError
from shatterproof_model.strict_json import parse_json
from shatterproof_model.terms import Json
from shatterproof_verify.files import MAX_BYTES, Source
from shatterproof_verify.rejection import require

Numbered = Iterator[tuple[int, bytes]]  # lines, each with its number
Record = tuple[str, Json]  # a stream's place in the file, and its fields

COLUMNS = ("path", "states", "witness", "forced", "markov_loss", "flow_loss")
GAME_COLUMNS = ("path", "inputs", "answers", "witness", "forced", "loss", "probability")
HEAD_LINES = 20  # a CSV header may have a title above it
BLANK = b"\xef\xbb\xbf \t\r\n"
BRACKET = re.compile(rb"[][{}]")  # every stream has one, and a title has none
HEADING = re.compile(rb'(?:^|[,;\t])[ "]*witness[ "]*(?:[,;\t]|$)', re.IGNORECASE)


def find_records(source: Source) -> tuple[bytes, Iterator[Record] | None]:
    """The bytes read to tell streams from a certificate, and the streams if there are any."""
    above: list[bytes] = []
    for number, line in enumerate(itertools.islice(iter(source.line, b""), HEAD_LINES), 1):
        content = line.strip(BLANK)
        if content.startswith(b"{"):
            if b'"path"' not in content or not _is_stream(line):
                return b"".join([*above, line]), None
            _refuse_above(above, lambda line: line.strip(BLANK), "is not a stream")
            return b"", _records(_json_records, number, line, source)
        if HEADING.search(content):
            _refuse_above(above, BRACKET.search, "may be a stream, and is above the header")
            return b"", _records(_csv_records, number, content, source)
        above.append(line)
    return b"".join(above), None


def _is_stream(line: bytes) -> bool:
    try:
        return "format" not in parse_json(line, "a line")
    except InputError:
        return False


def _refuse_above(above: list[bytes], suspect: Callable[[bytes], object], why: str) -> None:
    """Another reader could take such a line for a stream, which nobody would have checked."""
    for number, line in enumerate(above, 1):
        require(not suspect(line), "format", f"line {number} {why}")


def _records(
    read: Callable[[Numbered, Path], Iterator[Record]], number: int, first: bytes, source: Source
) -> Iterator[Record]:
    """The limits of size apply to each stream, and not to the file."""
    lines = enumerate(itertools.chain([first], iter(source.line, b"")), number)
    for record in read(lines, source.path):
        source.forget()
        yield record


def _number(text: str) -> int | float:
    """Spreadsheets and pandas write 1 as `1.0` or `1E+00`. Nothing is rounded to a whole number."""
    if len(text.lower().partition("e")[2]) <= 3 and (exact := Fraction(text)).denominator == 1:
        return int(exact)
    return float(text)


def _json_records(lines: Numbered, path: Path) -> Iterator[Record]:
    for number, line in lines:
        if line.strip(BLANK):
            yield f"line {number}", parse_json(line, f"line {number} of {path}", _number)


def _csv_records(lines: Numbered, path: Path) -> Iterator[Record]:
    """Every cell but the path holds JSON."""
    csv.field_size_limit(MAX_BYTES)
    above, header = next(lines)
    delimiter = max(",;\t", key=lambda mark: header.count(mark.encode()))
    texts = (line.decode() for line in itertools.chain([header], (line for _, line in lines)))
    reader, found = csv.reader(texts, delimiter=delimiter, skipinitialspace=True), False
    try:
        names = [name.strip().lower() for name in next(reader)]
        columns = GAME_COLUMNS if "inputs" in names and "states" not in names else COLUMNS
        if any(names.count(name) != 1 for name in columns) or names.count("certificate") > 1:
            raise InputError(f"{path} needs each of these columns once: {', '.join(columns)}")
        for row in reader:
            place = f"line {above - 1 + reader.line_num}"
            if not "".join(row).strip():
                continue
            if "".join(row[len(names) :]).strip():
                raise InputError(f"{place} of {path} has more cells than the header")
            record: Json = {"path": ""}
            for name, cell in zip(names, map(str.strip, row), strict=False):
                if cell and name in (*columns, "own", "certificate"):
                    where = f"the {name} cell in {place} of {path}"
                    record[name] = cell if name == "path" else parse_json(cell, where, _number)
            found = True
            yield place, record
    except (csv.Error, UnicodeError) as error:
        raise InputError(f"{path} is not CSV in UTF-8: {error}") from None
    if not found:
        raise InputError(f"{path} holds no streams")
