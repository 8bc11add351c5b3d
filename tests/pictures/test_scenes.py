"""What the page holds, with no browser: the adversary as data, and the class and game as tables."""

import html
import json
import math
import re
from fractions import Fraction

import pytest

import shatterproof
from drawn import GAMES, certificates, solved
from shatterproof import draw
from shatterproof.pictures import scenes
from shatterproof.play import adversaries
from shatterproof_model.errors import TooLarge


def data_of(page):
    return json.loads(re.search('type="application/json">(.*?)</script>', page)[1])


def words_of(page):
    main = page.partition("<main>")[2].partition("<form")[0]
    return " ".join(html.unescape(re.sub("<.*?>", " ", main)).split())


@pytest.mark.parametrize("game", GAMES)
def test_the_best_play_on_the_page_pays_exactly_the_certified_value(game):
    data = data_of(draw(solved(game)).html())
    pool, worths = data["pool"], [0.0] * len(data["scenes"])

    def cost(outcome):
        return 0 if outcome is None else Fraction(pool[outcome]["costs"][-1])

    def expected(ways):
        assert math.isclose(sum(odds for odds, _, _ in pool[ways]), 1)
        return sum(odds * (cost(outcome) + worths[then]) for odds, outcome, then in pool[ways])

    before = None
    while worths != before:
        before = list(worths)
        for number, scene in reversed(list(enumerate(data["scenes"]))):
            worths[number] = min(map(expected, scene.get("ways", ())), default=0)
    assert math.isclose(worths[0], solved(game).value)
    for scene, worth in zip(data["scenes"], worths, strict=True):
        if "ways" in scene:
            assert len(scene["ways"]) == len(set(map(str, pool[scene["request"]]["moves"])))
            assert math.isclose(expected(scene["ways"][scene["best"]]), worth, abs_tol=1e-9)


def test_a_bandit_is_never_shown_the_answer():
    outcomes = [x for x in data_of(draw(solved("bandit")).html())["pool"] if "verdict" in x]
    assert {(x["verdict"], x["truth"], *x["rows"]) for x in outcomes} == {
        ("Wrong. You are not told the answer.", None),
    }


@pytest.mark.parametrize("limit", ["MOST_POSITIONS", "MOST_MOVES"])
def test_past_its_size_the_page_is_refused_and_the_figure_is_not(limit, monkeypatch, tmp_path):
    monkeypatch.setattr(scenes, limit, 5)
    with pytest.raises(TooLarge, match=r"a page holds at most .* draw it as \.svg"):
        draw(solved("L"), tmp_path / "page.html")
    assert not (tmp_path / "page.html").exists()
    draw(solved("L"), tmp_path / "figure.svg")


def test_a_new_kind_of_tree_is_unfolded_if_it_is_small():
    def as_new_kind(name):
        picture = draw(certificates()[name])
        known = picture.adversary
        unknown = adversaries.Opponent(known.problem, known.lower, {"kind": "new"}, known.opening)
        return type(picture)(unknown, picture.canvas).html()

    assert data_of(as_new_kind("chain"))["kind"] == "tree"
    with pytest.raises(TooLarge, match="a page holds at most"):
        as_new_kind("counter")


def test_a_page_that_says_you_know_the_class_shows_it():
    def words(cls):
        return words_of(draw(shatterproof.solve(cls)).html())

    states = [(a, b) for a in range(2) for b in range(2)]
    shifts = shatterproof.Functions(states, [1, 2], lambda p, x: states[(sum(x) + p) % 4])
    for page, shown in [
        (words(shifts), "member after 0,0 after 1,0 after 0,1 after 1,1 1 0,1 1,0 1,0 1,1 2 1,0"),
        (words_of(draw(certificates()["own values"]).html()), "1 node 0 copies node 1"),
        (words_of(draw(certificates()["wiring"]).html()), "from to weight"),
    ]:
        assert "You know the class" in page
        assert shown in page
    large = words(shatterproof.Functions(range(150), range(150), lambda p, x: p))
    assert "The members are too many to show here." in large
    assert "You know the class" not in large


def test_a_users_game_is_shown_as_its_tables():
    assert "pass 1/4 1/4 1/4 1/4" in words_of(draw(solved("abstaining")).html())
    assert "The replies move if 0 if 1" in words_of(draw(solved("higher or lower")).html())
    assert "state you see 0,0,0 0 1,0,0 1" in words_of(draw(solved("own view")).html())
