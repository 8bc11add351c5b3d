"""The formulas and the small values of docs/results.md, against a search."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

from shatterproof import check, solve
from shatterproof.engines.evolution import lemmas

PAGE = (Path(__file__).parents[2] / "docs" / "results.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| `([\w:=]+)(?: --(\w+) (\w+))?` \| ([\d/, ]+) \|$", PAGE, re.MULTILINE)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.fixture
def no_lemmas(monkeypatch):
    """So that no formula is compared with its own lemma. Counting knows nothing of the class."""
    ceilings = lemmas.ceilings
    monkeypatch.setattr(
        lemmas, "ceilings", lambda problem: [c for c in ceilings(problem) if c[0] == "counting"]
    )


@pytest.mark.usefixtures("no_lemmas")
@pytest.mark.parametrize(
    ("claim", "classes"),
    [
        ("C[loss=hamming] == n^2 - n + 1", "gf:n=1..3"),
        ("C[loss=hamming] == n^2", "gf:n=1..2,q=3..4"),
        ("C[observe=0] == 2*n - 2", "gf:n=2..3"),
        ("C[observe=0] == 2*n - 1", "gf:n=1..2,q=3..4"),
        ("C == order*n", "gf:n=1..2,order=2..3"),
        ("C[resets=2] == n", "gf:n=1..2"),
        ("C == n", "threshold:n=1..4,degree=1"),
        ("n - 1 <= C <= 2*n", "threshold:n=1..4,symmetric=true"),
        slow("C[loss=hamming] == n^2 - n + 1", "gf:n=4"),
        slow("C[loss=hamming] == n^2", "gf:n=3,q=3"),
        slow("C[observe=0] == 2*n - 2", "gf:n=4"),
        slow("C[observe=0] == 2*n - 1", "gf:n=3,q=3"),
        slow("C == order*n", "gf:n=3,order=2"),
        slow("C == order*n", "gf:n=1..2,q=3,order=2"),
        slow("C[errors=1] == n + 1 + floor(log2(n + 1))", "gf:n=4"),
    ],
)
def test_the_formulas(claim, classes):
    verdict = check(claim, classes, timeout=3600)
    assert verdict.verdict == "holds"
    backings = {r.backing("upper") for case in verdict.cases for r in case.results.values()}
    assert {text for text in backings if "lemma" in text} <= {"verified by counting lemma"}


def test_every_row_is_read():
    assert len(ROWS) == 13


@pytest.mark.parametrize("most", [2, slow(None)])
@pytest.mark.parametrize(("family", "option", "setting", "values"), ROWS)
def test_the_small_values(family, option, setting, values, most, tmp_path):
    for n, value in enumerate(values.split(", ")[:most], 1):
        name = f"{family}{',' if ':' in family else ':'}n={n}"
        result = solve(name, output=tmp_path / f"{n}.json", **{option: setting} if option else {})
        assert (result.value, result.certified) == (Fraction(value), ["lower", "upper"])
