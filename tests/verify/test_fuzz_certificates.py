"""Fuzz certificates of every kind. Whatever the checker accepts must be true by enumeration."""

import contextlib
import functools
import json
import random
import time
from fractions import Fraction
from pathlib import Path

import pytest

import shatterproof
from drawn import certificates
from enumeration import (
    evolution_complexity,
    linear_program,
    maps_of,
    plain_ds,
    plain_littlestone,
    rows_of,
    table,
)
from fuzzing import capped, mutate_json, mutated_text
from game_definitions import natarajan
from shatterproof.commands.hunt import hunt
from shatterproof.explaining import explain
from shatterproof.pictures import draw
from shatterproof_model.problem import Problem
from shatterproof_verify.checker import Watch, check
from shatterproof_verify.files import read_json
from shatterproof_verify.proofs import proof_kinds, tree

EXAMPLES = Path(__file__).parents[2] / "examples"
RELEASED = Path(__file__).parents[1] / "data" / "format-1"
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 11))]
POLLED_SECONDS = 0.5  # a mutant may ask for a long check; it need only keep polling
WIRING = {
    "family": "wiring",
    "nodes": ["a", "b", "c"],
    "edges": [
        ["a", "b", "1"],
        ["b", "c", "2"],
        ["c", "a", "1"],
        ["a", "c", "-1"],
        ["b", "b", "0.5"],
    ],
}


class TooLong(Exception):
    pass


@functools.cache
def originals():
    """True certificates, as text."""
    small = table([[1, 2, 0], [1, 0, 0], [2, 2, 1], [2, 1, 1], [0, 0, 2], [1, 1, 2]])
    problems = [
        ("threshold:n=3", {}),
        ("threshold:n=2,weights=signed", {"horizon": 3}),
        ("threshold:n=3,symmetric=true", {"start": "1,0,0"}),
        ("threshold:n=3,degree=1", {"horizon": 2}),
        ("gf:n=3,rank=1", {}),
        ("gf:n=2,q=3", {"start": "2,1"}),
        ("gf:n=2,rank=0", {}),
        ("intmat:n=3,rank=1", {"start": "6,10,15"}),
        ("automaton:n=3", {}),
        (f"python:{EXAMPLES / 'shift_register.py'}:register,n=3", {}),
        (WIRING, {}),
        (small, {}),
        (small, {"engine": "sat", "horizon": 3}),
        ("threshold:n=2", {"engine": "sat", "horizon": 3}),
        ("threshold:n=3", {"engine": "sat", "horizon": 4}),
        (small, {"measure": "natarajan"}),
        (small, {"measure": "evolution-dimension", "gamma": "1/2"}),
        (small, {"measure": "littlestone"}),
        ("disjunction:n=4,k=1", {}),
        ("threshold:n=2", {"measure": "littlestone"}),
        (small, {"measure": "ds"}),
        ("cutoff:window=6", {"measure": "ds"}),
        (small, {"measure": "randomized", "horizon": 2}),
        (small, {"measure": "markov-regret", "horizon": 2}),
        ("threshold:n=2", {"measure": "flow-regret", "horizon": 2}),
    ]
    made = [shatterproof.solve(cls, jobs=1, **options).certificate for cls, options in problems]
    made += [hunt("threshold:n=3", budget=0).certificate, certificates()["wiring"]]
    made += [certificates()["symmetric"], read_json(RELEASED / "parts.json.gz")]
    made.append(shatterproof.solve(small).certificate)
    ceilings = [[x, 2] for x in small.states()]
    made[-1]["proofs"]["upper"] = {"kind": "learner", "ceilings": ceilings, "advice": []}
    made.append(shatterproof.solve(small, horizon=3).certificate)
    endless = shatterproof.solve(small, engine="minimax").certificate["proofs"]["upper"]
    made[-1]["proofs"]["upper"] = {"kind": "no-horizon", "within": endless}
    made.append(shatterproof.solve("automaton:n=4").certificate)
    made[-1]["proofs"]["upper"] = {"kind": "sifting"}
    units = shatterproof.Adversary(
        forks=2, witness=lambda path: [list(path), [0, 0]], points=lambda path: [(1, 0), (0, 1)]
    )
    made.append(hunt("threshold:n=2", measure="L", adversary=units).certificate)
    made.append(hunt(f"python:{EXAMPLES / 'circuits.py'}:nor,n=3", budget=0).certificate)
    return [json.dumps(certificate) for certificate in made]


