"""Every game's adversary, in `simulate`, `streams`, `verify`, `worst_case` and `draw`."""

import functools
import json
import random
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shatterproof
from enumeration import all_functions, tables
from shatterproof import InputError, LearnerError
from shatterproof.testing import assert_mistake_bound

GAMES = {
    "L": ("disjunction:n=4,k=2", {}),
    "L of a system": ("threshold:n=2", {"measure": "L"}),
    "RL": ("disjunction:n=3,k=1", {"measure": "RL"}),
    "SD": ("decision-list:n=2,length=2", {"measure": "SD"}),
    "M": ("threshold:n=2", {"measure": "M"}),
    "RM": ("threshold:n=2", {"measure": "RM", "horizon": 3}),
    "RF": ("gf:n=1,q=3", {"measure": "RF", "horizon": 3}),
    "observe": ("threshold:n=3", {"observe": "0"}),
    "observe from a start": ("gf:n=2", {"observe": "0", "start": "1,1"}),
    "observe windows": ("threshold:n=2,order=2", {"observe": "1", "loss": "hamming"}),
    "hamming": ("gf:n=2", {"loss": "hamming"}),
    "resets": ("threshold:n=2", {"resets": 2}),
    "errors": ("threshold:n=2", {"errors": 1}),
    "errors with coins": ("gf:n=1", {"errors": 1, "resets": 1, "measure": "M", "horizon": 4}),
    "errors in L": ("disjunction:n=2", {"errors": 1}),
    "bandit": ("threshold:n=2", {"measure": "L", "bandit": True}),
    "proper": ("disjunction:n=3,k=2", {"proper": True}),
    "all three": ("gf:n=1,q=3", {"measure": "L", "proper": True, "bandit": True, "errors": 1}),
    "nothing to force": ("gf:n=2,rank=0", {"measure": "L", "bandit": True}),
}
every_game = pytest.mark.parametrize("game", GAMES)


@functools.cache
def solved(game):
    return shatterproof.solve(GAMES[game][0], **GAMES[game][1])


def best(game):
    return "soa" if game.startswith("L") else "minimax"


class Erratic:
    """Deterministic, and wrong in ever new ways."""

    salt = 0

    def __init__(self, problem):
        self.rng, self.labels = random.Random(self.salt), problem.game().answers
        self.functions = all_functions(problem.cls)

    def predict(self, state):
        return self.rng.choice(self.labels)

    def member(self):
        return self.rng.choice(self.functions)

    def choose(self, points):
        return self.rng.choice(points)

    def update(self, state, answer):
        pass


def score(simulation):
    return (
        simulation.regret if simulation.problem.measure.endswith("regret") else simulation.mistakes
    )


@every_game
def test_the_adversary_forces_its_bound_from_anyone_and_no_more_from_the_best(game):
    result = solved(game)
    assert score(shatterproof.simulate(result, best(game))) == result.value
    for salt in range(8):
        played = shatterproof.simulate(result, type("Salted", (Erratic,), {"salt": salt}))
        assert score(played) >= result.value
        assert "certified" in str(played)
        assert json.loads(json.dumps(played.to_json()))["rounds"] == played.rounds


@every_game
def test_the_worst_case_of_the_best_learner_is_the_value(game):
    name, options = GAMES[game]
    case = assert_mistake_bound(best(game), name, solved(game).value, **options)
    assert case.mistakes == case.bound == solved(game).value
    if case.mistakes:
        with pytest.raises(AssertionError, match="breaks the bound"):
            assert_mistake_bound(best(game), name, case.mistakes - Fraction(1, 200), **options)


@given(tables(3, 5), st.sampled_from([game for game in GAMES if "observe" not in game][2:]))
def test_on_random_classes_the_best_learner_meets_the_adversary(cls, game):
    options = {name: v for name, v in GAMES[game][1].items() if name != "loss"} or {"resets": 1}
    options = options | {"measure": "L"} if game in ("proper", "errors in L") else options
    result = shatterproof.solve(cls, **options)
    assert shatterproof.worst_case(cls, "minimax", **options).mistakes == result.value
    assert score(shatterproof.simulate(result, "minimax")) == result.value


