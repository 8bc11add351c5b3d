"""The gallery's table is what its classes give."""

import re
from pathlib import Path

import pytest

import shatterproof
from shatterproof.inputs.ranges import combinations

ROOT = Path(__file__).parents[2]
ROW = re.compile(r"^\| `(\w+)` \|[^|]+\| `([^`]+)` \| ([^|]+) \|", re.MULTILINE)
ROWS = ROW.findall((ROOT / "docs" / "classes.md").read_text(encoding="utf-8"))


def test_ten_classes_are_listed():
    assert len({name for name, _, _ in ROWS}) == 10


@pytest.mark.parametrize("quick", [True, pytest.param(False, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("name", "keys", "values"), ROWS, ids=[row[0] for row in ROWS])
def test_the_values(name, keys, values, quick):
    cases = list(zip(combinations(keys, lambda key: int), values.split(", "), strict=True))
    for choice, value in cases[: (len(cases) + 1) // 2] if quick else cases:
        options = ",".join(f"{key}={number}" for key, number in choice.items())
        cls = f"python:{ROOT / 'examples' / 'gallery.py'}:{name},{options}"
        result = shatterproof.solve(cls, proof_limit=10**12)
        assert result.lower == result.upper == int(value)
        assert result.certified == ["lower", "upper"]
