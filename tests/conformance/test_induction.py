"""The checker's own search, in Python and compiled, against plain enumeration and forgeries."""

import functools
import itertools
import json
import math
import random
import sys
from fractions import Fraction

import pytest
from records import answers_of, record_value

import shatterproof
from enumeration import table
from shatterproof import Game, InputError, get_class
from shatterproof.engines.games import randomized
from shatterproof.inputs.names import get_problems
from shatterproof.planner.certifying import certificate_of
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.games.rules import hamming
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.checker import Watch, check
from shatterproof_verify.flat import Effort, Machine
from shatterproof_verify.minimax import search
from shatterproof_verify.minimax.board import Tables
from shatterproof_verify.proofs import induction
from shatterproof_verify.proofs.induction import covers
from shatterproof_verify.shell import switch
from shatterproof_verify.shell.lines import Lines

INDUCTION, TINY = {"kind": "induction"}, Fraction(1, 10**30)
NETWORKS = [
    "threshold:n=2",
    "threshold:n=2,symmetric=true",
    "gf:n=2",
    "gf:n=2,rank=1",
    "voter:n=2,q=3",
]
both_machines = pytest.mark.parametrize("compile", [False, True])


def certificate(problem, **bounds):
    raw = Certificate(problem, bounds, dict.fromkeys(bounds, INDUCTION)).to_json()
    return json.loads(json.dumps(raw))


def judged(problem, compile, **bounds):
    return check(certificate(problem, **bounds), watch=Watch(compile=compile))


def proves_just(problem, value, compile):
    """The value is accepted, and the nearest better claim on each side is not."""
    step = TINY if problem.is_fractional else 1
    assert judged(problem, compile, upper=value)
    assert value == 0 or "best reply" in judged(problem, compile, upper=value - step).reason
    assert judged(problem, compile, lower=value)
    assert "best reply" in judged(problem, compile, lower=value + step).reason


def interchangeable_network(draw):
    """Two nodes of three values, or three bits. Each reads itself, and the sum of the others."""
    n, q = draw.choice([(2, 3), (3, 2)])
    states = [x[::-1] for x in itertools.product(range(q), repeat=n)]
    tables = [draw.choices(range(q), k=q * q * n) for _ in range(draw.randint(2, 3 - (n == 3)))]
    nodes = []
    for i in range(n):
        rules = {"".join(str(t[x[i] + q * (sum(x) - x[i])]) for x in states) for t in tables}
        nodes.append({"inputs": list(range(n)), "values": q, "rules": sorted(rules)})
    return get_class({"family": "rules", "nodes": nodes, "structure": {"interchangeable": True}})


def unlike_network(draw):
    """Two nodes, each with rules of its own."""
    values, nodes = [2, draw.choice([2, 3])], []
    for q in values:
        rules = {"".join(draw.choices("012"[:q], k=2 * values[1])) for _ in range(3)}
        nodes.append({"inputs": [0, 1], "values": q, "rules": sorted(rules)})
    return get_class({"family": "rules", "nodes": nodes})


