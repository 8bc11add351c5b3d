"""Every command on seeded random games, against plain enumeration."""

import json
import random
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from records import answers_of, record_value

import shatterproof
from shatterproof import Game, InputError, get_class
from shatterproof_model.games.rules import hamming, zero_one

MEASURES = {
    "C": {},
    "M": {"coins": True},
    "L": {"picker": "adversary"},
    "RL": {"picker": "adversary", "coins": True},
    "SD": {"picker": "learner"},
    "RM": {"regret": "markov", "coins": True},
    "RF": {"regret": "flow", "coins": True},
}


def random_class(draw, dynamical):
    if dynamical and draw.random() < 0.3:
        return get_class(draw.choice(["threshold:n=2,degree=1", "gf:n=1,q=3", "voter:n=2,q=2"]))
    points = ["a", "b", "c"][: draw.randint(2, 3)]
    cells = points if dynamical else ["x", "y", "z"]
    rows = [draw.choices(cells, k=len(points)) for _ in range(draw.randint(2, 4))]
    rows[0][:2] = cells[:2]
    names = [f"f{i}" for i in range(len(rows))]
    return get_class({"family": "table", "states": points, "names": names, "rows": rows}, True)


def random_game(seed):
    """A class, the options that ask for a game, and that game for the plain enumeration."""
    draw = random.Random(seed)
    measure = list(MEASURES)[seed % len(MEASURES)]
    record, options = dict(MEASURES[measure]), {"measure": measure}
    picker, regret = record.get("picker", "trajectory"), record.get("regret")
    cls = random_class(draw, draw.random() < 0.5 if regret == "markov" else picker == "trajectory")
    chained = picker == "trajectory" and cls.dynamical

    def maybe(allowed, chance=0.3):
        return allowed and draw.random() < chance

    if maybe(chained):
        record["resets"] = options["resets"] = 1
    if maybe(not regret):
        record["errors"] = options["errors"] = 1
    if maybe(not chained and picker != "learner"):
        record["proper"] = options["proper"] = True
    if maybe(chained and not regret):
        seen = {x: draw.choice("pq") for x in cls.states()}
        record["view"] = options["observe"] = seen.__getitem__
    _, answers = answers_of(cls, picker, record.get("view"))
    members_play, kind = regret or "proper" in record, draw.random()
    if kind < 0.15 and not regret:
        record["feedback"], options["bandit"] = zero_one, True
    elif kind < 0.3 and cls.n and "view" not in record:
        record["loss"], options["loss"] = hamming, "hamming"
    elif kind < 0.85:
        moves = list(range(draw.randint(1, 4))) if maybe(not members_play, 0.5) else None
        cells = [(m, y) for m in moves or answers for y in answers]
        losses = {(m, y): draw.choice([0, 1, 1, 2, Fraction(1, 3)]) for m, y in cells}
        if members_play or maybe(not moves, 0.7):
            losses |= {(y, y): 0 for y in answers}
        signals = {cell: (str(losses[cell]), draw.randrange(2)) for cell in cells}
        record |= {"moves": moves, "loss": lambda move, y: losses[move, y]}
        record["feedback"] = (lambda move, y: signals[move, y]) if maybe(not regret, 0.4) else None
        options["game"] = Game(moves, record["loss"], record["feedback"])
    record["rounds"] = draw.randint(1, 3)
    return cls, options | ({} if picker == "learner" else {"horizon": record["rounds"]}), record


def solved(cls, options):
    result = shatterproof.solve(cls, jobs=1, **options)
    assert (result.exact, result.certified) == (True, ["lower", "upper"])
    return result


@pytest.mark.parametrize("seed", range(280))
def test_the_value_is_that_of_the_definition_and_no_proof_bears_a_better_one(seed):
    cls, options, record = random_game(seed)
    result = solved(cls, options)
    assert float(result.value) == pytest.approx(float(record_value(cls, **record)), abs=1e-7)
    step = Fraction(1, 10**6) if result.problem.is_fractional else 1
    for side, bound in (("lower", result.value + step), ("upper", result.value - step)):
        claim = result.certificate["claim"] | {"lower": None, "upper": None}
        claim[side] = result.problem.spell(bound)
        for proof in result.certificate["proofs"].values():
            assert not shatterproof.verify({"format": 1, "claim": claim, "proofs": {side: proof}})


@pytest.mark.parametrize("seed", [seed for seed in range(300, 510) if seed % 7 < 4])
def test_with_no_horizon_the_value_is_the_limit_of_long_games(seed):
    cls, options, record = random_game(seed)
    try:
        result = shatterproof.solve(cls, jobs=1, **options | {"horizon": None})
    except InputError as error:
        refusal = str(error)
    else:
        refusal = None
    if refusal:
        assert "grow for ever" in refusal
        longer, shorter = (solved(cls, options | {"horizon": t}).value for t in (24, 18))
        assert longer > shorter
    elif not record.get("coins"):
        assert result.certified == ["lower", "upper"]
        assert result.value == record_value(cls, **record | {"rounds": 24})
    else:
        assert "lower" in result.certified
        assert result.exact or (record.get("errors") and record.get("feedback"))
        assert solved(cls, options | {"horizon": 6}).value <= result.lower + Fraction(1, 10**4)
        assert ("upper" in result.certified) or not result.exact


@pytest.mark.parametrize("seed", range(140))
def test_every_command_takes_the_game(seed, tmp_path):
    cls, options, record = random_game(seed)
    result, measure = solved(cls, options), options.pop("measure")
    assert shatterproof.hunt(cls, measure=measure, **options).lower == result.value
    name = f"{measure}[T=T]" if measure.endswith("L") else measure
    assert shatterproof.check(f"{name} == {result.value}", cls, **options).verdict == "holds"
    assert str(result.value) in shatterproof.explain(result).title
    assert ElementTree.fromstring(shatterproof.draw(result).svg).tag.endswith("svg")
    shatterproof.write_streams(result, tmp_path / "streams.jsonl")
    assert shatterproof.verify(tmp_path / "streams.jsonl").lower == result.value

    if record.get("resets") and (record.get("view") or measure == "RF"):
        return  # the built-in learner is not told of a reset
    sampled = record.get("coins") and (record.get("feedback") or record.get("proper"))
    played = shatterproof.simulate(result, "minimax", trials=30 if sampled else None)
    score = played.regret if record.get("regret") else played.mistakes
    assert json.loads(json.dumps(played.to_json()))["rounds"] == played.rounds
    if sampled:
        assert score == pytest.approx(result.value, abs=1)
        return
    assert score == result.value
    worst = shatterproof.worst_case(cls, "minimax", measure=measure, **options)
    assert worst.mistakes == result.value
    assert "witness" in str(worst)
