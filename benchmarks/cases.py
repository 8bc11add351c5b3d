"""What the benchmark runs. A baseline is listed with the command that it is compared with."""

import random
import re
from dataclasses import dataclass, replace
from pathlib import Path

from tables import write_tables


@dataclass(frozen=True)
class Case:
    command: str  # the arguments of `shatterproof`, run in a scratch folder
    expect: str = ""  # a pattern that its output must hold
    baseline: str = ""  # a program of `baselines/` and its arguments
    baseline_expect: str = ""  # in which VALUE stands for the command's own answer
    code: int = 0
    long: bool = False  # takes minutes, or adds little, so it runs only with --full
    before: str = ""  # a command that makes its input, and is not timed


def solved(options: str, value: object, **more: object) -> Case:
    return Case(f"solve {options} --json", f'"lower": "?{value}"?, "upper": "?{value}"?,', **more)


def beside_recursion(table: str, long: bool = False) -> Case:
    command = f"solve table:{table} --measure littlestone --json"
    return Case(command, '"exact": true', f"littlestone_recursion.py {table}", "^VALUE$", long=long)


def beside_cadical(family: str, n: int, horizon: int, value: int, long: bool = False) -> Case:
    baseline = f"direct_encoding.py {family} {n} {horizon} {value + 1}"
    options = f"{family}:n={n} --horizon {horizon} --engine sat"
    return solved(options, value, baseline=baseline, baseline_expect="unsat", long=long)


def beside_cpp(name: str, value: int, long: bool = False) -> Case:
    baseline = f"network_search.cpp python:{name}"
    options = f"python:{name} --jobs 1 --proof-limit 0"
    return solved(options, value, baseline=baseline, baseline_expect=f"^{value}$", long=long)


GAMES = {  # by the name that the baseline gives each
    "resets": "--resets",
    "errors": "--errors",
    "hamming": "--loss hamming",
    "randomized": "--measure M",
    "littlestone": "--measure L",
    "randomized-littlestone": "--measure RL",
}


def beside_game(name: str, game: str, long: bool = False) -> Case:
    """Neither side checks a proof. SEED stands for the benchmark's seed."""
    kind, *count = game.split()
    options = " ".join([name, GAMES[kind], *count, "--jobs 1 --proof-limit 0 --json"])
    return Case(
        f"solve {options}", '"exact": true', f"game_search.cpp {name} {game}", "^VALUE$", long=long
    )


def beside_threshold_search(command: str, n: int, value: int) -> Case:
    expect = f'"lower": {value}, "upper": {value},'
    baseline = f"threshold_search.cpp {n}"
    return Case(f"{command} --jobs 1 --json", expect, baseline, f"C={value} ", long=n > 9)


def checked(search: Case) -> Case:
    """`verify` on what that search saves, beside the same baseline."""
    file = re.sub(r"\W+", "-", search.command.split(" --jobs")[0].removeprefix("solve ")) + ".json"
    command, before = f"verify {file} --jobs 1 --json", f"{search.command} -o {file}"
    return replace(search, command=command, expect='"verified": true', before=before, long=True)


