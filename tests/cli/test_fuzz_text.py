"""Fuzz class names, claims, tables and edge lists: a result or one clear line, and soon."""

import json
import random
from pathlib import Path

import pytest

from fuzzing import capped, mutate_json, mutated_text
from shatterproof.claims import grammar
from shatterproof.commands.check import check
from shatterproof.inputs.names import get_class, get_problems
from shatterproof.runtime.output import file_name
from shatterproof_model.families import family_module, family_names
from shatterproof_model.games import MEASURES
from shatterproof_model.problem import Problem

EXAMPLES = Path(__file__).parents[2] / "examples"
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 11))]
NAMES = [
    "threshold:n=3,degree=2,weights=signed,symmetric=true",
    "gf:n=1..3,q=3,rank=1",
    "intmat:n=3,rank=0..2",
    "automaton:n=3",
    "disjunction:n=3,k=2",
    "decision-list:n=3,length=2",
    "boolean:n=2",
    "signs:set=1+3,window=4",
    "switches:p=1,window=3",
    "first-signs:p=2",
    "coins:d=2",
    "cutoff:window=4",
    "revealing:window=2",
    "tree-walk:window=2",
]
CLAIMS = [
    "n <= C <= n^2",
    "C < 3*n + log(T) / 2 and C != -1",
    "floor(sqrt(C) * 2.5) >= min(n, T, 4) - exp(1/n)",
    "binom(n + 2, 2) ** C > abs(log2(q) - ceil(T/3))",
    "(C - 1) / (n - 2) == max(0.5, 2^-T)",
    "E(1/2) <= size * K",
]


def survives_a_certificate(problem):
    """What was read must mean the same once it is written out and read again."""
    written = json.dumps(problem.to_json())
    assert json.dumps(Problem.from_json(json.loads(written)).to_json()) == written
    assert "/" not in file_name(problem)


@pytest.mark.parametrize("seed", SEEDS)
def test_class_names_horizons_and_starts(seed):
    rng, read = random.Random(seed), 0
    words = [*family_names(), *(key for f in family_names() for key in family_module(f).KEYS)]
    for _ in range(600):
        case = [rng.choice(NAMES), None, None, None, None]
        samples = [NAMES, list(MEASURES), ["3", "1..4"], ["1,0,1", "(0, 1, 1)"], ["1/2", "0.25"]]
        field = rng.choice([0, 0, 0, 0, 1, 2, 3, 4])
        case[1] = "evolution-dimension" if field == 4 else None
        case[field] = mutated_text(rng, samples[field], words)
        with capped(case):
            survives_a_certificate(get_problems(*case[:4], gamma=case[4])[0])
            read += 1
    assert read > 20


@pytest.mark.parametrize("seed", SEEDS)
def test_claims(seed):
    rng, verdicts = random.Random(seed), set()
    words = [*grammar.FUNCTIONS, *grammar.RELATIONS, *grammar.SPELLINGS, "^9^9", "/0", "__import__"]
    for _ in range(400):
        claim = mutated_text(rng, CLAIMS, words)
        with capped(claim):
            result = check(claim, "gf:n=1..2", horizon=2, timeout=2, jobs=1)
            json.dumps(result.to_json(), allow_nan=False)
            verdicts.add(result.verdict)
            assert result.verdict in str(result)
    assert verdicts >= {"holds", "refuted"}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("family", "example"),
    [
        ("table", "traffic-light.csv"),
        ("table", "traffic-light.json"),
        ("table", "thresholds.csv"),
        ("wiring", "relay.txt"),
        ("wiring", "relay.sif"),
    ],
)
def test_tables_and_edge_lists(tmp_path, family, example, seed):
    rng, read, file = random.Random(seed), 0, tmp_path / example
    text = (EXAMPLES / example).read_text()
    lines = [line.replace(",", " ").split() for line in text.splitlines()]
    joined = [
        "\n".join(mark.join(line) for line in lines[top:]) for mark in " \t;," for top in (0, 2)
    ]
    for _ in range(400):
        case = mutated_text(rng, [text] * 8 + joined, ["function", "source", "states", "pp"])
        if file.suffix == ".json" and rng.random() < 0.7:
            rows = [["function", "a"], ["f", "a"]]
            documents = [json.loads(text), rows, [{"function": "f", "a": "a"}], {"f": {"a": "a"}}]
            chosen = rng.randrange(len(documents))
            mutate_json(rng, documents, chosen, documents)
            case = json.dumps(documents[chosen])
        file.write_bytes(case.encode())
        with capped(case):
            cls = get_class(f"{family}:{file}", labels=example == "thresholds.csv")
            survives_a_certificate(Problem(cls, "littlestone"))
            read += 1
    assert read > 10
