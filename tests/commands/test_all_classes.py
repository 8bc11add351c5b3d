"""`check`, `hunt --maximize` and `solve` over `all:`."""

import json
import math
from concurrent.futures import Executor, ProcessPoolExecutor
from fractions import Fraction
from multiprocessing import get_context
from pathlib import Path

import pytest

import shatterproof
from enumeration import evolution_complexity, plain_littlestone, table
from shatterproof import EngineFault, check, hunt, solve
from shatterproof.claims.all_classes import survey, tallies
from shatterproof.claims.all_classes.goal import Goal
from shatterproof.claims.all_classes.verdicts import Census
from shatterproof.claims.claim import parse_claim
from shatterproof.claims.subjects import Setting
from shatterproof.engines.all_classes import compiled
from shatterproof.engines.all_classes.kernels.kinds import UNIT
from shatterproof.inputs.every import sizes_of
from shatterproof.runtime.journal import Journal
from shatterproof.runtime.run import Run


@pytest.fixture(autouse=True, scope="module")
def _compiled():
    compiled.ready().result()


def gap(rows):
    return plain_littlestone(list(map(tuple, rows))) - evolution_complexity(table(rows))


def test_the_smallest_counterexample_comes_with_a_certificate_for_each_measure(cli):
    finished = cli("check", "L <= C", "all:states=1..4,size=1..6", "--json")
    [result] = finished.json
    found = result["counterexample"]
    assert (finished.code, result["classes"], result["certified"]) == (1, 12, True)
    assert (found["states"], found["size"], found["smallest"]) == (2, 4, True)
    assert found["rows"] == [[0, 0], [0, 1], [1, 0], [1, 1]]
    paths = [quantity["certificate"] for quantity in found["quantities"].values()]
    verified = cli("verify", *paths)
    assert verified.code == 0
    assert "L = 2" in verified.out
    assert "C = 1" in verified.out
    assert solve(found["class"]).value == 1


def test_a_claim_that_holds_is_counted_and_not_called_certified(cli):
    finished = cli("check", "C <= L", "all:states=3,size=1..5")
    assert finished.code == 0
    assert "17,135 classes" in finished.out
    assert "not certified one by one" in finished.out


@pytest.mark.parametrize(
    ("claim", "options"),
    [
        ("C[T=T+1] <= C", {"horizon": "1..2"}),
        ("C[T=T+1] <= C + 1", {"horizon": "0..1"}),
        ("C[resets=1] <= C", {}),
        ("C <= 1", {"resets": 1, "where": "K == 2"}),
        ("L[errors=1] <= 2*L + 1", {}),
        ("L[proper] <= L and L[bandit] >= L", {}),
        ("E(1) == C", {}),
        ("RM <= M", {"horizon": 2}),
        ("M < C", {"where": "C >= 1 and DS == L"}),
        ("N == SD and RL <= log2(size)", {}),
        ("C/L == 1", {}),
    ],
)
def test_a_survey_agrees_with_checking_each_class(claim, options):
    sizes = ["states=2,size=1..4", "states=3,size=2", "states=3,size=26"]
    for keys in sizes[: 2 if "horizon" in options or "errors" in claim else 3]:
        census = check(claim, f"all:{keys}", **options)
        names = [result.problem.cls.name for result in solve(f"all:{keys}")]
        each = [check(claim, name, **options) for name in names]
        refuted = [name for name, one in zip(names, each, strict=True) if one.counterexample]
        met = [one for one in each if one.cases]
        assert census.verdict == (
            "refuted" if refuted else "holds" if met and all(met) else "undecided"
        )
        if refuted:
            assert census.counterexample.cls.name == refuted[0]
            assert census.certified
        else:
            assert (census.classes, census.met) == (len(each), len(met))


def test_the_tightest_class_is_reported():
    census = check("M <= C", "all:states=1..3,size=1..4", where="C >= 1")
    assert census.verdict == "holds"
    assert (census.tightest.slack, census.tightest.values["M"]) == (Fraction(1, 8), Fraction(7, 8))
    assert solve(census.tightest.name, measure="randomized").value == Fraction(7, 8)
    assert census.classes - census.met == 1 + 3 + 7
    assert check("M <= C", "all:states=2,size=1..4", where="C > 5").verdict == "undecided"


def test_classifiers():
    found = check("L <= VC", "all:points=1..4,labels=2,size=1..8").counterexample
    assert (found.states, found.size, found.smallest) == (3, 4, True)
    assert not found.cls.dynamical


def test_the_local_search_alone_finds_and_shrinks_a_counterexample():
    goal = Goal(parse_claim("L <= C + 1"), None, "evolution", None, Setting())
    hunting = survey.Survey(goal, sizes_of("all:states=3,size=8..9"), Run(), Journal(None, None))
    for _ in range(2000):
        hunting.search(0 if hunting.found else 1)
    found = Census(hunting).counterexample
    assert found.method == "local search"
    assert (found.states, found.size, gap(found.rows), found.certified) == (3, 8, 2, True)


def test_a_counterexample_above_an_unlisted_size_is_not_called_smallest(monkeypatch):
    monkeypatch.setattr(survey, "SHRINKING_ROUNDS", 0)
    census = check("C <= 1", "all:states=9,size=3..4")
    assert (census.counterexample.size, census.counterexample.smallest) == (4, False)
    assert "not known" in str(census)


def test_finding_none_is_undecided(cli):
    finished = cli("check", "C <= L", "all:states=7,size=9", "--timeout", "1.5", "--json")
    assert (finished.code, finished.json[0]["verdict"]) == (3, "undecided")