OWN = "python:examples/adversaries"
GROUPS = {
    "Start-up": [
        Case("--help", "Usage"),
        Case("verify certificates/threshold-n4.json", "C = 5"),
        solved("threshold:n=4", 5),
    ],
    "Threshold networks": [
        solved(
            "threshold:n=4 --horizon 6", 5, baseline="plain_recursion.py 4 6", baseline_expect="5"
        ),
        beside_threshold_search("solve threshold:n=1..8 --proof-limit 0", 8, 10),
        beside_threshold_search("solve threshold:n=9 --proof-limit 0", 9, 12),
        solved("threshold:n=9 --jobs 2", 12),
        beside_threshold_search("solve threshold:n=10 --proof-limit 0", 10, 14),
        solved("threshold:n=10 --jobs 2 --proof-limit 0", 14, long=True),
        solved("threshold:n=5,weights=signed", 11),
        solved("threshold:n=7,degree=2", 9),
        solved("threshold:n=6,symmetric=true", 6),
    ],
    "Users' classes": [
        beside_cpp("examples/gallery.py:andor,n=7", 11),
        beside_cpp("examples/gallery.py:andor,n=8", 13, long=True),
        beside_cpp("examples/gallery.py:juntas,n=5", 10),
        beside_cpp("examples/gallery.py:juntas,n=6", 12, long=True),
        beside_cpp("classes.py:nor,n=7", 12),
        beside_cpp("classes.py:most,n=7", 11),
        beside_cpp("classes.py:exactly_one,n=6", 11),
        beside_cpp("classes.py:drawn,n=5,rules=50", 9),
        solved("python:classes.py:levels,n=6 --jobs 1", 8),
        solved("python:classes.py:threshold,n=7", 9),
        solved("python:classes.py:shuffles,n=7", 6),
        solved("python:classes.py:shuffles,n=7 --measure littlestone", 6),
        solved("python:classes.py:permutation_matrices,n=7", 6),
        solved("python:classes.py:permutation_matrices,n=7 --measure littlestone", 6),
    ],
    "Other classes": [
        solved("gf:n=64", 64),
        solved("intmat:n=32,rank=20", 21),
        solved("gf:n=4096,q=7", 4096),
        Case("solve automaton:n=14 --json", '"exact": true'),
        Case("solve table:maps.csv --json", '"exact": true'),
        Case("solve wiring:ring.txt --json", '"exact": true'),
        Case("solve python:examples/voters.py:voters --json", '"exact": true'),
        Case("solve signs:set=powers,window=65 --json", '"exact": true'),
    ],
    "Large networks": [
        solved("automaton:n=20", 3),
        solved("automaton:n=30", 3),
        Case("solve wiring:cascade-40.txt --json", '"exact": true'),
        Case("solve wiring:cascade-80.txt --json", '"exact": true'),
        Case("solve wiring:feedback-20.txt --json", '"exact": true'),
        Case("solve wiring:feedback-40.txt --json", '"exact": true'),
        Case("solve network:ring-5.bnet,unknown=all --json", '"exact": true'),
        Case("solve network:ring-7.bnet,unknown=all --json", '"exact": true'),
        solved("gf:n=512,q=256", 512),
    ],
    "SAT and SMT": [
        beside_cadical("gf", 4, 5, 4),
        beside_cadical("threshold", 5, 7, 6),
        beside_cadical("threshold", 6, 8, 7, long=True),
        solved("gf:n=6 --horizon 7 --engine sat", 6),
        solved("threshold:n=4 --horizon 6 --engine smt", 5),
        solved("intmat:n=3,rank=2 --horizon 3 --engine smt", 3),
    ],
    "The checker": [
        Case("verify certificates/threshold-n7.json.gz", "C = 9"),
        Case("verify certificates/threshold-n7.json.gz --no-compile", "C = 9"),
        Case("verify certificates/threshold-n8.json.gz", "C = 10"),
        beside_threshold_search("verify certificates/threshold-n9.json.gz", 9, 12),
        beside_threshold_search("verify certificates/threshold-n10.json.gz", 10, 14),
        checked(beside_cpp("examples/gallery.py:andor,n=8", 13)),
        checked(beside_game("threshold:n=6", "hamming")),
        checked(beside_game("threshold:n=6", "randomized")),
        checked(beside_game("python:examples/gallery.py:juntas,n=4", "randomized")),
        checked(beside_game("threshold:n=5", "littlestone")),
        Case("verify certificates/threshold-n10-tree.json.gz", "14 <= C"),
        Case("verify certificates/threshold-n256-template.json.gz", "14399 <= C"),
    ],
    "The Littlestone dimension": [
        solved("boolean:n=4", 16),
        solved("disjunction:n=16,k=2", 6),
        solved("decision-list:n=5,length=3", 8),
        solved("gf:n=1,q=65521 --measure littlestone", 1),
        solved("table:permutations.csv --measure littlestone", 6),
        beside_recursion("thresholds.csv"),
        beside_recursion("some-thresholds.csv"),
        beside_recursion("sparse.csv", long=True),
        beside_recursion("three-labels.csv"),
        beside_recursion("labels.csv"),
        beside_recursion("twenty-labels.csv"),
    ],
    "Other measures": [
        solved("decision-list:n=3,length=3", 5),
        solved("disjunction:n=6,k=2", 4),
        solved("boolean:n=3 --measure ds", 8),
        solved("threshold:n=3 --measure randomized --horizon 3", 2),
        solved("threshold:n=2 --measure markov-regret --horizon 3", "185/144"),
        solved("threshold:n=3 --measure markov-regret --horizon 6", "412114319/148176000"),
        solved("threshold:n=4 --measure markov-regret --horizon 4", "7061/2400"),
        solved("table:path.csv --measure randomized", "1/2"),
        Case("audit", "refuted"),
    ],
    "Games beside C++": [
        beside_game("threshold:n=4", "resets 1", long=True),
        beside_game("threshold:n=4", "resets 2"),
        beside_game("threshold:n=3", "errors 2", long=True),
        beside_game("threshold:n=3", "errors 3"),
        beside_game("threshold:n=5", "hamming", long=True),
        beside_game("threshold:n=6", "hamming", long=True),
        beside_game("gf:n=4", "hamming", long=True),
        beside_game("threshold:n=5", "randomized", long=True),
        beside_game("threshold:n=6", "randomized"),
        beside_game("python:examples/gallery.py:juntas,n=4", "randomized", long=True),
        beside_game("threshold:n=5", "littlestone", long=True),
        beside_game("disjunction:n=6,k=2", "randomized-littlestone", long=True),
        beside_game("python:classes.py:experts,n=9", "randomized-littlestone"),
    ],
    "Games on random classes, which have no symmetry": [
        beside_game("python:classes.py:drawn,n=4,rules=20,seed=SEED", "resets 1"),
        beside_game("python:classes.py:drawn,n=4,rules=28,seed=SEED", "randomized"),
        beside_game("python:classes.py:drawn,n=5,rules=12,seed=SEED", "hamming"),
        beside_game("python:classes.py:drawn_maps,states=10,size=500,seed=SEED", "errors 3"),
        beside_game("python:classes.py:drawn_maps,states=16,size=6000,seed=SEED", "resets 2"),
        beside_game(
            "python:classes.py:drawn_labels,points=18,size=250,seed=SEED",
            "randomized-littlestone",
            long=True,
        ),
        beside_game(
            "python:classes.py:drawn_labels,points=14,size=1200,labels=3,seed=SEED",
            "randomized-littlestone",
        ),
    ],
    "Games past the baseline": [
        solved("gf:n=4 --errors 1", 7),
        solved("threshold:n=5 --resets 1", 8),
        solved("disjunction:n=6,k=2 --proper", 14),
        solved("threshold:n=2 --resets 1 --horizon 1000000", 2),
        solved("threshold:n=5 --resets 2 --jobs 1 --proof-limit 0", 9, long=True),
        solved("threshold:n=5 --resets 2 --jobs 2 --proof-limit 0", 9, long=True),
    ],
    "The open games": [
        solved("threshold:n=2,order=2", 3),
        solved("gf:n=2,order=3", 6),
        solved("threshold:n=3 --observe 0", 3),
        solved("gf:n=3 --observe 0", 4),
        solved("threshold:n=3 --loss hamming", 4),
        solved("threshold:n=4 --loss hamming", 7),
        solved("threshold:n=3 --resets 1", 4),
        solved("threshold:n=4 --resets 1", 6),
        solved("threshold:n=2 --errors 2", 5),
        solved("threshold:n=3 --errors 1", 5),
        solved("threshold:n=2 --measure littlestone --bandit", 6),
        solved("threshold:n=2,weights=signed --measure littlestone --bandit", 6),
        solved("disjunction:n=3,k=2 --proper", 3),
        solved("disjunction:n=4,k=2 --proper", 5),
        solved("boolean:n=3 --measure vc", 8),
        solved("disjunction:n=8,k=2 --measure vc", 4),
        solved("threshold:n=2 --measure natarajan", 2),
        solved("threshold:n=3 --measure natarajan", 4),
        solved("disjunction:n=3,k=2 --measure randomized-littlestone", "11/8"),
        solved("disjunction:n=5,k=2 --measure randomized-littlestone", "63/32"),
        solved("disjunction:n=5,k=2 --measure self-directed", 1),
        solved("decision-list:n=3,length=2 --measure self-directed", 3),
    ],
    "All classes": [
        Case("check 'L <= C' all:states=1..4,size=1..6", "4 functions on 2 states", code=1),
        Case(
            "check 'C <= L' all:states=3,size=1..7", "215,087", "plain_census.py 3 7", "215087 hold"
        ),
        Case("check 'C <= L' all:states=4,size=1..4", "7,409,514 classes"),
        Case("check 'L <= C + 1' all:states=1..6,size=1..8", "8 functions on 3 states", code=1),
        Case("check 'C <= DS + 1' all:states=1..8,size=1..8", "C = 3, DS = 1", code=1),
        Case("check 'C[resets=1] <= L' all:states=3,size=1..4", "3,567 classes"),
        Case("hunt all:states=3,size=1..9 --maximize M/C", "M/C = 26/27"),
    ],
    "Hunts and learners": [
        Case("check 'C <= 5*n' threshold:n=1..40", "refuted", code=1),
        Case("hunt threshold:n=10 --json", '"lower": 14,'),
        Case("hunt threshold:n=256 --json", '"lower": 14399,'),
        *(
            Case(f"hunt {cls} --adversary examples/adversaries/{adversary}", expected)
            for cls, adversary, expected in [
                (f"{OWN}/permutations.py:shuffles,n=14", "permutations.py:walk", "13, verified"),
                (f"{OWN}/permutations.py:shuffles,n=100", "permutations.py:walk", "99, tested"),
                (f"{OWN}/juntas.py:juntas,n=157", "juntas.py:tapes", "315, verified"),
                ("threshold:n=802,degree=2", "degree.py:rings", "1605, verified"),
                ("gf:n=8 --errors 1", "one_error.py:de_bruijn", "11, verified"),
                ("threshold:n=32 --measure L", "littlestone.py:rows", "800, tested"),
            ]
        ),
        Case(
            "simulate certificates/threshold-n32-template.json"
            " --learner examples/edge_learner.py:EdgeLearner --json",
            '"lower": 156',
        ),
        Case("simulate certificates/threshold-n6.json.gz --learner optimal", ": 7 mistakes"),
        Case("simulate certificates/threshold-n8.json.gz --learner optimal", ": 10 mistakes"),
        Case("streams certificates/threshold-n16-template.json --count 100000 -o streams.jsonl"),
    ],
}


