"""Wirings with thresholds and kept ties, against the rule as the manual states it."""

import itertools
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shatterproof
from enumeration import plain_evolution, rows_of, wirings
from shatterproof import InputError, get_class
from shatterproof.engines.evolution import sat, search
from shatterproof.planner.certifying import certificate_of
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.problem import Problem


@st.composite
def biased(draw):
    plain = draw(wirings(4, 7)).description
    values = st.sampled_from(["0", "1", "-1", "0.5", "-0.5", "0.25", "2"])
    thresholds = draw(st.dictionaries(st.sampled_from(plain["nodes"]), values))
    return plain | {"thresholds": thresholds, "ties": draw(st.sampled_from(["off", "keep"]))}


def networks(wiring, states):
    def step(edges, x):
        on = dict(zip(wiring["nodes"], x, strict=True))
        for node, value in on.items():
            excess = sum(Fraction(w) for a, b, w in edges if b == node and on[a])
            excess -= Fraction(wiring["thresholds"].get(node, 0))
            yield value if excess == 0 and wiring["ties"] == "keep" else int(excess > 0)

    subsets = itertools.product((0, 1), repeat=len(wiring["edges"]))
    kept = (list(itertools.compress(wiring["edges"], subset)) for subset in subsets)
    return [{x: tuple(step(edges, x)) for x in states} for edges in kept]


@settings(max_examples=30)
@given(biased())
def test_each_engine_agrees_with_the_rule(wiring):
    cls = get_class(wiring)
    maps = networks(wiring, list(cls.states()))
    rows, expected = {tuple(f.values()) for f in maps}, plain_evolution(maps)
    assert (rows_of(cls), shatterproof.size(cls)) == (rows, len(rows))
    assert shatterproof.solve(cls).value == expected
    search.solve_compiled(searched := Bounds(Problem(cls)), Run(jobs=1))
    refuted = Bounds(Problem(cls))
    for side, bound, proof in sat.findings(Problem(cls), 0, 99, 10**6):
        (refuted.raise_lower if side == "lower" else refuted.cut_upper)(bound, proof)
    for bounds in searched, refuted:
        verdict = shatterproof.verify(certificate_of(bounds))
        assert (verdict.lower, verdict.upper) == (expected, expected), verdict


@pytest.fixture
def read(tmp_path):
    def call(text):
        (tmp_path / "w.csv").write_text("source,target,weight\na,b c,1\nb c,a,-1\na,d,1\n")
        (tmp_path / "t.txt").write_text(text)
        return get_class(f"wiring:{tmp_path}/w.csv,ties=keep,thresholds={tmp_path}/t.txt")

    return call


@pytest.mark.parametrize(
    "text",
    [
        'a -0.5\n"b c" 1\nd 0',
        "\ufeffMy thresholds\r\nnode,threshold\r\n\r\nb c,1.0,\r\na,-.5 # low\r\n",
        "# a comment\na;-0,5\nb c;1\na;-0,5\n",
        "b c\t+1\na\t\N{MINUS SIGN}0.5\n",
    ],
)
def test_thresholds_as_people_save_them(read, text):
    cls = read(text)
    assert cls.description["thresholds"] == {"a": "-0.5", "b c": "1"}
    assert cls.reading.endswith("with 2 thresholds other than 0")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A 1\nd 1", "line 1: 'A' is not a node"),
        ("a 1\nzz", "line 2: the line must hold a node"),
        ("a high", "line 1: 'a' needs one number"),
        ("a 1 2", "line 1: 'a' needs one number"),
        ("a\nd 1", "line 1: the line must"),
        ("a 1\na 2", "line 2: 'a' has two different"),
        ("a 1,500", "threshold '1,500' may be"),
        ("node value", "no line with a node"),
    ],
)
def test_doubtful_thresholds_are_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_thresholds_are_not_written_over(read, tmp_path):
    with pytest.raises(InputError, match="it is an input"):
        shatterproof.solve(read("a 1"), output=tmp_path / "t.txt")
