"""A file of streams as other programs save it."""

import gzip
import re

import pytest

import shatterproof


@pytest.fixture(params=["s.csv", "s.jsonl"])
def file(request, tmp_path):
    shatterproof.write_streams(shatterproof.solve("threshold:n=2"), tmp_path / request.param)
    return tmp_path / request.param


@pytest.mark.parametrize("end", [b"\r", b"\r\n"])
def test_any_line_end(file, end):
    streams = shatterproof.verify(file).streams
    file.write_bytes(re.sub(rb"\r?\n", end, file.read_bytes()))
    (packed := file.with_suffix(".gz")).write_bytes(gzip.compress(file.read_bytes()))
    assert streams.streams > 1
    assert shatterproof.verify(file).streams == shatterproof.verify(packed).streams == streams


@pytest.mark.parametrize(
    ("zero", "valid"), [("0.0", True), ("0E+00", True), ("0.5", False), ("1e-999", False)]
)
def test_a_whole_number_with_a_point(file, zero, valid):
    text, changes = re.subn(r"(?<=[\[, :])0(?=[\],}]|$)", zero, file.read_text(), flags=re.M)
    file.write_text(text)
    assert changes
    try:
        assert bool(shatterproof.verify(file)) == valid
    except shatterproof.InputError:
        assert not valid
