"""A figure's legend speaks of all that it shows, and of nothing else."""

import re
from pathlib import Path

import pytest
from test_pictures import elements, texts

import shatterproof
from drawn import GAMES, certificates, lower_bound, solved
from shatterproof import draw
from shatterproof.pictures.canvas import BLUE, FORK


def legend(source, **options):
    return " ".join(draw(source, caption=False, **options).canvas.caption[1:])


@pytest.mark.parametrize("depth", [None, 0, 1])
@pytest.mark.parametrize("game", [game for game in GAMES if game != "markup"])
def test_a_strategys_legend_has_just_the_signs_in_its_figure(game, depth):
    picture, said = (
        draw(solved(game), depth=depth, caption=False),
        legend(solved(game), depth=depth),
    )
    drawn = "\n".join(filter(None, texts(picture)))
    for words, shown in {
        "blue dot": elements(picture, "circle", fill=BLUE),
        "orange dot": elements(picture, "circle", fill=FORK),
        "probability": re.search(r"\(\d+/\d+\)", drawn),
        "≠": "≠" in drawn,
        "→": "→" in drawn,
        "“x?”": re.search(r"\S\?", drawn),
        "folded": "more" in drawn,
        "“costs c”": "costs" in drawn,
    }.items():
        assert (words in said) == bool(shown), words


def test_the_other_legends_leave_out_what_is_not_there():
    assert "orange" not in legend(certificates()["zero"])
    assert "orange" not in legend(certificates()["zero"], learner="memorize")
    assert "Solid" not in legend(certificates()["symmetric"])
    assert "Solid" in legend(certificates()["counter"])


def test_a_figure_for_a_loss_gives_each_branchs_cost_and_says_what_the_loss_is():
    drawn = " ".join(texts(draw(solved("squared"), caption=False)))
    [move], branches = re.findall(r"play (\d)", drawn), re.findall(r"→ (\d) costs (\d)", drawn)
    costs = [(int(move) - int(answer)) ** 2 for answer, _ in branches]
    assert [int(cost) for _, cost in branches] == costs
    assert max(costs) == solved("squared").value
    assert "The loss is the squared difference" in legend(solved("squared"))
    assert "The loss is the number of wrong coordinates." in legend(solved("hamming"))
    assert "pass costs 1/4, 1/4, 1/4, 1/4." in legend(solved("abstaining"))
    assert "pass costs 1/4" in " ".join(str(shatterproof.explain(solved("abstaining"))).split())


def test_a_loss_is_not_known_by_its_name():
    def squared(move, answer):
        return 3 * abs(move[0] - answer[0])

    assert "(0) costs 0, 3, 6;" in legend(shatterproof.solve("gf:n=1,q=3", loss=squared))


def test_a_hunted_adversary_counts_the_hamming_loss():
    result = shatterproof.hunt("threshold:n=16", loss="hamming", budget=0)
    paid = shatterproof.simulate(result, "memorize").mistakes
    picture = draw(result, learner="memorize")
    assert legend(result, learner="memorize").startswith(f"{paid} wrong coordinates in 30 rounds")
    assert "mistake" not in picture.svg + draw(result).svg
    assert texts(draw(result, depth=1, caption=False)).count("1") == 2


def test_every_node_of_a_wiring_is_named_in_both_halves():
    nodes = [f"gene{k}" for k in range(30)]
    wiring = {"family": "wiring", "nodes": nodes, "edges": [[nodes[0], nodes[1], "1"]]}
    proof = {"kind": "template", "start": [1] + [0] * 29, "fixed": [], "free": [[1, 1, 0, 1]]}
    labels = texts(draw(lower_bound(wiring, 1, proof)))
    assert [labels.count(f"{name} ({k})") for k, name in enumerate(nodes)] == [2] * 30


def test_an_observed_node_is_titled_by_its_name():
    relay = Path(__file__).parents[2] / "examples/relay.txt"
    picture = draw(shatterproof.solve(f"wiring:{relay}", observe="signal"))
    assert picture.canvas.title.endswith("with only signal observed")
