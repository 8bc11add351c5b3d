"""The compiled search of games, against the definitions and against the solvers in Python."""

import json
import multiprocessing
import random
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction

import pytest
from records import answers_of, record_value

import shatterproof
from enumeration import table
from shatterproof import Game, get_class
from shatterproof.engines.games import (
    compiled,
    deterministic,
    randomized,
    searcher,
    sharing,
    solving,
    store,
    tabulating,
)
from shatterproof.engines.games.compiled import CompiledGame
from shatterproof.engines.games.solving import kernels_play
from shatterproof.inputs.names import get_problems
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run, Stop
from shatterproof_model.games.rules import hamming
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.checker import check

NETWORKS = ["threshold:n=2", "threshold:n=2,symmetric=true", "gf:n=2", "voter:n=2,q=3"]


def by_kernels(problem, **resources):
    """The value, once the checker has accepted the adversary that was written out for it."""
    assert kernels_play(problem.game())
    bounds = Bounds(problem)
    CompiledGame(bounds, Run(**{"jobs": 1} | resources), covers=lambda problem, side: False).solve()
    assert bounds.exact
    raw = Certificate(problem, {"lower": bounds.lower}, {"lower": bounds.proofs["lower"]}).to_json()
    verdict = check(json.loads(json.dumps(raw)))
    assert verdict, verdict.reason
    return bounds.lower


def by_python(problem):
    bounds = Bounds(problem)
    (randomized if problem.rules.randomized else deterministic).solve(bounds, Run(proof_limit=0))
    assert bounds.exact
    return bounds.lower


def random_game(seed):
    draw = random.Random(seed)
    coins, chained = draw.random() < 0.4, draw.random() < 0.6
    if draw.random() < 0.3:
        cls = get_class(draw.choice(NETWORKS if chained else [*NETWORKS, "disjunction:n=3,k=2"]))
    else:
        size = draw.randint(2, 4)
        shared = draw.choices(range(size), k=size)  # so that the rules often agree
        rows = range(draw.randint(2, 5))
        cls = table([[draw.choice([y, draw.randrange(size)]) for y in shared] for _ in rows])
    record = {"coins": coins, "picker": "trajectory" if chained else "adversary"}
    options = {"measure": [["L", "RL"], ["C", "M"]][chained][coins]}
    if chained and draw.random() < 0.4:
        record["resets"] = options["resets"] = draw.randint(1, 2)
    if draw.random() < 0.5:
        record["errors"] = options["errors"] = 1 if cls.n else draw.randint(1, 2)
    if not (coins or chained) and draw.random() < 0.4:
        record["proper"] = options["proper"] = True
    if not coins and cls.n and cls.dynamical and draw.random() < 0.4:
        record["loss"], options["loss"] = hamming, "hamming"
    elif not coins and "proper" not in record and draw.random() < 0.5:
        _, answers = answers_of(cls, record["picker"])
        moves = list(range(draw.randint(2, 4)))
        losses = {(m, y): draw.choice([0, 1, 7, Fraction(1, 3)]) for m in moves for y in answers}
        losses |= {(draw.choice(moves), y): 0 for y in answers}
        record |= {"moves": moves, "loss": lambda move, y: losses[move, y]}
        options["game"] = Game(moves, record["loss"])
    [problem] = get_problems(cls, horizon=draw.choice([None, None, None, 1, 2, 3, 4]), **options)
    return problem, record


@pytest.mark.parametrize(
    "seeds",
    [[*range(50), 87, 453], pytest.param(range(50, 500), marks=pytest.mark.slow)],
    ids=["few", "many"],
)
def test_random_games_have_the_value_of_the_definition(monkeypatch, seeds):
    for seed in seeds:
        problem, record = random_game(seed)
        monkeypatch.setattr(searcher, "FEW_WORDS", [0, 8][seed % 2])
        monkeypatch.setattr(sharing, "BUDGET", seed % 7)
        value = by_kernels(problem, jobs=1 + (seed % 3 == 0))
        assert value == by_python(problem), seed
        if problem.horizon:
            defined = record_value(problem.cls, problem.horizon, **record)
            assert value == pytest.approx(defined, abs=1e-7), seed


