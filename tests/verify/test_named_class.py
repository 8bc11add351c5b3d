"""With --class, what is printed in the class's own values is what was checked."""

import json
from pathlib import Path

import pytest

LEVELS = """
from shatterproof import *
levels = Network([[1, 2, 3]], lambda i: [2, 3], lambda i, p, x: p if x[0] == 1 else x[0])
plain = Network([[0, 1, 2]], lambda i: [1, 2], lambda i, p, x: p if x[0] == 0 else x[0])
named = Functions("abc", "bc", lambda p, x: p if x == "a" else x)
"""


def relabelled(cli, name, start, **labels):
    """Solve, change some labels or drop them, and verify against the class."""
    Path("own.py").write_text(LEVELS)
    cli("solve", f"python:own.py:{name}", "--start", start, "-o", "c.json")
    raw = json.loads(Path("c.json").read_text())
    raw["labels"] = {part: said for part, said in (raw["labels"] | labels).items() if said}
    Path("c.json").write_text(json.dumps(raw))
    return cli("verify", "c.json", "--class", f"python:own.py:{name}")


@pytest.mark.parametrize("labels", [{}, {"values": None}])
def test_the_start_is_spelled_in_the_values_of_the_class(cli, labels):
    assert "C = 0 for python:own.py:levels from 2 " in relabelled(cli, "levels", 2, **labels).out


def test_without_the_class_the_start_is_said_to_be_a_place(cli):
    relabelled(cli, "levels", 2)
    assert "its values' places; it is labelled 2" in cli("verify", "c.json").out


@pytest.mark.parametrize(
    ("name", "start", "labels"),
    [
        ("levels", 2, {"values": [[2, 1, 3]]}),
        ("levels", 2, {"rules": [["3", "2"]]}),
        ("plain", 1, {"values": [[1, 0, 2]]}),
        ("named", "b", {"states": {"a": "b", "b": "a", "c": "c"}}),
    ],
)
def test_labels_that_contradict_the_class_are_rejected(cli, name, start, labels):
    assert relabelled(cli, name, start).code == 0
    finished = relabelled(cli, name, start, **labels)
    assert (finished.code, "the labels'" in finished.out) == (1, True)
