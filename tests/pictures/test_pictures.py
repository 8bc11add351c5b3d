import copy
import itertools
import json
import math
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import shatterproof
from drawn import MARKUP, certificates
from shatterproof.commands.hunt import hunt
from shatterproof.pictures import draw
from shatterproof.pictures.canvas import FORK, FORK_TINT

PUBLISHED = Path(__file__).parents[2] / "certificates"
SHAPES = {"svg", "title", "g", "rect", "circle", "path", "text"}


def elements(picture, tag, **attributes):
    found = ElementTree.fromstring(picture.svg.encode()).iterfind(f".//{{*}}{tag}")
    return [e for e in found if attributes.items() <= e.attrib.items()]


def texts(picture):
    return [element.text for element in elements(picture, "text")]


@pytest.mark.parametrize("options", [{}, {"depth": 2}, {"learner": "memorize"}], ids=str)
def test_every_picture_is_small_plain_svg_that_repeats(options):
    for certificate in certificates().values():
        svg = draw(certificate, **options).svg
        tags = {e.tag.partition("}")[2] for e in ElementTree.fromstring(svg.encode()).iter()}
        assert tags <= SHAPES
        assert len(svg) < 200_000
        assert svg == draw(certificate, **options).svg


def test_a_tree_has_a_dot_per_branching_and_folds_below_its_depth():
    assert len(elements(draw(certificates()["tree"]), "circle")) == 7
    folded = draw(certificates()["counter"], depth=3)
    assert len(elements(folded, "circle")) == 7
    assert texts(folded).count("18 more") == 8


def test_a_long_forced_run_folds():
    states = [str(i) for i in range(40)]
    rows = [[*states[1:], last] for last in ("0", "39")]
    table = {"family": "table", "states": states, "names": ["f", "g"], "rows": rows}
    picture = draw(shatterproof.solve(table, start="0"), caption=False)
    assert sorted(texts(picture)) == ["+38", "0", "0", "39", "39"]


def test_a_template_has_an_edge_and_a_cell_for_each_free_bit():
    picture = draw(certificates()["counter"])
    assert len(elements(picture, "path", stroke=FORK, fill="none")) == 21
    layers = [e for fill in (FORK, FORK_TINT) for e in elements(picture, "path", fill=fill)]
    assert sum(int(run) for e in layers for run in re.findall(r"h(\d+)", e.get("d"))) == 21


def test_large_proofs_fold():
    counter = draw(hunt("threshold:n=128", budget=0))
    assert "the first 120 of" in " ".join(texts(counter))
    assert len(counter.svg) < 100_000
    assert len(draw(shatterproof.solve("gf:n=500")).svg) < 10_000


def test_a_game_marks_each_mistake():
    picture = draw(certificates()["tree"], learner="optimal")
    assert texts(picture).count("mistake") == len(elements(picture, "circle")) == 3


def test_names_stay_text():
    assert MARKUP[1] in texts(draw(certificates()["table"]))
    assert f"{MARKUP[1]} (1)" in texts(draw(certificates()["wiring"]))


def test_the_command_writes_what_the_library_returns(cli):
    Path("c.json").write_text(json.dumps(certificates()["counter"]))
    assert cli("draw", "c.json", "-o", "c.svg", "--seed", 3).code == 0
    assert cli("draw", "c.json", "-o", "c.html", "--seed", 3).code == 0
    assert cli("draw", "c.json", "-o", "c.tex", "--seed", 3).code == 0
    picture = draw("c.json", seed=3)
    assert Path("c.tex").read_text("utf-8") == picture.tikz()
    assert Path("c.svg").read_text("utf-8") == picture._repr_svg_() != draw("c.json").svg
    assert Path("c.html").read_text("utf-8") == picture.html()


def test_a_forged_certificate_is_not_drawn(cli):
    forged = copy.deepcopy(certificates()["counter"])
    forged["claim"]["lower"] += 1
    Path("c.json").write_text(json.dumps(forged))
    assert cli("draw", "c.json", "-o", "c.svg").code == 1
    assert not Path("c.svg").exists()


def test_titles_are_words_and_a_chain_does_not_call_its_last_state_independent():
    words = " ".join(texts(draw(certificates()["chain"])))
    assert words.startswith("Evolution complexity ≥ 9 for linear maps on GF(3)⁹, from 2,1,0")
    assert "Each state but the last is linearly independent" in words


@pytest.mark.parametrize("stem", ["x" * 28, "long " * 99, "\0"])
def test_the_two_answers_of_a_fork_never_look_alike(stem):
    a, b = stem + "\1", stem + "\2"
    table = {"family": "table", "states": ["s", a, b], "names": ["f", "g"]}
    table["rows"] = [[a, "s", "s"], [b, "s", "s"]]
    lines = texts(draw(shatterproof.solve(table), caption=False))
    names = [line for line in lines if line not in ("s", "x₀", "x₁")]
    assert names[: len(names) // 2] != names[len(names) // 2 :]


def test_a_name_of_some_length_is_whole():
    a, b = (f"the state in which the valve to the {side} is open" for side in ("east", "west"))
    table = {"family": "table", "states": [a, b], "names": ["f", "g"], "rows": [[a, a], [b, a]]}
    assert b in " ".join(texts(draw(shatterproof.solve(table))))


@pytest.mark.parametrize("n", [11, 16])
def test_no_two_arrowheads_touch(n):
    picture = draw(PUBLISHED / f"threshold-n{n}-template.json")
    heads = [e for e in elements(picture, "path") if e.get("fill") == e.get("stroke")]
    tips = [tuple(map(float, e.get("d").split("L")[1].split(","))) for e in heads]
    assert len(tips) > 2 * n
    assert min(itertools.starmap(math.dist, itertools.combinations(tips, 2))) > 5


@pytest.mark.parametrize("name", ["n12-signed", "n32"])
def test_a_crowded_network_is_a_matrix_with_axes(name):
    labels = texts(draw(PUBLISHED / f"threshold-{name}-template.json"))
    assert {"to node", "from node", "node", "round"} <= set(labels)