SYMMETRIC = [
    ("threshold:n=3", {"measure": "M"}),
    ("threshold:n=3", {"measure": "M", "start": "1,0,1", "resets": 1, "horizon": 3}),
    ("threshold:n=3", {"start": "0,1,1", "loss": "hamming"}),
    ("threshold:n=3", {"resets": 1}),
    ("threshold:n=3", {"measure": "L"}),
    ("threshold:n=3,degree=1", {"errors": 1}),
    ("threshold:n=3,degree=1", {"measure": "RL"}),
    ("threshold:n=3,degree=1,weights=signed", {"measure": "L", "loss": "hamming"}),
    ("threshold:n=2", {"measure": "M", "errors": 1}),
    ("threshold:n=1,order=3", {"resets": 1}),
    ("gf:n=3,rank=1", {"measure": "M"}),
    ("gf:n=2,q=3", {"loss": "hamming"}),
    ("gf:n=2,q=3", {"errors": 1}),
    ("gf:n=2,q=4", {"measure": "M"}),
    ("disjunction:n=4,k=2", {"measure": "RL"}),
    ("disjunction:n=4,k=2", {"proper": True}),
    ("python:examples/gallery.py:juntas,n=3,k=1", {"measure": "M"}),
]


@pytest.mark.parametrize(("name", "options"), SYMMETRIC)
def test_symmetry_rounding_and_forgetting_change_no_value(monkeypatch, name, options):
    [problem] = get_problems(name, **options)
    value = by_python(problem)
    assert by_kernels(problem) == value
    monkeypatch.setattr(store, "MEMORY_BYTES", 1 << 11)
    monkeypatch.setattr(tabulating, "_common_denominator", lambda radices: 2 * 10_007)
    assert by_kernels(problem) == value
    monkeypatch.setattr(sharing, "BUDGET", 100)
    assert by_kernels(problem, jobs=2) == value


def symmetric_table(seed):
    """Rows closed under a permutation of the points and of each point's labels, and two copies."""
    draw = random.Random(seed)
    points, labels = draw.sample(range(5), 5), range(2 + seed % 2)
    names = [draw.sample(labels, len(labels)) for _ in points]
    rows = [draw.choices(labels, k=5) for _ in range(2)]
    for row in rows:
        if (image := [names[x][row[points[x]]] for x in range(5)]) not in rows:
            rows.append(image)
    return table([[*row, row[0], 0] for row in rows])


def test_the_symmetries_found_in_a_table_change_no_value():
    orders = []
    for seed in range(12):
        for measure in ("L", "RL"):
            [problem] = get_problems(symmetric_table(seed), measure=measure)
            assert by_kernels(problem) == by_python(problem), seed
        orders.append(tabulating.GameTables(problem.game(), None).board.point_images.shape[1])
    assert sum(order > 1 for order in orders) >= 8


