"""The page's adversary, played in headless Chromium, must answer as the library's does."""

import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest

from drawn import MARKUP, certificates
from shatterproof.pictures import draw
from shatterproof.play.adversaries import load_adversary

BROWSER = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update --dump-dom"""

pytestmark = pytest.mark.skipif(BROWSER is None, reason="Chromium is not on PATH")


def spell(state):
    return state if isinstance(state, str) else ",".join(map(str, state))


def expected_game(certificate):
    adversary, choose = load_adversary(certificate), random.Random(1).choice
    position, predictions, states = adversary.root, [], []
    while children := position.children():
        prediction = choose([position, *children, children[0]]).state
        position = next((child for child in children if child.state != prediction), children[0])
        predictions.append(spell(prediction))
        states.append(spell(position.state))
    return predictions, states, position.witness()


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    games = [
        {
            "page": draw(certificate).html(),
            "predictions": expected_game(certificate)[0],
            "states": certificate["claim"]["class"].get("states"),
        }
        for certificate in certificates().values()
    ]
    data = json.dumps(games).replace("<", "\\u003c")
    driver = Path(__file__).with_name("page_driver.js").read_text()
    (folder / "all.html").write_text(f"<body><script>const games = {data};\n{driver}</script>")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    profile, page = f"--user-data-dir={folder / 'profile'}", (folder / "all.html").as_uri()
    command = [BROWSER, *FLAGS.split(), *as_root, profile, page]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=180, check=True).stdout
    report = re.search(r"<body>REPORT (\S+) END", dom)
    assert report, "a page's script failed"
    return dict(zip(certificates(), json.loads(unquote(report[1])), strict=True))


def test_the_page_answers_as_the_certified_adversary_does(seen):
    for name, certificate in certificates().items():
        predictions, states, _ = expected_game(certificate)
        mistakes = sum(map(str.__ne__, predictions, states))
        bound = certificate["claim"]["lower"]
        assert seen[name]["states"] == states, name
        numbers = list(map(int, re.findall(r"\d+", seen[name]["score"])))
        assert numbers == [mistakes, len(states), bound, bound], name
        assert mistakes >= bound
        assert seen[name]["over"], name


@pytest.mark.parametrize("name", ["tree", "chain", "integers", "counter", "wiring", "symmetric"])
def test_the_page_ends_with_the_witness(seen, name):
    witness = expected_game(certificates()[name])[2]
    rows = [line.split()[: len(witness)] for line in seen[name]["witness"].splitlines()]
    assert tuple(tuple(map(int, row)) for row in rows) == witness


def test_suggestions_err_only_at_branchings_and_the_game_restarts(seen):
    for name, certificate in certificates().items():
        assert seen[name]["restarted"] == seen[name]["start"], name
        assert seen[name]["suggested"].startswith(f"{certificate['claim']['lower']} mistake"), name


def test_a_mistyped_state_costs_no_round(seen):
    assert seen["chain"]["refusal"] == "A state is 9 integers from 0 to 2."


def test_the_page_loads_nothing_and_names_stay_text(seen):
    for page in seen.values():
        assert (page["requests"], page["scripts"], page["title"][0]) == (0, 2, "C")
    assert seen["table"]["labels"] == seen["wiring"]["labels"] == MARKUP
