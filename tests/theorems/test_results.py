"""The formulas and the small values of docs/results.md, against a search."""

import re
from pathlib import Path

import pytest

from shatterproof import check, solve

PAGE = (Path(__file__).parents[2] / "docs" / "results.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| `([\w:=]+)` \| (?:`--(\w+) (\w+)` )?\| ([\d, ]+) \|$", PAGE, re.MULTILINE)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("claim", "classes"),
    [
        ("C[loss=hamming] == n^2 - n + 1", "gf:n=1..3"),
        ("C[loss=hamming] == n^2", "gf:n=1..2,q=3"),
        ("C[observe=0] == 2*n - 2", "gf:n=2..3"),
        ("C[observe=0] == 2*n - 1", "gf:n=1..2,q=3"),
        ("C == order*n", "gf:n=1..2,order=2..3"),
        ("C[resets=2] == n", "gf:n=1..2"),
        ("C == n", "threshold:n=1..4,degree=1"),
        ("n - 1 <= C <= 2*n", "threshold:n=1..4,symmetric=true"),
    ],
)
def test_the_formulas(claim, classes):
    verdict = check(claim, classes)
    assert (verdict.verdict, verdict.certified) == ("holds", True)


def test_every_row_is_read():
    assert len(ROWS) == 10


@pytest.mark.parametrize("most", [2, slow(None)])
@pytest.mark.parametrize(("family", "option", "setting", "values"), ROWS)
def test_the_small_values(family, option, setting, values, most):
    for n, value in enumerate(values.split(", ")[:most], 1):
        name = f"{family}{',' if ':' in family else ':'}n={n}"
        result = solve(name, **{option: setting} if option else {})
        assert (result.value, result.certified) == (int(value), ["lower", "upper"])
