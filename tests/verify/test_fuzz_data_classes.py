"""Damage anywhere in a class given as data, or in its labels, gets a verdict or a clear error."""

import contextlib
import copy
import itertools
import json
import random

import pytest

import shatterproof
from shatterproof import Classifiers, Functions, InputError, Network

JUNK = [None, True, -1, 0, 1, 2, 300, 10**30, 0.5, "", "0", "zz", [], [0], [[]], [[0, 0]], {}]
CUBE = list(itertools.product("ab", repeat=2))


def relay(c):
    return [c.dot(c.bits(2), x) > 0 for x in [c.state(2)] * 2]


CLASSES = {
    "rules": lambda: Network(["ab"] * 2, lambda i: range(2), lambda i, j, x: x[j]),
    "maps": lambda: Functions(CUBE, (1, -1), lambda way, x: x[::way]),
    "table": lambda: Classifiers(CUBE, range(2), lambda j, x: x[j]),
    "python": lambda: shatterproof.python_class(relay),
}


def places(node):
    for key in node if type(node) is dict else range(len(node)):
        yield node, key
        if type(node[key]) in (list, dict):
            yield from places(node[key])


@pytest.mark.parametrize("family", CLASSES)
def test_damage_never_crashes_the_checker(family):
    cls, rng, refused = CLASSES[family](), random.Random(0), 0
    assert cls.family == family
    whole = json.loads(json.dumps(shatterproof.solve(cls).certificate))
    del whole["digest"]
    for _ in range(400):
        raw = copy.deepcopy(whole)
        node, key = rng.choice(list(places(rng.choice([raw["labels"], raw["claim"]["class"]]))))
        node[key] = rng.choice(JUNK)
        refused += 1
        with contextlib.suppress(InputError):
            if verdict := shatterproof.verify(raw, jobs=1):
                refused -= 1
                str(verdict), json.dumps(verdict.to_json())
                verdict.labels.member(verdict.problem.cls.some_function())
    assert refused > 200