def write_inputs(folder: Path, seed: int) -> None:
    """The tables, and a wiring in which each of 8 nodes has three inputs."""
    write_tables(folder, seed)
    inputs = [(1, 1), (3, 1), (6, -1)]
    edges = [f"v{(i - back) % 8} v{i} {weight}\n" for i in range(8) for back, weight in inputs]
    (folder / "ring.txt").write_text("".join(edges))
    write_networks(folder)


def write_networks(folder: Path) -> None:
    """Layers of four nodes, each with one or two inputs from the one before; and Boolean rings."""
    for name, n in (("cascade", 40), ("cascade", 80), ("feedback", 20), ("feedback", 40)):
        rng, edges = random.Random(n), ["source target weight\n"]
        for i in range(4, n):
            for j in rng.sample(range(i // 4 * 4 - 4, i // 4 * 4), rng.choice((1, 1, 2))):
                edges.append(f"v{j} v{i} {rng.choice((1,) * 9 + (-1,))}\n")
        loops = ["v0 v0 1\n", "v1 v2 1\n", "v2 v1 1\n"] * (name == "feedback")
        (folder / f"{name}-{n}.txt").write_text("".join(edges + loops))
    for n in (5, 7):
        rules = [f"v{i}, v{(i - 1) % n} & v{i} | !v{(i + 2) % n}\n" for i in range(n)]
        (folder / f"ring-{n}.bnet").write_text("".join(rules))