@pytest.mark.parametrize("options", [{"resets": 1}, {"measure": "M"}, {"measure": "L"}])
def test_a_checkpoint_resumes_and_an_executor_agrees(monkeypatch, tmp_path, options):
    monkeypatch.setattr(sharing, "BUDGET", 8)
    [problem], path = get_problems("threshold:n=3", **options), tmp_path / "checkpoint"
    value = by_python(problem)
    with ThreadPoolExecutor(2) as executor:
        assert by_kernels(problem, executor=executor, checkpoint=path) == value
    whole = path.read_bytes()
    assert whole.count(b"\n") > 5
    assert by_kernels(problem, checkpoint=path) == value
    assert len(path.read_bytes()) < 1.25 * len(whole)  # a worker's every outcome adds a line
    path.write_bytes(whole[: len(whole) // 2])
    assert shatterproof.solve("threshold:n=3", checkpoint=path, **options).value == value
    with pytest.raises(shatterproof.InputError, match="not a checkpoint of this problem"):
        shatterproof.solve("threshold:n=2", checkpoint=path, **options)


def test_a_game_that_only_python_plays_refuses_a_checkpoint(tmp_path):
    with pytest.raises(shatterproof.InputError, match="no checkpoint"):
        shatterproof.solve("threshold:n=2", bandit=True, checkpoint=tmp_path / "checkpoint")


def test_the_kernels_take_over_a_large_littlestone_search(monkeypatch, tmp_path):
    monkeypatch.setattr(solving, "SMALL_TREE_SEARCH_BY_NODES", 0)
    monkeypatch.setattr(solving, "POLLS_PER_POINT", 0)
    result = shatterproof.solve("threshold:n=3", measure="L", output=tmp_path / "waits.json")
    assert (result.value, result.certified) == (by_python(result.problem), ["lower", "upper"])
    kinds = [proof["kind"] for proof in result.certificate["proofs"].values()]
    assert kinds == ["littlestone-tree", "induction"]


@pytest.mark.parametrize(
    ("name", "options", "value"),
    [
        ("threshold:n=4", {"resets": 1}, 6),
        ("threshold:n=3", {"errors": 2}, 7),
        ("threshold:n=5", {"loss": "hamming"}, 10),
        ("threshold:n=5", {"measure": "M"}, Fraction(299, 72)),
        ("disjunction:n=6,k=2", {"measure": "RL"}, Fraction(35, 16)),
    ],
)
def test_known_values(name, options, value):
    [problem] = get_problems(name, **options)
    assert by_kernels(problem) == value


def test_a_large_adversary_is_left_to_the_checker(monkeypatch):
    monkeypatch.setattr(compiled, "MANY_REPLIES", 500)
    [problem] = get_problems("threshold:n=4", measure="M")
    bounds = Bounds(problem)
    CompiledGame(bounds, Run(), covers=lambda problem, side: True).solve()
    assert bounds.lower == by_kernels(problem)
    assert bounds.proofs["lower"] == bounds.proofs["upper"] == {"kind": "induction"}


@pytest.mark.parametrize("options", [{"resets": 1}, {"measure": "M"}, {"observe": "0"}])
def test_a_horizon_that_cannot_matter_costs_nothing(options):
    endless = shatterproof.solve("threshold:n=2", **options)
    result = shatterproof.solve("threshold:n=2", horizon=10**6, **options)
    assert (result.value, result.certified) == (endless.value, ["lower", "upper"])
    assert result.positions == endless.positions


def test_a_stopped_search_keeps_a_lower_proof_that_is_quick_to_check(monkeypatch):
    def stop_at_an_unproved_bound(bounds):
        if bounds.lower > bounds.proved["lower"]:
            raise Stop

    monkeypatch.setattr(compiled, "MANY_REPLIES", 0)
    bounds = Bounds(*get_problems("threshold:n=4", measure="M"), stop_at_an_unproved_bound)
    with pytest.raises(Stop):
        CompiledGame(bounds, Run(jobs=1), covers=lambda problem, side: True).solve()
    assert bounds.proofs["lower"] == {"kind": "zero"}


@pytest.mark.slow
def test_workers_in_other_processes_agree(monkeypatch):
    monkeypatch.setattr(sharing, "BUDGET", 8)
    [problem] = get_problems("threshold:n=4", measure="M")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert by_kernels(problem, executor=executor) == Fraction(2881, 960)


def test_errors_past_the_horizon_cost_nothing():
    result = shatterproof.solve("threshold:n=3", errors=1000, horizon=3)
    assert (result.value, result.certified) == (3, ["lower", "upper"])
    assert result.positions == shatterproof.solve("threshold:n=3", errors=3, horizon=3).positions


def test_a_learner_is_written_where_no_induction_would_do(monkeypatch):
    monkeypatch.setattr(solving, "SMALL_GAME", 0)
    monkeypatch.setattr(solving, "POLLS_PER_POINT", 0)
    [problem] = get_problems("threshold:n=2", measure="M", errors=1)
    solving.solve(bounds := Bounds(problem), Run(repeatable=True), lambda problem, side: False)
    assert bounds.proved == {"lower": by_python(problem), "upper": bounds.lower}
    assert bounds.proofs["upper"]["kind"] == "strategy"


def test_a_long_horizon_may_still_cut_an_adversary_short():
    rows = [[*range(1, 20), last] for last in (18, 19)]
    values = [shatterproof.solve(rows, measure="M", start="0", horizon=t).value for t in (19, 20)]
    assert values == [0, Fraction(1, 2)]