def test_a_littlestone_tree_forces_l_mistakes_from_winnow_and_a_users_learner(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Parity:\n"
        "    def __init__(self, problem): self.seen = 0\n"
        "    def predict(self, x): return (sum(x) + self.seen) % 2\n"
        "    def update(self, x, label): self.seen += label\n"
    )
    [solution] = cli("solve", "disjunction:n=8,k=2", "-o", "l.json", "--json").json
    learners = ("--learner", "winnow", "--learner", "mine.py:Parity")
    games = cli("simulate", "l.json", *learners, "--json").json
    assert [game["mistakes"] for game in games] == [solution["lower"]] * 2
    assert solution["exact"]
    for game in games:
        used = game["witness"]
        assert sum(used) <= 2
        assert all(r["answer"] == any(map(min, used, r["state"])) for r in game["game"])


@every_game
def test_streams_fit_the_definition(game):
    result, options = solved(game), GAMES[game][1]
    cls, cases = result.problem.cls, list(shatterproof.streams(result, count=None))
    assert len({case.path for case in cases}) == len(cases)
    assert list(shatterproof.streams(result, paths=[cases[-1].path])) == cases[-1:]

    def loss(f, case):
        if game == "RF":
            flow = [case.inputs[0]]
            for _ in case.answers:
                flow.append(cls.apply(f, flow[-1]))
            return sum(x != y for x, y in zip(flow[1:], case.answers, strict=True))
        return sum(cls.apply(f, x) != y for x, y in zip(case.inputs, case.answers, strict=True))

    def explains(case, x):
        seen = [tuple(x[i] for i in coordinates)]
        for _ in case.answers:
            x = cls.apply(case.witness, x)
            seen.append(tuple(x[i] for i in coordinates))
        return seen == [case.inputs[0], *case.answers]

    coordinates = range(int(options.get("observe", 0)), cls.n, cls.n // cls.order)
    for case in cases:
        if "observe" in options:
            assert any(explains(case, x) for x in cls.states())
            continue
        assert (
            case.loss == loss(case.witness, case) == min(loss(f, case) for f in all_functions(cls))
        )
        assert game in ("RM", "RF") or case.loss <= options.get("errors", 0)
        if result.problem.measure not in ("littlestone", "randomized-littlestone", "self-directed"):
            jumps = sum(x != y for x, y in zip(case.inputs[1:], case.answers, strict=False))
            assert jumps <= options.get("resets", 0)


@pytest.mark.parametrize("game", ["M", "RL", "RM"])
def test_drawn_by_their_probabilities_the_streams_cost_the_best_learner_the_value(game):
    result, total = solved(game), 0
    cases = list(shatterproof.streams(result))
    assert sum(case.probability for case in cases) == 1
    for case in cases:
        learner = shatterproof.get_learner("minimax")(result.problem)
        for x, y in zip(case.inputs, case.answers, strict=True):
            total += case.probability * (1 - learner.distribution(x).get(y, 0))
            learner.update(x, y)
        total -= case.probability * case.loss
    assert total == result.value


@every_game
@pytest.mark.parametrize("name", ["cases.jsonl", "cases.csv"])
def test_files_of_streams_verify(game, name, tmp_path):
    shatterproof.write_streams(solved(game), tmp_path / name)
    verdict = shatterproof.verify(tmp_path / name)
    assert verdict.lower == solved(game).value
    assert verdict.streams.streams == len(list(shatterproof.streams(solved(game))))


FORGERIES = [
    ("path", lambda s: s["path"] + "0", "path"),
    ("path", lambda s: s["path"][:-1], "path"),
    ("path", lambda s: "(99)" + s["path"][1:], "path"),
    ("path", lambda s: 0, "path"),
    ("inputs", lambda s: s["inputs"][1:], "path"),
    ("answers", lambda s: [*s["answers"][:-1], "other"], "path"),
    ("witness", lambda s: "nobody", "membership"),
    ("forced", lambda s: [*s["forced"], 99], "forced rounds"),
    ("loss", lambda s: s["loss"] + 1, "loss"),
    ("loss", lambda s: s["loss"] + 0.5, "format"),
    ("probability", lambda s: "1", "probability"),
]


@pytest.mark.parametrize("game", ["L", "RM", "RF", "observe", "resets", "errors", "bandit", "SD"])
def test_forged_streams_are_rejected(game, tmp_path):
    file = tmp_path / "cases.jsonl"
    shatterproof.write_streams(solved(game), file)
    first, *rest = map(json.loads, file.read_text().splitlines())
    honest = max(rest, key=lambda stream: len(set(map(str, stream["inputs"]))))

    def verdict(forged):
        file.write_text(f"{json.dumps(first)}\n{json.dumps(honest | forged)}\n")
        return shatterproof.verify(file)

    assert verdict({})
    for field, forge, rule in FORGERIES:
        assert verdict({field: forge(honest)}).reason.startswith(f"{rule}: in line 2")
    others = (verdict({"witness": f}) for f in all_functions(solved(game).problem.cls))
    assert any(not v and v.reason.startswith("loss") for v in others)


@every_game
def test_pictures(game):
    for options in ({}, {"depth": 1}, {"learner": best(game)}):
        svg = ElementTree.fromstring(shatterproof.draw(solved(game), **options).svg)
        assert f"≥ {solved(game).lower} for " in svg[0].text


def test_a_hunted_tree_plays_in_a_harder_game(tmp_path):
    result = shatterproof.hunt("threshold:n=16", loss="hamming", budget=0)
    assert shatterproof.simulate(result, "memorize").mistakes >= result.lower > 20
    shatterproof.write_streams(result, tmp_path / "cases.jsonl", count=3)
    assert shatterproof.verify(tmp_path / "cases.jsonl")


def test_a_bandit_learner_is_never_told_a_label_that_it_missed():
    heard = []

    class Listener(Erratic):
        def predict(self, state):
            self.guess = super().predict(state)
            return self.guess

        def update(self, state, answer):
            heard.append(answer == self.guess)

        def wrong(self, state, prediction):
            heard.append(prediction == self.guess)

    played = shatterproof.simulate(solved("bandit"), Listener)
    assert heard == [True] * played.rounds
    assert played.mistakes == sum(r.prediction != r.answer for r in played.game)


def test_what_cannot_be_played_is_refused():
    class Outsider(Erratic):
        def member(self):
            return (1, 1, 1)

        def choose(self, points):
            return "nowhere"

    for error, message, call in [
        (InputError, "whole states", lambda: shatterproof.simulate(solved("observe"), "halving")),
        (InputError, r"member\(\)", lambda: shatterproof.simulate(solved("proper"), "winnow")),
        (LearnerError, "no member", lambda: shatterproof.simulate(solved("proper"), Outsider)),
        (LearnerError, "unlabelled", lambda: shatterproof.simulate(solved("SD"), Outsider)),
        (InputError, "noise", lambda: shatterproof.streams(solved("L"), noise=0.1)),
        (InputError, "has only 8", lambda: shatterproof.streams(solved("L"), count=9)),
        (InputError, "not a path", lambda: shatterproof.streams(solved("L"), paths=["012"])),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_a_worst_case_takes_the_game_of_a_certificate(cli):
    cli("solve", "threshold:n=2", "--errors", 1, "-o", "e.json")
    [case] = cli("simulate", "e.json", "--worst-case", "--learner", "minimax", "--json").json
    assert (case["errors"], case["mistakes"]) == (1, 3)
    compared = cli("simulate", "threshold:n=2", "--worst-case", "--resets", 2).out
    assert "resets=2" in compared
    assert "the optimum" in compared


def test_a_users_learner_sees_the_observed_nodes_in_the_users_own_values():
    seen = set()

    class Stubborn:
        def __init__(self, problem):
            pass

        def predict(self, state):
            seen.add(state)
            return ("on",)

        def update(self, state, answer):
            pass

    copiers = shatterproof.Network(
        values=[("off", "on")] * 3, parameters=lambda i: range(3), step=lambda i, j, x: x[j]
    )
    result = shatterproof.solve(copiers, observe=[1])
    played = shatterproof.simulate(result, Stubborn)
    assert played.mistakes >= result.value > 0
    assert seen <= {("off",), ("on",)}
    assert "off" in str(played)


def test_a_tree_given_by_its_levels_plays_like_any_other(tmp_path):
    result = shatterproof.solve("boolean:n=2")
    assert "levels" in result.certificate["proofs"]["lower"]
    assert shatterproof.simulate(result, "halving").mistakes == 4
    shatterproof.write_streams(result, tmp_path / "cases.csv")
    assert shatterproof.verify(tmp_path / "cases.csv").streams.forced == 16 * 4
