import csv
import dataclasses
import math
import sys
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
import typer

import shatterproof
from shatterproof import InputError, Interrupted, Results
from shatterproof.cli.printing import print_results
from shatterproof.report.plots import Point, plot
from shatterproof.report.tables import Between, Table


def test_a_range_prints_as_one_table(cli):
    title, header, *rows = cli("solve", "gf:n=1..3,q=3").out.splitlines()
    assert title == "Evolution complexity of gf:q=3"
    assert header.split()[:2] == ["n", "C"]
    assert [row.split()[:3] for row in rows] == [[n, n, "verified"] for n in "123"]


def test_csv_has_a_row_per_case(cli):
    out = cli("solve", "gf:n=2..3", "--horizon", "2..3", "--format", "csv").out
    rows = [
        (r["n"], r["horizon"], r["lower"], r["upper"]) for r in csv.DictReader(out.splitlines())
    ]
    assert rows == [tuple(row) for row in ("2222", "2322", "3222", "3333")]


def test_the_command_and_the_library_print_the_same_latex(cli):
    out = cli("solve", "gf:n=1..2", "--format", "latex").out
    assert out == shatterproof.solve("gf:n=1..2").render("latex") + "\n"
    assert r"$2$ & $2$ & lower and upper \\" in out


def test_open_and_uncertified_bounds_never_look_exact_or_verified():
    result = dataclasses.replace(shatterproof.solve("gf:n=3"), upper=7, certified=["lower"])
    results = Results([result, dataclasses.replace(result, upper=None)])
    assert "3..7  verified by chain  not certified" in str(results)
    assert ">= 3" in str(results)
    assert "$[3, 7]$ & lower " in results.render("latex")
    assert r"$\geq 3$" in results.render("latex")
    assert "&gt;= 3" in results._repr_html_()


def test_text_stays_text_and_numbers_stay_numbers():
    names = ["=1+1", r"[\input{x}]$_%", "<i>&", "\x1b[2J"]
    table = Table({"name": names, "value": [-1, Fraction(-1, 2), Between(2, 2), None]}, "a\nb")
    assert table.csv().splitlines()[1:3] == ["'=1+1,-1", names[1] + ",-1/2"]
    assert r"{[}\textbackslash{}input\{x\}{]}\$\_\% & $-1/2$" in table.latex()
    assert table.latex().splitlines()[1].startswith(r"\begin{tabular}")
    assert "<i>&" in [cell.text for cell in ElementTree.fromstring(table.html()).iter("td")]
    assert "\x1b" not in table.text()


def test_an_interrupted_range_still_prints_and_plots(capsys, tmp_path):
    first, second = shatterproof.solve("gf:n=1..2")

    def cases():
        yield first
        raise Interrupted(second)

    with pytest.raises(typer.Exit, check=lambda stop: stop.exit_code == 130):
        print_results(cases(), True, False, "csv", tmp_path / "so-far.svg")
    assert len(capsys.readouterr().out.splitlines()) == 3
    assert (tmp_path / "so-far.svg").exists()


def test_a_plot_has_a_line_per_class_against_the_horizon():
    [axes] = shatterproof.solve("gf:n=2..3", horizon="1..3").plot().axes
    lines = {line.get_label(): list(line.get_ydata()) for line in axes.lines}
    assert (axes.get_xlabel(), lines) == ("T", {"n = 2": [1, 2, 2], "n = 3": [1, 2, 3]})


def test_a_plot_shows_open_bounds_and_claims_with_their_labels_as_text(tmp_path):
    one, two = (result.problem for result in shatterproof.solve("gf:n=1..2"))
    label = r"_$\nonsense{$"
    points = [Point(one, 1, 1, {label: 2}), Point(two, 2, 5, {label: 10**400})]
    [axes] = plot(points, tmp_path / "a.png", title=label).axes
    lines = {line.get_label(): list(line.get_ydata()) for line in axes.lines}
    assert math.isnan(lines["C"][1])
    assert (lines["lower bound"], lines["upper bound"], lines[label][0]) == ([2], [5], 2)
    assert axes.get_ylim()[1] < 5
    assert label in [text.get_text() for text in axes.get_legend().get_texts()]


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_the_same_command_gives_the_same_plot(cli, kind):
    for name in "ab":
        assert cli("solve", "gf:n=1..3", "--plot", f"{name}.{kind}").code == 0
    assert Path(f"a.{kind}").read_bytes() == Path(f"b.{kind}").read_bytes()


def test_a_missing_extra_is_named_before_any_work(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    finished = cli("solve", "gf:n=1..3", "--plot", "a.svg")
    assert (finished.code, finished.out) == (2, "")
    assert "plot extra" in finished.err
    with pytest.raises(InputError, match="plot extra"):
        shatterproof.solve("gf:n=1..2").plot()
