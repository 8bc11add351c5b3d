"""A timeout ends the work, and what it leaves is certified. No test here races the clock."""

import sys
import time
from concurrent.futures import Future
from pathlib import Path

import pytest

import shatterproof
from shatterproof.claims import quantities
from shatterproof.engines.evolution import search
from shatterproof.engines.evolution.search.arena import Arena
from shatterproof.engines.hunting import constructions
from shatterproof.planner import certifying, judging, plan
from shatterproof.runtime.run import Stop
from shatterproof_model.resources import alarm


@pytest.mark.parametrize(
    "command",
    [
        "solve gf:n=1..4096",
        "solve threshold:n=1..4096",
        "solve threshold:n=9 --horizon 1..4096",
        "hunt threshold:n=1..4096",
        "hunt threshold:n=40 --horizon 1..4096",
    ],
)
@pytest.mark.usefixtures("counted_time")
def test_a_long_range_ends_with_a_row_for_each_case(cli, command, monkeypatch):
    monkeypatch.setattr("shatterproof.runtime.run.OVERRUN_SECONDS", 0.1)
    rows = cli(*command.split(), "--timeout", 0.1, "--json").json
    assert sum(row["engine"] != "none" for row in rows) < 100
    assert (len(rows), rows[-1]["engine"], rows[-1]["certified"]) == (4096, "none", ["lower"])


@pytest.mark.usefixtures("counted_time")
def test_check_stops_saving_at_the_deadline_but_keeps_what_took_work(tmp_path, monkeypatch):
    def slowly(*arguments):
        save(*arguments)
        for _ in range(30_000):
            time.monotonic()

    save = quantities.save_certificate
    monkeypatch.setattr(quantities, "save_certificate", slowly)
    classes = ["gf:n=1..40", "threshold:n=4"]
    with pytest.warns(UserWarning, match=r"no time was left to save \d+ certificates") as caught:
        verdict = shatterproof.check("C <= n", classes, timeout=60, output=tmp_path)
    assert (verdict.verdict, verdict.certified) == ("refuted", True)
    assert shatterproof.verify(tmp_path / "threshold-n4.json").lower == 5
    assert f" {41 - len(list(tmp_path.iterdir()))} certificates" in str(caught[0].message)


def test_a_case_that_was_not_begun_replaces_no_certificate(cli, monkeypatch):
    cli("solve", "gf:n=1..2", "-o", "out")
    monkeypatch.setattr("shatterproof.runtime.run.OVERRUN_SECONDS", 0)
    assert cli("solve", "gf:n=1..2", "-o", "out", "--timeout", 0).code == 3
    assert shatterproof.verify("out/gf-n2.json").lower == 2


def test_work_that_never_polls_is_broken_off(monkeypatch):
    monkeypatch.setattr(plan, "settle", lambda *arguments: time.sleep(3600))
    assert not shatterproof.solve("threshold:n=9", timeout=0).exact


def test_an_import_is_never_broken_off(tmp_path, monkeypatch):
    Path(tmp_path, "slow_library.py").write_text(
        "import signal; signal.raise_signal(signal.SIGALRM)"
    )
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(Stop), alarm(time.monotonic() + 3600):  # noqa: PT012
        import slow_library  # noqa: F401

        time.sleep(3600)
    assert sys.modules.pop("slow_library")


def hunt_with_work(monkeypatch, n, polls):
    """A hunt whose time runs out once the checker has polled so often."""
    left, check_side = iter(range(polls)), judging.check_side

    def poll():
        if next(left, None) is None:
            raise Stop

    with monkeypatch.context() as patch:
        patch.setattr(judging, "check_side", lambda *claim: check_side(*claim[:4], poll))
        patch.setattr(certifying, "check_side", None)  # there is no time left for it
        return shatterproof.hunt(f"threshold:n={n}", timeout=10**6)


def test_a_hunt_returns_only_what_was_certified_and_more_nodes_give_no_less(monkeypatch):
    monkeypatch.setattr(constructions, "OPENINGS", constructions.OPENINGS[:2])
    small, large = (hunt_with_work(monkeypatch, n, 60_000) for n in (1024, 4096))
    assert small.certified == large.certified == ["lower", "upper"]
    assert 3363 < small.lower == large.lower == shatterproof.verify(large).lower


def test_a_timed_hunt_reaches_the_full_construction():
    assert shatterproof.hunt("threshold:n=150", timeout=10**6).lower == (
        shatterproof.hunt("threshold:n=150").lower
    )


@pytest.fixture
def never_compiled(monkeypatch):
    monkeypatch.setattr(search, "MAX_STAND_IN_STATES", 1 << 14)
    monkeypatch.setattr(Arena, "compiled", lambda self: Future())
    monkeypatch.setattr(Arena, "search", None)


@pytest.mark.usefixtures("never_compiled")
@pytest.mark.parametrize("options", [[], ["-o", "c.json"], ["--timeout", 1000]])
def test_five_nodes_need_no_kernel(cli, options):
    [result] = cli("solve", "threshold:n=5", "--json", *options).json
    assert (result["lower"], result["upper"], result["certified"]) == (6, 6, ["lower", "upper"])


@pytest.mark.usefixtures("never_compiled")
def test_the_bounds_rise_while_the_kernel_compiles():
    def stop_at_7(bounds):
        if bounds.lower == 7:
            raise Stop

    result = shatterproof.solve("threshold:n=6", progress=stop_at_7)
    assert (result.lower, result.methods["lower"]) == (7, "recursion")


def test_the_kernel_takes_over_when_it_is_ready(monkeypatch):
    compiled = Future()
    monkeypatch.setattr(search, "MAX_STAND_IN_STATES", 1 << 14)
    monkeypatch.setattr(Arena, "compiled", lambda self: compiled)

    def finish_at_7(bounds):
        if bounds.lower == 7 and not compiled.done():
            compiled.set_result(None)

    result = shatterproof.solve("threshold:n=6", progress=finish_at_7)
    assert result.methods == {"lower": "recursion", "upper": "compiled search"}
    assert (result.value, result.certified) == (7, ["lower", "upper"])


def test_a_higher_order_class_too_large_to_list_gets_bounds(cli):
    assert cli("solve", "threshold:n=30,order=3", "--timeout", "0.1").code == 3
