"""Figures, tables and explanations must compile, and a user's names must come out as text."""

import shutil
import subprocess

import pytest

import shatterproof
from drawn import certificates
from shatterproof.report.tables import Table

NAMES = [r"\def\x{ran}\x", "a_1 & 50% #2 {~^", "[b] <c|d> --", "NFκB é 酵素", "$`'' \"q\"\x00"]


def has_latex():
    found = all(map(shutil.which, ["pdflatex", "kpsewhich", "pdftotext"]))
    return found and not subprocess.run(["kpsewhich", "tikz.sty"], capture_output=True).returncode


pytestmark = pytest.mark.skipif(not has_latex(), reason="needs pdflatex, TikZ and pdftotext")


def typeset(folder, parts, preamble=""):
    for k, part in enumerate(parts):
        (folder / f"part{k}.tex").write_text(part, "utf-8")
    body = "".join(rf"\input{{part{k}}}\par " for k in range(len(parts)))
    source = rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"
    (folder / "paper.tex").write_text(source)
    options = {"cwd": folder, "capture_output": True, "encoding": "utf-8", "errors": "replace"}
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper"]
    ran = subprocess.run(latex, timeout=180, **options)
    assert ran.returncode == 0, ran.stdout[-1500:]
    text = subprocess.run(["pdftotext", "-raw", "paper.pdf", "-"], check=True, **options).stdout
    return " ".join(text.split()), ran.stdout


def named_class():
    rows = [[name] * len(NAMES) for name in NAMES[:2]] + [NAMES[1:] + NAMES[:1], NAMES[::-1]]
    return {"family": "table", "states": NAMES, "names": NAMES[:4], "rows": rows}


def test_figures_compile_and_fit_the_line(tmp_path):
    pictures = [shatterproof.draw(certificates()[name]) for name in ("tree", "chain", "wiring")]
    pictures += [
        shatterproof.draw(certificates()["long counter"]),
        shatterproof.draw(certificates()["counter"], learner="memorize"),
        shatterproof.draw(shatterproof.solve(named_class(), start=NAMES[3])),
    ]
    text, log = typeset(tmp_path, [picture.tikz() for picture in pictures], r"\usepackage{tikz}")
    assert "Evolution complexity ≥ 3 for threshold networks on 3 nodes" in text
    assert "from node" in text
    assert "NFκB" in text
    assert "Overfull" not in log


def test_tables_and_explanations_compile_with_no_package(tmp_path):
    parts = [shatterproof.solve("gf:n=2..4").render("latex"), Table({"name": NAMES}).latex()]
    parts += [shatterproof.solve("disjunction:n=2..5", measure="VC,SD,L,RL").render("latex")]
    parts += [shatterproof.explain(shatterproof.solve(named_class())).latex()]
    parts += [shatterproof.explain(certificates()[name]).latex() for name in ("chain", "wiring")]
    text, _ = typeset(tmp_path, parts)
    assert "4 4 lower and upper" in text
    assert r"\def\x{ran}\x" in text
    assert "& 50% #2 {" in text
    assert "(U+9175)(U+7D20)" in text
    assert "What each side rests on" in text