def test_a_checkpoint_resumes_and_refuses_another_claim(tmp_path, monkeypatch):
    path, name = tmp_path / "journal", "all:states=3,size=1..5"
    monkeypatch.setattr(tallies, "BATCH_CELLS", 2000)
    whole = check("M <= L", name, checkpoint=path, jobs=1)
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[:-9]) + lines[-9][:20])
    calls, tally = [], tallies.tally
    monkeypatch.setattr(tallies, "tally", lambda *task: calls.append(task) or tally(*task))
    resumed = check("M <= L", name, checkpoint=path, jobs=2)
    kept = [json.loads(line[9:])[:4] for line in lines[1:-9]]
    assert len(calls) >= 3
    assert not any(json.loads(json.dumps(task[0])) in kept for task in calls)
    # Batches past the last class are empty, and are recorded only if they end in time.
    again = path.read_bytes().splitlines(keepends=True)
    assert len(set(again)) == len(again)
    assert all(line.endswith(b",[]]\n") for line in set(again) ^ set(lines))
    assert (str(resumed), resumed.verdict) == (str(whole), "holds")
    with pytest.raises(shatterproof.InputError, match="not a checkpoint"):
        check("M <= C", name, checkpoint=path)


def test_a_released_checkpoint_serves_just_the_quantities_that_it_holds(tmp_path, monkeypatch):
    """It was written for `RL <= L` with one error, when that option left RL alone."""
    path, name = tmp_path / "journal", "all:states=2,size=1..3"
    released = (Path(__file__).parents[1] / "data/format-1-listing.checkpoint").read_bytes()
    path.write_bytes(released)
    with pytest.raises(shatterproof.InputError, match="not a checkpoint"):
        check("RL <= L", name, errors=1, checkpoint=path)
    fresh = check("RL <= L[errors=1]", name)
    monkeypatch.delattr(tallies, "tally")
    assert str(check("RL <= L[errors=1]", name, checkpoint=path)) == str(fresh)
    assert path.read_bytes() == released


def test_other_processes_give_the_same_and_a_lost_executor_proves_nothing(monkeypatch):
    # On a busy machine the search would start, and might find another class of the same size.
    monkeypatch.setattr(survey, "HEAD_START", math.inf)
    arguments = "C[resets=1] <= C", "all:states=3,size=1..4"
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert str(check(*arguments, executor=pool)) == str(check(*arguments))
    with pytest.warns(UserWarning, match="executor failed"):
        assert check(*arguments, executor=Executor()).verdict == "undecided"


def test_a_wrong_kernel_or_a_lost_class_is_a_fault(monkeypatch):
    values, tally = compiled.values, tallies.tally
    with monkeypatch.context() as patch:
        patch.setattr(compiled, "values", lambda *arguments: values(*arguments) + UNIT)
        with pytest.raises(EngineFault, match="C is both"):
            check("C <= 1", "all:states=3,size=3")
    monkeypatch.setattr(tallies, "tally", lambda *task: tally(*task)[1:])
    with pytest.raises(EngineFault, match="Burnside"):
        check("C <= L", "all:states=3,size=4")


def test_maximize_lists_what_it_can(cli):
    results = cli("hunt", "all:states=2..3,size=3..4", "--maximize", "L - C", "--json").json
    assert [(r["states"], r["size"], r["best"], r["classes"]) for r in results] == [
        (2, 3, 0, 3), (2, 4, 1, 1), (3, 3, 0, 509), (3, 4, 1, 2984),
    ]  # fmt: skip
    assert all(gap(r["rows"]) == r["best"] and r["exhaustive"] and r["certified"] for r in results)
    assert hunt("all:states=3,size=1..3", maximize="M/C").top.best == Fraction(3, 4)
    assert math.isclose(hunt("all:states=2,size=3", maximize="log2(size)")[0].best, math.log2(3))


def test_maximize_with_a_budget_repeats():
    first, again = (hunt("all:states=6,size=8", maximize="L - C", budget=90)[0] for _ in "12")
    assert (first.best, first.exhaustive, gap(first.example.rows)) == (2, False, 2)
    assert json.dumps(first.to_json()) == json.dumps(again.to_json())


def test_solve_takes_a_small_range_and_refuses_a_large_one_at_once(cli, monkeypatch):
    assert [result.value for result in solve("all:states=2,size=1..2")] == [0, 0, 0, 1, 1, 1, 1]
    monkeypatch.setattr("shatterproof.inputs.every.every_class", None)  # none may be listed
    assert "more than 10000 classes" in cli("solve", "all:states=1..8,size=1..62").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check C<=L all:states=3", "needs a value for size"),
        ("check C<=L all:size=3", "takes states"),
        ("check C<=L all:states=2,labels=2,size=3", "takes states"),
        ("check C<=L all:states=2,size=5", "is empty"),
        ("check C<=L all:states=99,size=5", "past the limit"),
        ("check C<=L all:points=2,size=2", "needs images that are states"),
        ("check C<=L all:states=2,size=2 --start 0", "takes no start"),
        ("check C[states=3]<=L all:states=2,size=2", "only the horizon or an option"),
        ("check C<=n all:states=2,size=2", "may use T, states"),
        ("check VC<=L all:states=3,size=3", "natarajan"),
        ("check C<=L all:states=2,size=2 --plot a.svg", "no plot"),
        ("check C<=L threshold:n=2 --checkpoint a", "only over all:"),
        ("solve all:states=2,size=2,rows=00+02", "rows must be"),
        ("hunt all:states=2,size=2 --maximize L<=C", "takes an expression"),
        ("hunt threshold:n=2 --maximize L", "needs a range of all:"),
        ("hunt threshold:n=2 --where C>1", "only with --maximize"),
    ],
)
def test_bad_input(cli, arguments, message):
    finished = cli(*arguments.split())
    assert finished.code == 2
    assert message in finished.err
