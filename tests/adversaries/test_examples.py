"""The constructions of examples/adversaries/."""

from pathlib import Path

import pytest

import shatterproof

FOLDER = Path(__file__).parents[2] / "examples/adversaries"
TESTED = "tested"


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


# A class, whose file is in the folder; an adversary; the game; its forks; and the kind of proof.
CASES = [
    ("permutations.py:shuffles,n=5", "permutations.py:walk", {}, 4, "tree"),
    ("juntas.py:juntas,n=21", "juntas.py:tapes", {}, 21, "rule-template"),
    ("threshold:n=30,degree=2", "degree.py:rings", {}, 22, "rule-template"),
    ("gf:n=4", "one_error.py:de_bruijn", {"errors": 1}, 6, "example-tree"),
    ("threshold:n=5", "littlestone.py:rows", {"measure": "L"}, 5, "example-tree"),
    slow("permutations.py:shuffles,n=14", "permutations.py:walk", {}, 13, "rule-template"),
    slow("permutations.py:shuffles,n=100", "permutations.py:walk", {}, 99, TESTED),
    slow("juntas.py:juntas,n=157", "juntas.py:tapes", {}, 315, "rule-template"),
    slow("threshold:n=802,degree=2", "degree.py:rings", {}, 1605, "rule-template"),
    slow("one_error.py:linear,n=8", "one_error.py:de_bruijn", {"errors": 1}, 11, "example-tree"),
    slow("threshold:n=32", "littlestone.py:rows", {"measure": "L"}, 800, TESTED),
]


@pytest.mark.parametrize(("cls", "adversary", "game", "forks", "kind"), CASES)
def test_an_example_forces_its_mistakes(cls, adversary, game, forks, kind, tmp_path):
    name, file = f"python:{FOLDER}/{cls}" if ".py:" in cls else cls, tmp_path / "bound.json.gz"
    result = shatterproof.hunt(name, adversary=f"{FOLDER}/{adversary}", output=file, **game)
    if kind == TESTED:
        assert (result.lower, result.tested) == (0, forks)
    else:
        assert (result.lower, result.certificate["proofs"]["lower"]["kind"]) == (forks, kind)
        assert "lower" in result.certified
        assert file.stat().st_size < 1_000_000
