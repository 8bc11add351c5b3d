"""Reading a file of streams, as JSON lines or CSV, one line at a time."""

import contextlib
import csv
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.terms import Json
from shatterproof_verify.files import MAX_BYTES, File, parse_json

Record = tuple[str, Json]  # a stream's place in the file, and its fields

COLUMNS = ("path", "states", "witness", "forced", "markov_loss", "flow_loss")
HEAD_LINES = 20  # a CSV header may have a title above it
BLANK = b"\xef\xbb\xbf \t\r\n"
HEADING = re.compile(rb'(?:^|[,;\t])[ "]*witness[ "]*(?:[,;\t]|$)', re.IGNORECASE)


def find_records(file: File, path: Path) -> tuple[bytes, Iterator[Record] | None]:
    """The bytes read to tell streams from a certificate, and the streams if there are any."""
    lines, head = _lines(file, path), b""
    for number, line in itertools.islice(lines, HEAD_LINES):
        head, content = head + line, line.strip(BLANK)
        if content.startswith(b"{"):
            if b'"path"' in content:
                with contextlib.suppress(InputError):
                    if "format" not in parse_json(line, "a line"):
                        return head, _json_records(itertools.chain([(number, line)], lines), path)
            break
        if HEADING.search(content):
            return head, _csv_records(number, content, lines, path)
        if len(head) > MAX_BYTES:
            break
    return head, None


def _lines(file: File, path: Path) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(lambda: file.readline(MAX_BYTES + 1), b""), 1):
        if len(line) > MAX_BYTES:
            raise TooLarge(f"{path} is past the limit of {MAX_BYTES >> 20} MiB, in line {number}")
        yield number, line


def _json_records(lines: Iterator[tuple[int, bytes]], path: Path) -> Iterator[Record]:
    for number, line in lines:
        if line.strip(BLANK):
            yield f"line {number}", parse_json(line, f"line {number} of {path}")


def _csv_records(
    above: int, header: bytes, lines: Iterator[tuple[int, bytes]], path: Path
) -> Iterator[Record]:
    """Every cell but the path holds JSON."""
    csv.field_size_limit(MAX_BYTES)
    delimiter = max(",;\t", key=lambda mark: header.count(mark.encode()))
    texts = (line.decode() for line in itertools.chain([header], (line for _, line in lines)))
    reader, found = csv.reader(texts, delimiter=delimiter, skipinitialspace=True), False
    try:
        names = [name.strip().lower() for name in next(reader)]
        if any(names.count(name) != 1 for name in COLUMNS) or names.count("certificate") > 1:
            raise InputError(f"{path} needs each of these columns once: {', '.join(COLUMNS)}")
        for row in reader:
            place = f"line {above - 1 + reader.line_num}"
            if not "".join(row).strip():
                continue
            if "".join(row[len(names) :]).strip():
                raise InputError(f"{place} of {path} has more cells than the header")
            record: Json = {"path": ""}
            for name, cell in zip(names, map(str.strip, row), strict=False):
                if cell and name in (*COLUMNS, "certificate"):
                    where = f"the {name} cell in {place} of {path}"
                    record[name] = cell if name == "path" else parse_json(cell, where)
            found = True
            yield place, record
    except (csv.Error, UnicodeError) as error:
        raise InputError(f"{path} is not CSV in UTF-8: {error}") from None
    if not found:
        raise InputError(f"{path} holds no streams")