@functools.cache
def random_game(seed):
    """A problem that an induction covers, and its value by the definition."""
    draw = random.Random(seed)
    coins, chained = draw.random() < 0.3, draw.random() < 0.7
    if (kind := draw.random()) < 0.3:
        cls = draw.choice([interchangeable_network, unlike_network])(draw)
    elif kind < 0.55:
        cls = get_class(draw.choice(NETWORKS if chained else [*NETWORKS, "disjunction:n=3,k=2"]))
    else:
        size = draw.randint(2, 4)
        cls = table([draw.choices(range(size), k=size) for _ in range(draw.randint(2, 5))])
    record = {"coins": coins, "picker": "trajectory" if chained else "adversary"}
    options = {"measure": [["L", "RL"], ["C", "M"]][chained][coins]}
    if chained and draw.random() < 0.4:
        record["resets"] = options["resets"] = draw.randint(1, 2)
    if draw.random() < 0.5:
        record["errors"] = options["errors"] = 1 if cls.n else draw.randint(1, 2)
    if not (coins or chained) and draw.random() < 0.6:
        record["proper"] = options["proper"] = True
    if not coins and cls.n and cls.dynamical and draw.random() < 0.4:
        record["loss"], options["loss"] = hamming, "hamming"
    elif not coins and draw.random() < 0.5:
        _, answers = answers_of(cls, record["picker"])
        moves = None if "proper" in record else list(range(draw.randint(2, 4)))
        costs = [0, 1, 2, Fraction(1, 3)]
        losses = {(m, y): draw.choice(costs) for m in moves or answers for y in answers}
        losses |= {(draw.choice(moves or [y]), y): 0 for y in answers}
        record |= {"moves": moves, "loss": lambda move, y: losses[move, y]}
        options["game"] = Game(moves, record["loss"])
    horizon = draw.choice([None, None, 1, 2, 3, 4] if cls.state_count <= 4 else [2, 3])
    if coins and "errors" in record:
        horizon = horizon or 3  # with none, the value is only a limit
    [problem] = get_problems(cls, horizon=horizon, **options)
    value = record_value(cls, horizon or (40 if chained and not coins else 16), **record)
    return problem, Fraction(value).limit_denominator(10**5) if problem.is_fractional else value


