"""The page, played in Chromium and in Firefox, must answer as the library's adversary does."""

import functools
import operator
import random
import re
from fractions import Fraction
from typing import NamedTuple

import pytest
from browsers import BROWSERS, played

import shatterproof
from drawn import GAMES, MARKUP, certificates, solved
from shatterproof.pictures import draw
from shatterproof.pictures.states import is_binary
from shatterproof.play.adversaries import load_adversary
from shatterproof.words.members import describe_member


class Game(NamedTuple):
    predictions: list
    states: list
    shown: list  # the same, as the page spells them
    rounds: list  # how many answers were on offer, and how many cells were wrong
    witness: list


def spell(state):
    return state if isinstance(state, str) else ",".join(map(str, state))


def on_the_page(cls, state):
    if isinstance(state, str):
        return state
    return ("" if is_binary(cls) else ", ").join(map(str, cls.captions.own(state)))


@functools.cache
def expected(name):
    adversary, choose = load_adversary(certificates()[name]), random.Random(1).choice
    position, game = adversary.forks, Game([], [], [], [], [])
    while children := position.children():
        guess = choose([position, *children, children[0]]).state
        position = next((child for child in children if child.state != guess), children[0])
        game.predictions.append(spell(guess))
        game.states.append(spell(state := position.state))
        game.shown.append(on_the_page(adversary.problem.cls, state))
        wrong = guess != state if isinstance(state, str) else sum(map(operator.ne, guess, state))
        game.rounds.append([len(children), wrong])
    game.witness.extend(map(str, describe_member(adversary.problem.cls, position.witness())))
    return game


class Last:
    """It takes the last choice that the page's controls offer."""

    def __init__(self, problem):
        self.game = problem.game()

    def predict(self, state):
        return list(self.game.moves)[-1]

    def member(self):
        return self.game.listed.functions[-1]

    def update(self, state, answer):
        pass


@functools.cache
def hunted():
    """A template under the Hamming loss, and a learner's game against it."""
    result = shatterproof.hunt("threshold:n=16", loss="hamming", budget=0)
    return result, shatterproof.simulate(result, "memorize")


@pytest.fixture(scope="module", params=BROWSERS)
def pages(request, tmp_path_factory):
    games = {
        name: {
            "page": draw(certificate).html(),
            "predictions": expected(name).predictions,
            "states": certificate["claim"]["class"].get("states"),
        }
        for name, certificate in certificates().items()
    }
    games |= {game: {"page": draw(solved(game)).html()} for game in GAMES}
    guesses = [spell(turn.prediction) for turn in hunted()[1].game]
    games["hunted"] = {"page": draw(hunted()[0]).html(), "predictions": guesses}
    return played(request.param, tmp_path_factory.mktemp("page"), games)


@pytest.fixture
def seen(pages):
    return {name: pages[name] for name in certificates()}


def totals(score):
    """What was paid, the number of rounds, and any more."""
    return list(map(Fraction, re.findall(r"-?[\d/]+", score)))


def test_every_deterministic_game_goes_as_it_does_in_the_library(pages):
    for game in GAMES:
        rules, page = solved(game).problem.rules, pages[game]
        if rules.randomized:
            continue
        assert totals(page["suggested"])[0] == solved(game).value <= totals(page["score"])[0], game
        if rules.picker != "learner":  # the library also has it label the settled points
            duel = shatterproof.simulate(solved(game), Last)
            assert totals(page["score"]) == [duel.mistakes, duel.rounds], game
            member = describe_member(duel.problem.cls, duel.witness)
            assert page["witness"] == list(map(str, member)), game


def test_against_coins_the_page_draws_its_answers_and_counts_a_regret(pages):
    line = load_adversary(solved("regret")).opening
    while line.replies:  # the page's coin always falls on the last
        line = line.after(list(line.choices)[-1])
    answers = [example.answer for example in line.examples]
    paid, best = sum(y != (2,) for y in answers), line.retrace(line.witness())[0]
    assert pages["regret"]["answers"] == list(map(spell, answers))
    assert totals(pages["regret"]["score"]) == [paid, 3, best, paid - best]


def test_a_hunted_adversary_scores_the_hamming_loss(pages):
    paid = hunted()[1].mistakes
    assert paid > 30
    assert pages["hunted"]["score"].startswith(f"{paid} wrong coordinates in 30 rounds")


def test_the_page_answers_as_the_certified_adversary_does(seen):
    for name, certificate in certificates().items():
        game, bound = expected(name), certificate["claim"]["lower"]
        mistakes = sum(map(operator.ne, game.predictions, game.states))
        assert seen[name]["answers"] == game.shown, name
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


def test_on_a_phone_all_fits_and_each_outcome_is_in_view(pages):
    for name, page in pages.items():
        assert (page["overflow"], page["outOfView"]) == (0, 0), name


def test_a_finished_game_asks_for_nothing(pages):
    for name, page in pages.items():
        is_over = name not in ("waiting", "proper with coins")  # a slip is punished for ever
        assert (page["over"], page["asks"]) == (is_over, not is_over), name


def test_a_double_click_plays_one_round(pages):
    for name in ("counter", "chain", "L", "lists"):
        assert totals(pages[name]["doubleClicked"])[1] == 1, name


def test_the_page_says_what_suggest_and_play_on_do(pages):
    for page in pages.values():
        assert re.match("Suggest fills in a.*Play on plays such", page["controls"])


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


def test_a_bad_entry_is_told_its_fault_until_it_is_mended(seen, pages):
    assert not any(pages[game]["faults"] for game in GAMES)
    assert seen["chain"]["faults"] == [
        *("“x” is not a whole number.", ""),
        *("7 is out of range: that entry runs from 0 to 2.", ""),
        *("You typed 2 numbers, but a state has 9.", ""),
        *("Entry 2 is empty.", ""),
    ]


def test_the_page_loads_nothing_and_names_stay_text(seen, pages):
    for page in pages.values():
        assert (page["requests"], page["scripts"]) == (0, 2)
        assert " ≥ " in page["title"]
    assert pages["markup"]["labels"][-1].startswith(f"the member {MARKUP[0]}")
    assert seen["table"]["labels"] == seen["wiring"]["labels"] == MARKUP
    assert seen["own values"]["labels"] == ["red", "<b>"] * 2