@functools.cache
def true_value(claim):
    """By the plain definitions, or None if the class is too large for them."""
    problem = Problem.from_json(json.loads(claim))
    cls, measure, horizon = problem.cls, problem.measure, problem.horizon
    if not cls.size_bound or cls.size_bound > 1024 or cls.state_count > 16:
        return None
    if measure == "natarajan":
        return natarajan(rows_of(cls))
    if measure in ("littlestone", "ds"):
        return (plain_ds if measure == "ds" else plain_littlestone)(rows_of(cls))

    def complexity(rounds):
        return evolution_complexity(cls, min(rounds, cls.state_count), problem.start)

    if measure == "evolution":
        return complexity(cls.state_count if horizon is None else horizon)
    if measure == "evolution-dimension":
        deepest = int(complexity(cls.state_count) / problem.gamma)
        depths = [*range(min(deepest, cls.state_count)), deepest]  # C_d is constant from |X| on
        return max(d for d in depths if complexity(d) >= problem.gamma * d)
    if horizon is None or horizon > 3 or cls.state_count**horizon > 100:
        return None
    starts = cls.states() if problem.start is None else [problem.start]
    value = horizon and max(
        linear_program(maps_of(cls), measure, horizon, start) for start in starts
    )
    return Fraction(value).limit_denominator(10**6)


def mutant(rng, donors):
    """Often the claim is first made false, so that a change to the proof has something to gain."""
    certificate = json.loads(rng.choice(originals()))
    claim, proofs = certificate["claim"], certificate["proofs"]
    side = rng.choice(sorted(proofs))
    if rng.random() < 0.8:
        other = "upper" if side == "lower" else "lower"
        claim[other] = None
        proofs.pop(other, None)
    if rng.random() < 0.3:
        step = 1 if type(claim[side]) is int else Fraction(1, rng.choice([2, 1000]))
        moved = Fraction(claim[side]) + (step if side == "lower" else -step)
        claim[side] = type(claim[side])(moved)
    if rng.random() < 0.15:
        field = rng.choice(["class", "class", "measure", "horizon", "start"])
        claim[field] = json.loads(rng.choice(originals()))["claim"][field]
    places = [(proofs, side)] * 6 + [(claim, "class")] * 2 + [(claim, "horizon"), (claim, "start")]
    for _ in range(rng.choice([0, 1, 1, 1, 2, 3])):
        mutate_json(rng, *rng.choice(places), donors)
    if rng.random() < 0.1:
        mutate_json(rng, certificate, rng.choice(list(certificate)), donors)
    return certificate


def fuzz(seed, count, pictures=True, compile=False):
    """Return how many of the accepted mutants were judged."""
    rng, donors, judged = random.Random(seed), list(map(json.loads, originals())), 0
    for _ in range(count):
        certificate, deadline = mutant(rng, donors), time.process_time() + POLLED_SECONDS

        def poll(deadline=deadline):
            if time.process_time() > deadline:
                raise TooLong

        watch = Watch(compile=compile)
        watch.poll = poll
        with capped(certificate), contextlib.suppress(TooLong):
            if verdict := check(certificate, watch=watch):
                value = true_value(json.dumps(verdict.problem.to_json()))
                if value is not None:
                    assert verdict.lower is None or verdict.lower <= value, "false claim"
                    assert verdict.upper is None or verdict.upper >= value, "false claim"
                    judged += 1
                if judged % 10 == 9 and value is not None and pictures:
                    draw(certificate).html()
                    explain(certificate).latex()
    return judged


def test_the_originals_are_true_and_hold_every_kind_of_proof():
    verdicts = [check(json.loads(text)) for text in originals()]
    assert all(verdicts)
    assert {kind for verdict in verdicts for kind in verdict.proofs.values()} == set(proof_kinds())


@pytest.mark.parametrize("seed", SEEDS)
def test_no_mutant_is_accepted_with_a_false_claim(seed):
    count = 10_000 if seed else 2500
    assert fuzz(seed, count) > count / 20


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(11, 14))
def test_nor_by_compiled_code(seed):
    assert all(check(json.loads(text), watch=Watch(compile=True)) for text in originals())
    assert fuzz(seed, 10_000, pictures=False, compile=True) > 500


def test_the_fuzzer_catches_a_lax_checker(monkeypatch):
    originals()
    monkeypatch.setattr(tree, "lower", lambda *_: None)
    with pytest.raises(AssertionError, match="false claim"):
        fuzz(0, 2500, pictures=False)


@pytest.mark.parametrize("seed", SEEDS)
def test_damaged_files_get_a_verdict_or_one_line(tmp_path, seed):
    rng, file, verdicts = random.Random(seed), tmp_path / "c.json", set()
    short = [text for text in originals() if len(text) < 1500]
    for _ in range(300):
        text = mutated_text(rng, short, ["witness", '"path"'])
        file.write_bytes(text.encode())
        with capped(text):
            verdicts.add(bool(shatterproof.verify(file)))
    assert verdicts == {True, False}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["s.jsonl", "s.csv"])
def test_damaged_streams_get_a_verdict_or_one_line(cli, name, seed):
    rng, samples, verdicts = random.Random(seed), [], set()
    for kind in ("tree", "chain", "wiring"):
        Path("c.json").write_text(json.dumps(certificates()[kind]))
        assert cli("streams", "c.json", "--count", 2, "-o", name).code == 0
        samples.append(Path(name).read_text("utf-8"))
    for _ in range(200):
        text = mutated_text(rng, samples)
        Path(name).write_bytes(text.encode())
        with capped(text):
            verdicts.add(bool(shatterproof.verify(name)))
    assert verdicts == {True, False}
