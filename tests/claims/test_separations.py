"""The tables of docs/separations.md, found again."""

import itertools
import re
from pathlib import Path

import pytest

from shatterproof import check

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "separations.md").read_text() + (DOCS / "proofs" / "measures.md").read_text()
ROWS = [[cell.strip(" *`") for cell in line.split("|")[1:-1]] for line in PAGE.splitlines()]
MEASURES = next(row[1:] for row in ROWS if row[:2] == ["", "C"])
PAIRS = {row[0]: row[1:] for row in ROWS if row and row[0] in MEASURES}
WORDS = dict(re.findall(r"\*\*([a-z])\*\* `([\d+]+)`", PAGE))
VALUES = {row[0]: row[1:] for row in ROWS if len(row) == 1 + len(MEASURES)}


def named(words):
    return f"all:states={words.index('+')},size={words.count('+') + 1},rows={words}"


@pytest.mark.parametrize(("a", "b"), list(itertools.permutations(MEASURES, 2)))
def test_each_cell(a, b):
    cell, census = PAIRS[a][MEASURES.index(b)], check(f"{a} <= {b}", "all:states=1..3,size=1..6")
    if cell == "<=":
        assert census.verdict == "holds"
    else:
        found = census.counterexample
        assert (found.cls.name, found.smallest) == (named(WORDS[cell]), True)


@pytest.mark.parametrize("letter", WORDS)
def test_each_class_has_certified_values(letter):
    words, values = WORDS[letter], VALUES[letter]
    claim = " and ".join(map("{} == {}".format, MEASURES, values))
    verdict = check(claim, named(words))
    assert (verdict.verdict, verdict.certified) == ("holds", True)


@pytest.mark.parametrize(
    ("words", "horizon", "claim"),
    [
        ("00+11", 7, "RM == 35/32 and max(C, M, L, RL, SD, DS, N, G) == 1"),
        ("00+01", 7, "RF == 35/32 and max(C, M, L, RL, SD, DS, N, G, RM) == 1"),
        ("00+10", 4, "RM == 3/4 and RF == 1/2"),
        ("00+01", 1, "RM == RF == 1/2 and C == L == SD == DS == N == G == 1"),
        ("00+01+10", 1, "RM == RF == 1/2 and RL == 3/4"),
        ("000+002+021+101", 3, "G == 2 and C == L == SD == DS == N == 1"),
        (WORDS["c"], 3, "G == 1"),
        (WORDS["h"], 3, "G == 1"),
        ("000+001+100+101", None, "C == 2 and E(1) == 1"),
        ("1230+0230+1030+1200+1231", None, "C == L == 1 and M == 15/16"),
        ("120+020+220+100+110+121+122", None, "C == L == 1 and M == 26/27"),
    ],
)
def test_the_other_classes(words, horizon, claim):
    verdict = check(claim, named(words), horizon=horizon)
    assert (verdict.verdict, verdict.certified) == ("holds", True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("claim", "words"),
    [
        *((f"G <= {other}", "000+002+021+101") for other in ("C", "L", "SD", "DS", "N")),
        *((f"{other} <= G", WORDS["c"]) for other in ("L", "SD", "DS", "N")),
        ("RL <= G", WORDS["h"]),
        ("L <= C + 1", None),
    ],
)
def test_the_other_classes_are_the_smallest(claim, words):
    found = check(claim, "all:states=1..3,size=1..8", horizon=words and 3).counterexample
    size = words.count("+") + 1 if words else 8
    assert (found.size, found.smallest) == (size, True)


def test_the_lower_end_is_reached():
    assert check("C == 2*M == window", "tree-walk:window=1..3")
