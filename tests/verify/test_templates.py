"""The template rule against the full trees that templates stand for."""

import copy
import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shatterproof
from enumeration import evolution_complexity, wirings
from shatterproof import get_class
from shatterproof.engines.evolution.trees import tree_from_streams
from shatterproof.engines.hunting.constructions import construct
from shatterproof.planner.annealers import annealers
from shatterproof.planner.certifying import certificate_of
from shatterproof.play.adversaries import load_adversary
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.problem import Problem


def certificate(cls, start, fixed, free, **claim):
    proof = {"kind": "template", "start": start, "fixed": fixed, "free": free}
    claim = {"measure": "evolution", "horizon": None, "start": None, "upper": None} | claim
    claim = {"class": cls.description, "lower": len(free)} | claim
    return {"format": 1, "claim": claim, "proofs": {"lower": proof}}


def expand(cls, proof):
    """Each choice of the bits with its stream and matrix, which must be in the class."""
    rounds = max((entry[0] for entry in proof["free"]), default=0)
    for bits in itertools.product((0, 1), repeat=len(proof["free"])):
        rows = [[0] * cls.n for _ in range(cls.n)]
        chosen = [entry[1:] for entry in itertools.compress(proof["free"], bits)]
        for i, j, weight in proof["fixed"] + chosen:
            rows[i][j] = weight
            if cls.parameters.get("symmetric"):
                rows[j][i] = weight
        matrix, stream = cls.function(rows), [tuple(proof["start"])]
        for _ in range(rounds):
            stream.append(cls.apply(matrix, stream[-1]))
        yield bits, stream, matrix


def assert_forks_as_promised(data):
    cls, proof = get_class(data["claim"]["class"]), data["proofs"]["lower"]
    expanded = list(expand(cls, proof))
    forks, tree = tree_from_streams((stream, matrix) for _, stream, matrix in expanded)
    assert forks == data["claim"]["lower"]
    assert shatterproof.verify(data | {"proofs": {"lower": tree}})
    root = load_adversary(data).forks
    for bits, stream, matrix in expanded:
        position, played, path = root, [root.state], iter(bits)
        while children := position.children():
            position = children[next(path) if len(children) == 2 else 0]
            played.append(position.state)
        assert (played, position.witness()) == (stream, matrix)


@st.composite
def classes(draw):
    options = ["", ",degree=2", ",weights=signed", ",symmetric=true"]
    name = f"threshold:n={draw(st.integers(2, 5))}{draw(st.sampled_from(options))}"
    return draw(st.one_of(st.just(get_class(name)), wirings(5, 16)))


@settings(max_examples=80)
@given(classes(), st.randoms(use_true_random=True))
def test_whatever_the_checker_accepts_is_a_shattered_tree(cls, rng):
    """Grow a template by random edits, keeping those that the checker accepts."""
    data = certificate(cls, [rng.randrange(2) for _ in range(cls.n)], [], [])
    for _ in range(120):
        proof = copy.deepcopy(data["proofs"]["lower"])
        i, j = rng.randrange(cls.n), rng.randrange(cls.n)
        weight = cls.inputs[i].get(j, 1) if cls.family == "wiring" else rng.choice([1, 1, -1])
        if (move := rng.randrange(4)) == 0:
            proof["fixed"].append([i, j, weight])
        elif move == 1 and proof["fixed"]:
            proof["fixed"].pop(rng.randrange(len(proof["fixed"])))
        else:
            last = proof["free"][-1][0] if proof["free"] else 0
            proof["free"].append([last + rng.choice([1, 1, 2]), i, j, weight])
        trial = certificate(cls, proof["start"], proof["fixed"], proof["free"])
        if shatterproof.verify(trial):
            if move > 1 or rng.random() < 0.2:
                assert_forks_as_promised(trial)
            data = trial
    if cls.size_bound <= 512:
        assert data["claim"]["lower"] <= evolution_complexity(cls)


@pytest.mark.parametrize("name", ["n=9", "n=10,degree=3", "n=8,symmetric=true", "n=2"])
def test_constructions_expand_into_full_trees(name):
    construct(bounds := Bounds(Problem(get_class(f"threshold:{name}"))), nodes=16, rounds=64)
    assert_forks_as_promised(certificate_of(bounds))


@pytest.mark.parametrize("name", ["n=6,weights=signed", "n=8,weights=signed,symmetric=true"])
def test_synthesized_templates_expand_into_full_trees(name):
    bounds = Bounds(Problem(get_class(f"threshold:{name}"), horizon=9))
    [steps] = annealers(bounds, None, Run(), seed=0, jobs=1)
    list(itertools.islice((step for step in steps if step is None or step.result()), 6))
    assert bounds.lower > 5
    assert_forks_as_promised(certificate_of(bounds))


# A path 0 -> 1 -> 2, and an output, 3, that shows a bit for each node of it.
START, PATH, BITS = [1, 0, 0, 0, 0], [[1, 0, 1], [2, 1, 1]], [[t + 1, 3, t, 1] for t in range(3)]


def test_an_endless_template_is_refused_at_once():
    data = certificate(get_class("threshold:n=5"), START, PATH, [[10**12, 3, 0, 1]])
    with pytest.raises(shatterproof.TooLarge):
        shatterproof.verify(data)
