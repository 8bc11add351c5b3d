import pytest

import shatterproof

KNOWN = {
    "threshold:n=1": 1,
    "threshold:n=2": 2,
    "threshold:n=3": 3,
    "threshold:n=4": 5,
    "threshold:n=2,weights=signed": 2,
    "threshold:n=2,symmetric=true": 1,
    "threshold:n=3,symmetric=true": 2,
    "gf:n=3": 3,
    "gf:n=4,rank=0": 0,
    "gf:n=4,rank=1": 2,
    "gf:n=4,rank=2": 3,
    "gf:n=4,rank=3": 4,
    "gf:n=64": 64,
    "intmat:n=32,rank=20": 21,
    "automaton:n=3": 3,
    "automaton:n=4": 3,
}


@pytest.mark.parametrize(("name", "value"), KNOWN.items())
def test_known_values_are_verified_on_both_sides(name, value):
    result = shatterproof.solve(name)
    assert (result.value, result.certified) == (value, ["lower", "upper"])
