"""The page, played in Chromium and in Firefox, must answer as the library's adversary does."""

import functools
import json
import operator
import random
import re
from pathlib import Path
from typing import NamedTuple

import pytest
from browsers import BROWSERS, report_of

from drawn import MARKUP, certificates
from shatterproof.pictures import draw
from shatterproof.play.adversaries import load_adversary
from shatterproof.words.members import describe_member


class Game(NamedTuple):
    predictions: list
    states: list
    rounds: list  # how many answers were on offer, and how many cells were wrong
    witness: list


def spell(state):
    return state if isinstance(state, str) else ",".join(map(str, state))


@functools.cache
def expected(name):
    adversary, choose = load_adversary(certificates()[name]), random.Random(1).choice
    position, game = adversary.forks, Game([], [], [], [])
    while children := position.children():
        guess = choose([position, *children, children[0]]).state
        position = next((child for child in children if child.state != guess), children[0])
        game.predictions.append(spell(guess))
        game.states.append(spell(state := position.state))
        wrong = guess != state if isinstance(state, str) else sum(map(operator.ne, guess, state))
        game.rounds.append([len(children), wrong])
    game.witness.extend(map(str, describe_member(adversary.problem.cls, position.witness())))
    return game


@pytest.fixture(scope="module", params=BROWSERS)
def seen(request, tmp_path_factory):
    games = [
        {
            "page": draw(certificate).html(),
            "predictions": expected(name).predictions,
            "states": certificate["claim"]["class"].get("states"),
        }
        for name, certificate in certificates().items()
    ]
    data = json.dumps(games).replace("<", "\\u003c")
    driver = Path(__file__).with_name("page_driver.js").read_text()
    page = tmp_path_factory.mktemp("page") / "all.html"
    page.write_text(f"<body><script>const games = {data};\n{driver}</script>")
    return dict(zip(certificates(), report_of(request.param, page), strict=True))


def test_the_page_answers_as_the_certified_adversary_does(seen):
    for name, certificate in certificates().items():
        game, bound = expected(name), certificate["claim"]["lower"]
        mistakes = sum(map(operator.ne, game.predictions, game.states))
        assert seen[name]["states"] == game.states, name
        numbers = list(map(int, re.findall(r"\d+", seen[name]["score"])))
        assert numbers == [mistakes, len(game.states), bound, bound], name
        assert mistakes >= bound


def test_the_page_opens_with_the_class_and_ends_with_the_member_in_its_own_words(seen):
    assert "a node is on next if it reads some node that is on now" in seen["tree"]["text"]
    assert "does not vouch" in seen["own values"]["text"]
    for name, page in seen.items():
        assert page["witness"] == expected(name).witness, name


def test_a_round_shows_both_answers_and_the_wrong_cells(seen):
    for name, page in seen.items():
        assert page["rounds"] == expected(name).rounds, name


def test_on_a_phone_all_fits_and_a_second_tap_keeps_the_result(seen):
    for name, page in seen.items():
        assert (page["overflow"], page["moved"], page["over"]) == (0, False, True), name


def test_the_keyboard_has_one_stop_for_the_nodes_and_ends_at_the_result(seen):
    page = seen["long counter"]
    assert (page["tabStops"], page["arrowedTo"], page["focus"]) == (1, 1, "result")


def test_on_and_off_differ_in_shape_and_not_just_in_colour(seen):
    assert len(set(seen["tree"]["looks"])) == 2


def test_the_history_says_what_it_leaves_out_and_can_show_it(seen):
    page, rounds = seen["long counter"], len(expected("long counter").states)
    assert page["history"] == [50, f"Not shown: the start and {rounds - 50} earlier rounds."]
    assert page["wholeHistory"] == rounds + 1


def test_playing_on_pauses_and_errs_only_at_forks(seen):
    assert seen["counter"]["running"] == ["Pause", True]
    assert seen["counter"]["paused"] == ["Play on", False]
    for name, certificate in certificates().items():
        assert seen[name]["restarted"] == seen[name]["start"], name
        assert seen[name]["suggested"].startswith(f"{certificate['claim']['lower']} mistake"), name


def test_a_bad_entry_is_told_its_fault_until_it_is_mended(seen):
    assert seen["chain"]["faults"] == [
        *("“x” is not a whole number.", ""),
        *("7 is out of range: that entry runs from 0 to 2.", ""),
        *("You typed 2 numbers, but a state has 9.", ""),
    ]


def test_the_page_loads_nothing_and_names_stay_text(seen):
    for page in seen.values():
        assert (page["requests"], page["scripts"], page["title"][:9]) == (0, 2, "Evolution")
    assert seen["table"]["labels"] == seen["wiring"]["labels"] == MARKUP
    assert seen["own values"]["labels"] == ["red", "<b>"] * 2
