"""Every class puts itself and its members into words, and no proof reads them."""

import itertools
import re
from pathlib import Path

import pytest
from definitions import SAMPLES

import shatterproof_verify
from shatterproof import get_class
from shatterproof_model.spaces import TabledFactor
from shatterproof_model.words import rule_of


def spelled(cls, function):
    return list(map(str, get_class(cls, labels=True).describe_member(function)))


@pytest.mark.parametrize("name", [name for name, _ in SAMPLES], ids=lambda name: str(name)[:30])
def test_different_members_read_differently_and_line_up(name):
    cls = get_class(name, labels=True)
    title, meaning = cls.describe()
    assert ":" not in title
    assert meaning.endswith(".")
    members = list(itertools.islice(cls.spaces.members(cls.spaces.everything), 300))
    texts = {tuple(map(str, cls.describe_member(f))) for f in members}
    assert len(texts) == len(members)
    assert len(set(map(len, texts))) == 1


def test_members_read_as_their_authors_write_them():
    edges = [["a", "b", "0.5"], ["b", "b", "-1.25"], ["b", "a", "3"]]
    wiring = {"family": "wiring", "nodes": ["a", "b"], "edges": edges}
    kept = ["a reads no node", "b reads a (weight 0.5), b (weight -1.25)"]
    assert spelled(wiring, [[0, 0], [2, -5]]) == kept
    assert spelled("gf:n=2,q=5", [[1, 3], [0, 0]])[0] == "next x[0] = x[0] + 3·x[1] (mod 5)"
    rule_30 = (0, 1, 1, 1, 1, 0, 0, 0)
    assert get_class("automaton:n=5").apply(rule_30, (0, 0, 1, 0, 0)) == (0, 1, 1, 1, 0)
    assert spelled("automaton:n=5", rule_30)[:2] == ["Wolfram's rule 30", "111 → 0"]


def test_each_boolean_rule_is_spelled_as_a_formula_that_means_it():
    tables = list(map(bytes, itertools.product((0, 1), repeat=8)))
    factors = [TabledFactor(tables, range(3), [2] * 3, 2)] * 3

    def holds(literal, x):
        return x["ABC".index(literal[-1])] != literal.startswith("not")

    for rule in range(1, 255):
        formula = re.sub("[()]", "", rule_of(factors, 0, rule, "ABC").removeprefix("A becomes "))
        cases = [case.split(" and ") for case in formula.split(" or ")]
        for x in itertools.product((0, 1), repeat=3):
            value = any(all(holds(literal, x) for literal in case) for case in cases)
            assert value == factors[0].step(rule, x)


def test_the_checker_never_asks_for_words():
    folder = Path(shatterproof_verify.__file__).parent
    for file in folder.rglob("*.py"):
        assert not re.search(r"\.describe(_member)?\(|\.words\b", file.read_text("utf-8")), file