@both_machines
@pytest.mark.parametrize(
    "seeds", [range(60), pytest.param(range(60, 1000), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_it_proves_the_value_of_the_definition_and_nothing_better(seeds, compile):
    for seed in seeds:
        proves_just(*random_game(seed), compile)


class GuardedWords(list):
    """What compiled code takes on trust."""

    def __getitem__(self, index):
        assert index >= 0
        return super().__getitem__(index)

    def __setitem__(self, index, word):
        assert index >= 0
        assert -(2**63) <= word < 2**63
        super().__setitem__(index, word)


class NarrowMachine(Machine):
    word_bits = 3

    def words(self, values):
        return GuardedWords(values)

    def zeros(self, length):
        return GuardedWords([0] * length)


@pytest.mark.parametrize(
    "seeds", [range(15), pytest.param(range(15, 300), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_the_kernels_keep_inside_their_arrays_and_words(monkeypatch, seeds):
    monkeypatch.setattr(switch, "Machine", NarrowMachine)
    for seed in seeds:
        proves_just(*random_game(seed), False)


@functools.cache
def solved(name, **options):
    result = shatterproof.solve(name, engine="minimax", jobs=1, **options)
    return result.problem, result.value


@both_machines
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("threshold:n=3", {"measure": "M"}),
        ("threshold:n=3", {"measure": "M", "start": "1,0,1", "resets": 1, "horizon": 3}),
        ("threshold:n=3", {"start": "0,1,1", "loss": "hamming"}),
        ("threshold:n=3,degree=1", {"errors": 1}),
        ("threshold:n=3,degree=1,weights=signed", {"measure": "L", "loss": "hamming"}),
        ("threshold:n=3,symmetric=true", {"measure": "L"}),
        ("threshold:n=3,degree=1", {"measure": "RL"}),
        ("threshold:n=1,order=3", {"resets": 1}),
        ("gf:n=3,rank=1", {"measure": "M"}),
        ("gf:n=2,q=3", {"loss": "hamming"}),
        ("disjunction:n=4,k=2", {"measure": "RL"}),
        ("disjunction:n=4,k=2", {"proper": True}),
    ],
)
def test_twins_and_alike_nodes_lose_nothing(name, options, compile):
    proves_just(*solved(name, **options), compile)


@pytest.mark.parametrize("compile", [pytest.param(False, marks=pytest.mark.slow), True])
@pytest.mark.parametrize(
    ("name", "options", "value"),
    [
        ("threshold:n=4", {"resets": 1}, 6),
        ("threshold:n=5", {"loss": "hamming"}, 10),
        ("threshold:n=5", {"measure": "M"}, Fraction(299, 72)),
    ],
)
def test_values_from_the_baseline(name, options, value, compile):
    proves_just(*get_problems(name, **options), value, compile)


@functools.cache
def limit_of_waiting(seed):
    """A randomized game with errors and no horizon, and its value by two explicit strategies."""
    draw = random.Random(seed)
    size = draw.randint(2, 5)
    common = draw.choices(range(size), k=size)
    rows = [[y if draw.random() < 0.7 else draw.randrange(size) for y in common] for _ in range(3)]
    game = draw.choice([{"measure": "M"}, {"measure": "M", "resets": 1}, {"measure": "RL"}])
    cls = table(rows) if seed else "threshold:n=2"
    bounds = Bounds(*get_problems(cls, errors=draw.randint(1, 2), **game))
    randomized.solve(bounds, Run())
    verdict = shatterproof.verify(json.loads(json.dumps(certificate_of(bounds))))
    assert (verdict.lower, set(verdict.proofs.values())) == (verdict.upper, {"strategy"})
    return bounds.problem, verdict.upper


@both_machines
@pytest.mark.parametrize(
    "seeds", [range(30), pytest.param(range(30, 600), marks=pytest.mark.slow)], ids=["few", "many"]
)
def test_the_limit_where_the_adversary_can_wait(seeds, compile):
    for problem, value in map(limit_of_waiting, seeds):
        assert judged(problem, compile, upper=value)
        assert "best reply" in judged(problem, compile, upper=value - TINY).reason
        assert not covers(problem, "lower")


def test_no_success_is_remembered_before_its_cycle_is_settled():
    """Both go round a, b, c, and part at d. A lie that leads to d costs only where b is due."""
    cls = table([[1, 2, 0, 0], [1, 2, 0, 1]])
    _, b, _, d = cls.table.states
    [problem] = get_problems(cls, errors=1, loss=lambda m, y: int(m != y and (y != d or m == b)))
    used = search.Search(Tables(problem.game()), None, Machine(), lambda: None, Effort())
    for point in range(3):
        assert used.forces(used.opening._replace(point=point, picking=False), 2)


def test_sets_of_several_words():
    proves_just(*get_problems("threshold:n=6", loss="hamming"), 14, True)
    proves_just(*get_problems("threshold:n=3", errors=2), 7, True)


def test_a_denominator_that_would_overflow_is_left_to_python():
    """Each round parts one function from the rest, and halves what is still to be lost."""
    size = 70
    rows = [[size if x in (f, size) else x + 1 for x in range(size + 1)] for f in range(size)]
    [problem] = get_problems(table(rows), "M", start=table(rows).table.states[0])
    value = 1 - Fraction(1, 2 ** (size - 1))
    proves_just(problem, value, True)


def test_any_worth_may_be_left_to_python(monkeypatch):
    monkeypatch.setattr(Tables, "_finest", lambda tables: 2)
    proves_just(*solved("threshold:n=3", measure="M", resets=1), True)
    proves_just(*solved("disjunction:n=4,k=2", measure="RL"), True)
    for problem, value in map(limit_of_waiting, range(5)):
        assert judged(problem, True, upper=value)
        assert not judged(problem, True, upper=value - TINY)


def test_a_long_search_says_how_far_it_is():
    [problem], shares = get_problems("threshold:n=4", measure="M"), []
    effort = Effort(compile=False)
    induction.upper(problem, 9, INDUCTION, lambda: shares.append(effort.share), effort)
    assert shares == sorted(shares)
    assert 0.5 < shares[-1] <= 1


@both_machines
def test_a_search_that_outgrows_its_memory_proves_nothing(monkeypatch, compile):
    monkeypatch.setattr(search, "MAX_WORDS", 1 << 13)
    with pytest.raises(TooLarge, match="memory"):
        judged(*get_problems("threshold:n=4", resets=1), compile, upper=6)


@pytest.mark.parametrize(
    "options",
    [
        {"observe": "0"},
        {"bandit": True},
        {"measure": "RL", "proper": True},
        {"measure": "SD"},
        {"measure": "DS"},
        {"measure": "G", "horizon": 2},
        {"measure": "M", "loss": "hamming"},
        {"measure": "RM", "horizon": 2, "resets": 1},
        {"horizon": 2, "game": Game([0], lambda move, answer: 1)},
    ],
)
def test_it_proves_nothing_of_a_game_that_it_does_not_play(options):
    [problem] = get_problems("threshold:n=2", **options)
    for side, bound in (("lower", 0), ("upper", 100)):
        assert not covers(problem, side)
        assert judged(problem, False, **{side: bound}).reason.startswith("proof kind")


def test_a_regret_has_only_an_upper_bound():
    [problem] = get_problems("threshold:n=2", measure="RM", horizon=2)
    assert judged(problem, False, upper=100)
    assert judged(problem, False, lower=0).reason.startswith("proof kind")


def forced(line):
    """What the best learner pays against the lines, from their replies and odds alone."""
    if not (later := {y: forced(line.after(y)) for y in line.replies}):
        return 0
    costs = [{y: line.turn.outcome(m, y)[1] + later[y] for y in later} for m in line.turn.moves]
    if line.lines.has_odds:
        return min(sum(line.odds(y) * cost[y] for y in cost) for cost in costs)
    return min(max(cost.values()) for cost in costs)


def test_an_adversary_that_began_in_python_goes_on_there(monkeypatch):
    problem, value = solved("threshold:n=3", measure="M")
    monkeypatch.setattr(switch, "PATIENCE_SECONDS", math.inf)
    lines = Lines(Certificate.from_json(certificate(problem, lower=value)))
    monkeypatch.setattr(switch, "PATIENCE_SECONDS", 0)
    monkeypatch.setitem(sys.modules, "shatterproof_verify.shell.compiled", None)
    assert forced(lines.root) == value


def test_its_streams_are_distinct_and_may_be_all_of_them():
    problem, value = solved("threshold:n=2", measure="M")
    raw = certificate(problem, lower=value)
    streams = list(shatterproof.streams(raw))
    assert sum(Fraction(stream.probability) for stream in streams) == 1
    assert len({stream.path for stream in streams}) == len(streams)
    assert list(shatterproof.streams(raw, count=2)) == streams[:2]
    for count, words in ((len(streams) + 1, f"has only {len(streams)}"), (0, "at least 1")):
        with pytest.raises(InputError, match=words):
            shatterproof.streams(raw, count=count)


def test_the_adversary_that_it_builds_forces_the_value():
    games = list(map(random_game, range(60)))
    games += [solved("threshold:n=3", measure="M"), solved("threshold:n=3,degree=1", measure="RL")]
    games.append(solved("threshold:n=3", measure="M", start="1,0,1", resets=1, horizon=3))
    games.append(solved("threshold:n=3", start="0,1,1", loss="hamming"))
    games.append(solved("threshold:n=3,degree=1,weights=signed", measure="L", loss="hamming"))
    for problem, value in games:
        lines = Lines(Certificate.from_json(certificate(problem, lower=value)))
        assert forced(lines.root) == value


@pytest.mark.parametrize(
    "options",
    [
        {"measure": "M"},
        {"measure": "L"},
        {"loss": "hamming"},
        {"errors": 1, "resets": 1},
        {"measure": "L", "proper": True},
    ],
)
def test_its_adversary_is_played_drawn_and_exported(tmp_path, options):
    problem, value = solved("threshold:n=2", **options)
    raw = certificate(problem, lower=value, upper=value)
    assert shatterproof.simulate(raw, "minimax").mistakes == value
    assert "svg" in shatterproof.draw(raw).svg
    assert "The adversary is found" in " ".join(str(shatterproof.explain(raw)).split())
    shatterproof.write_streams(raw, tmp_path / "streams.jsonl")
    assert shatterproof.verify(tmp_path / "streams.jsonl").lower == value
