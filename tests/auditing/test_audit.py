from pathlib import Path

import pytest

import shatterproof
from enumeration import table
from shatterproof.auditing import Statement, audit, read_statements
from shatterproof.auditing.samples import sample_classes, tiny
from shatterproof.auditing.statements import PAPERS
from shatterproof.inputs.names import get_classes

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


@pytest.mark.usefixtures("counted_time")
def test_nothing_holds_without_being_tested(cli):
    [vacuous] = audit(Statement("none", "C < 0", ["gf:n=1..3"], where="n > 3"))
    assert (vacuous.verdict, vacuous.reason) == ("undecided", "no case meets the condition")
    [unplaced] = audit(Statement("open", "n > 0", ["gf:n=2", "gf:n=9"], where="DS >= 1"))
    assert (unplaced.verdict, unplaced.cases, unplaced.certified) == ("undecided", 1, False)
    Path("own.toml").write_text(OWN)
    done = cli("audit", "own.toml", "--timeout", 0, "--json")
    assert (done.code, {row["verdict"] for row in done.json}) == (3, {"undecided"})


def test_an_asymptotic_statement_is_shown_as_a_stand_in():
    [finding] = audit(Statement("rate", "C <= n", ["gf:n=1..3"], asymptotic="C = O(n)"))
    assert "stands in for: C = O(n)" in str(finding)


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
        ("DS == L", "C[learner=code.py:Class] < 1", "learner is one of"),
        ("horizon = 1", 'failure = "typo"', "statement 2: failure"),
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


@pytest.mark.parametrize(
    ("claim", "horizon", "outcome"),
    [
        ("sqrt(T)/(16*sqrt(3)) <= RM", "1..4", "vacuous"),
        ("2*RM >= 1", "1..4", "vacuous"),
        ("sqrt(T + 1)/4 <= RM", "1..3", "vacuous"),
        ("sqrt(T + 1)/4 <= RM", 7, "holds"),
        ("RM <= L + sqrt(T*L*log(T))", "1..2", "vacuous"),
        ("RM <= L + sqrt(T*L*log(T))", "1..4", "holds"),
        ("L == d and RM >= 1/18", 3, "vacuous"),
        ("C[learner=halving] <= T", 3, "vacuous"),
    ],
)
def test_a_bound_that_says_nothing_is_vacuous(claim, horizon, outcome):
    [finding] = audit(Statement("A", claim, ["coins:d=1"], horizon))
    assert (finding.verdict, finding.outcome) == ("holds", outcome)
    assert str(finding).startswith(outcome)


def test_the_tightest_case_has_exact_values_and_is_not_a_trivial_one():
    [finding] = audit(Statement("A", "1/2 <= RM <= 3*T/4", ["coins:d=1"], "1..3"))
    nothing, upper = finding.to_json()["tightest"]
    assert nothing["case"] is None
    assert (upper["sides"], upper["ratio"]) == ("1/2 <= 3/4", pytest.approx(2 / 3))
    [finding] = audit(Statement("B", "RM >= 0.6", ["coins:d=2..4"], 3))
    least = min(
        r.value
        for r in (
            shatterproof.solve(f"coins:d={d}", measure="markov-regret", horizon=3)
            for d in (2, 3, 4)
        )
    )
    assert finding.to_json()["tightest"][0]["sides"] == f"{least} >= 3/5"


@pytest.mark.parametrize("where", [None, "T > 1 and size < X + 1", "size > 4"])
def test_a_survey_agrees_with_its_classes_one_by_one(where):
    every = "all:states=1..2,size=1..4"
    listed, single = (
        audit(Statement("A", "C/3 <= M <= C", classes, "1..2", where))[0]
        for classes in ([every], get_classes(every))
    )
    assert listed.outcome == single.outcome
    assert listed.verdict == ("undecided" if where == "size > 4" else "holds")
    assert [c.tightest and c.tightest.sides for c in listed.closeness] == [
        c.tightest and c.tightest.sides for c in single.closeness
    ]
    assert not listed.certified


def test_a_survey_gives_a_certified_counterexample(tmp_path):
    [finding] = audit(Statement("A", "L <= C", ["all:states=1..2,size=1..4"]), output=tmp_path)
    assert (finding.outcome, finding.certified, finding.counterexample.size) == ("refuted", True, 4)
    assert [bool(shatterproof.verify(file)) for file in tmp_path.iterdir()] == [True, True]
    [late] = audit(Statement("A", "C <= L", ["all:states=2,size=1..4"]), timeout=0)
    assert late.verdict == "undecided"


def test_the_kind_of_a_failure_changes_only_the_word():
    named = ("Introduction", "Theorem 3.6", "The conjecture")
    chosen = [s for s in read_statements(PAPERS) if s.name.startswith(named)]
    assert [(row["verdict"], row["outcome"]) for row in (f.to_json() for f in audit(chosen))] == [
        ("refuted", "slip"),
        ("holds", "holds"),
        ("refuted", "edge case"),
        ("holds", "holds"),
        ("refuted", "refuted"),
    ]
    [excused] = audit(Statement("A", "C == n", ["gf:n=2"], failure="slip"))
    assert excused.outcome == "holds"


@pytest.mark.slow
def test_the_report_in_the_docs_is_what_audit_prints(tmp_path):
    findings = audit(output=tmp_path)
    shown = REPORT.read_text().partition("```text\n")[2].partition("```")[0]
    assert set(shown.splitlines()) <= set(str(findings).splitlines())
    assert all(finding.certified for finding in findings if finding.counterexample)
    assert all(shatterproof.verify(file) for file in tmp_path.iterdir())
