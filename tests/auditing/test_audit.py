import re
from pathlib import Path

import pytest

import shatterproof
from enumeration import table
from shatterproof.auditing import Statement, audit, audit_each, read_statements
from shatterproof.auditing.samples import sample_classes, tiny
from shatterproof.auditing.statements import PAPERS

REPORT = Path(__file__).parents[2] / "docs/audit.md"
OWN = """
[[statement]]
name = "Lemma 1"
claim = "C <= n"
classes = ["threshold:n=1..3"]

[[statement]]
name = "Lemma 2"
claim = "M >= 3/4"
where = "n >= 2"
classes = "threshold:n=1..3,symmetric=true"
horizon = 1

[[statement]]
name = "Lemma 3"
claim = "DS == L"
classes = ["threshold:n=1..3"]
"""


def test_a_file_of_statements_gives_a_row_each_and_certificates(cli):
    Path("own.toml").write_text(OWN)
    done = cli("audit", "own.toml", "--json", "-o", "found")
    assert done.code == 0
    rows = [(row["statement"], row["verdict"], row["cases"], row["certified"]) for row in done.json]
    assert rows == [
        ("Lemma 1", "holds", 3, True),
        ("Lemma 2", "holds", 2, True),
        ("Lemma 3", "refuted", 2, True),
    ]
    quantities = done.json[2]["counterexample"]["quantities"]
    assert shatterproof.verify(quantities["DS"]["certificate"]).upper == 2
    assert shatterproof.verify(quantities["L"]["certificate"]).lower == 3
    assert [finding.verdict for finding in audit("own.toml")] == [row[1] for row in rows]
    assert "counterexample threshold:n=2" in cli("audit", "own.toml").out


def test_nothing_holds_without_being_tested(cli):
    [vacuous] = audit(Statement("none", "C < 0", ["gf:n=1..3"], where="n > 3"))
    assert (vacuous.verdict, vacuous.reason) == ("undecided", "no case meets the condition")
    [unplaced] = audit(Statement("open", "n > 0", ["gf:n=2", "gf:n=9"], where="L >= 1"))
    assert (unplaced.verdict, unplaced.cases, unplaced.certified) == ("undecided", 1, False)
    Path("own.toml").write_text(OWN)
    done = cli("audit", "own.toml", "--timeout", 0, "--json")
    assert (done.code, {row["verdict"] for row in done.json}) == (3, {"undecided"})


def test_an_asymptotic_statement_is_shown_as_a_finite_consequence():
    [finding] = audit(Statement("rate", "C <= n", ["gf:n=1..3"], asymptotic="C = O(n)"))
    assert "only a finite consequence of: C = O(n)" in str(finding)


def test_x_is_the_number_of_states():
    [finding] = audit(Statement("all", "L == X", ["boolean:n=1..2", table([[0, 0], [0, 1]])]))
    assert (finding.verdict, finding.cases) == ("refuted", 3)


def test_a_table_is_found_beside_the_statements(cli):
    Path("paper").mkdir()
    Path("paper/maps.csv").write_text("function,a,b\nstay,a,b\nswap,b,a\n")
    Path("paper/own.toml").write_text(
        '[[statement]]\nname = "A"\nclaim = "C == 1"\nclasses = ["table:maps.csv"]'
    )
    assert cli("audit", "paper/own.toml", "--json").json[0]["verdict"] == "holds"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"C <= n"', "C <= n", "not valid TOML"),
        ("[[statement]]", "[[theorem]]", "[[statement]] sections"),
        ("claim =", "Claim =", "statement 1: it needs the fields"),
        ("where =", "when =", "statement 2: 'when' is not one of"),
        ("horizon = 1", "horizon = true", "horizon must be"),
        ('["threshold:n=1..3"]', "[]", "classes must be a list"),
        ("threshold:n=1..3", "Python:code.py:Class", "never runs code"),
        ("DS == L", "__import__('os') < 1", "in 'Lemma 3'"),
        ("DS == L", "RM < 1", "needs a horizon"),
        ("DS == L", "q < 1", "has no 'q'"),
    ],
)
def test_a_bad_file_is_refused_before_any_work(cli, old, new, cause):
    Path("own.toml").write_text(OWN.replace(old, new))
    done = cli("audit", "own.toml")
    assert (done.code, done.out) == (2, "")
    assert cause in done.err


def test_the_samples_are_complete_and_repeat():
    # 7 maps of 3 states up to renaming is a known count.
    assert sum(len(rows) == 1 and len(rows[0]) == 3 for rows in tiny(0)) == 7
    assert len(sample_classes("tiny-classifiers", 0)) == 3 + 15 + 255

    def drawn(seed):
        return [cls.description for cls in sample_classes("random", seed)]

    assert drawn(1) == drawn(1) != drawn(2)


def test_the_papers_side_conditions_are_needed_and_enough(tmp_path):
    named = ("Theorem 3.6", "Appendix J.2, the complexity")
    chosen = [s for s in read_statements(PAPERS) if s.name.startswith(named)]
    assert [f.verdict for f in audit(chosen, output=tmp_path)] == ["refuted", "holds"] * 2
    assert [bool(shatterproof.verify(file)) for file in tmp_path.iterdir()] == [True, True]


@pytest.mark.slow
def test_the_report_in_the_docs_is_what_audit_prints(tmp_path):
    page = REPORT.read_text()
    for finding in audit_each(output=tmp_path):
        assert finding.certified
        assert re.sub(r"\n *certificate .*", "", str(finding)) in page
        for measured in finding.counterexample.measures() if finding.counterexample else ():
            assert shatterproof.verify(measured.result.path)
