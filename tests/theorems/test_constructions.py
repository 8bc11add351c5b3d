"""The constructions of docs/proofs/, as the adversaries of examples/adversaries/."""

import functools
import itertools
import math
import operator
import random
import runpy
from pathlib import Path

import pytest

from shatterproof import hunt
from shatterproof.engines.hunting.pulsers import Pulser

FOLDER = Path(__file__).parents[2] / "examples" / "adversaries"
COUNTER, ERROR = "juntas.py:counter", "one_error.py:de_bruijn"


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def heard(cls, adversary, game):
    name = f"python:{FOLDER / cls}" if ".py" in cls else cls
    return hunt(name, adversary=f"{FOLDER / adversary}", **game)


@pytest.mark.parametrize(
    ("cls", "adversary", "game", "mistakes"),
    [
        ("threshold:n=6,symmetric=true", "paths.py:growing", {}, 5),
        ("threshold:n=6,degree=1", "paths.py:fading", {}, 6),
        ("gf:n=4", ERROR, {"errors": 1}, 6),
        ("gf:n=8", ERROR, {"errors": 1}, 11),
        ("gf:n=4", "seven.py:tree", {"errors": 1}, 7),
        ("juntas.py:juntas,n=12,k=3", COUNTER, {}, 20),
        slow("juntas.py:juntas,n=64,k=2", COUNTER, {}, 62),
        slow("juntas.py:juntas,n=64,k=3", COUNTER, {}, 124),
    ],
)
def test_certified(cls, adversary, game, mistakes):
    result = heard(cls, adversary, game)
    assert result.lower == mistakes
    assert "lower" in result.certified


@pytest.mark.parametrize(
    ("cls", "adversary", "game", "mistakes"),
    [
        ("threshold:n=8", "littlestone.py:rows", {"measure": "L"}, 24),
        ("gf:n=14", ERROR, {"errors": 1}, 18),
        slow("threshold:n=60,symmetric=true", "paths.py:growing", {}, 59),
        slow("monotone.py:monotone,n=13", "monotone.py:tour", {}, 1717),
    ],
)
def test_tested(cls, adversary, game, mistakes):
    assert heard(cls, adversary, game).tested == mistakes


def threshold_step(matrix):
    return lambda x: tuple(int(any(itertools.compress(row, x))) for row in matrix)


def junta_step(rules):
    def value(x, *rule):
        *sources, table = rule
        return table[sum(x[j] << place for place, j in enumerate(sources))]

    return lambda x: tuple(value(x, *rule) for rule in rules)


def monotone_step(tables):
    """Each state goes to the union of what its subsets turn on, so the function is monotone."""
    turned_on = [sum(bit << i for i, bit in enumerate(bits)) for bits in zip(*tables, strict=True)]

    def step(x):
        subsets = [0]
        for node in itertools.compress(range(len(x)), x):
            subsets += [subset | 1 << node for subset in subsets]
        union = functools.reduce(operator.or_, map(turned_on.__getitem__, subsets))
        return tuple(union >> i & 1 for i in range(len(x)))

    return step


def answers(adversary, step_of, path):
    step = step_of(adversary.witness(tuple(path)))
    if adversary.points:
        return list(map(step, adversary.points(path)))
    return list(itertools.accumulate(path, lambda x, _: step(x), initial=adversary.start))[1:]


LARGE = [
    ("littlestone.py:rows", [16], threshold_step, 160),
    ("littlestone.py:rows", [32], threshold_step, 800),
    ("paths.py:growing", [60], threshold_step, 59),
    ("paths.py:fading", [60], threshold_step, 60),
    (COUNTER, [64, 2], junta_step, 62),
    (COUNTER, [64, 3], junta_step, 124),
    ("monotone.py:tour", [13], monotone_step, math.comb(13, 6) + 1),
    ("monotone.py:tour", [14], monotone_step, math.comb(14, 7) + 1),
]


@pytest.mark.parametrize("chance", [0.5, *map(slow, (0, 0.1, 0.9, 1))])
@pytest.mark.parametrize(("name", "keys", "step_of", "mistakes"), LARGE)
def test_by_plain_simulation_each_round_is_a_fork(name, keys, step_of, mistakes, chance):
    file, function = name.split(":")
    adversary, rng = runpy.run_path(str(FOLDER / file))[function](*keys), random.Random(mistakes)
    assert adversary.forks == mistakes
    path = [int(rng.random() < chance) for _ in range(mistakes)]
    stream = answers(adversary, step_of, path)
    for fork in [rng.randrange(mistakes), *range(mistakes - 4, mistakes)]:
        other = answers(adversary, step_of, [*path[:fork], 1 - path[fork], *path[fork + 1 :]])
        assert other[:fork] == stream[:fork]
        assert other[fork] != stream[fork]


def test_a_biased_network_runs_a_pulser():
    """Node -1 - j is the twin of clock node j."""
    pulser, rng = Pulser((2, 3), (5, 7), workers=6), random.Random(0)
    draft, clocks = pulser.draft(420), range(2 * (2 + 3 + 5 + 7))
    workers, bits = range(len(clocks), len(clocks) + 6), [rng.randrange(2) for _ in draft.free]
    weights = {(i, j): weight for i, j, weight in draft.fixed}
    weights |= {(i, j): bit for (_, i, j, _), bit in zip(draft.free, bits, strict=True)}
    reads = {node: {j} for i, j in weights if i in clocks for node in (i, -1 - i)}
    for i in workers:
        reads[i] = {j for j in workers if weights[i, j]}
        reads[i] |= {node for j in clocks for node in (j, -1 - j)[: weights.get((i, j), 0) + 1]}

    def step(on, _):
        return {i for i in reads if len(reads[i] & on) >= (4 + 1 if i in workers else 1)}

    start = {*draft.on, *(-1 - j for j in draft.on)}
    stream = list(itertools.accumulate(range(420), step, initial=start))
    assert [int(i in stream[t]) for t, i, _, _ in draft.free] == bits
    assert len(bits) == 6 * 6
