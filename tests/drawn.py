"""Certificates of each kind that `draw` shows, some with names that look like markup."""

import functools
from pathlib import Path

import shatterproof
from shatterproof.commands.hunt import hunt

MARKUP = ["</script><script>document.title='ran'</script>", '<!--$x & "y"', "]]>\x00\ud800"]


def lower_bound(cls, bound, proof):
    claim = {"class": cls, "measure": "evolution", "horizon": None, "start": None}
    return {
        "format": 1,
        "claim": claim | {"lower": bound, "upper": None},
        "proofs": {"lower": proof},
    }


@functools.cache
def certificates():
    a, b, c = MARKUP
    rows = [[b, a, a], [b, c, a], [c, a, a], [c, a, b]]
    table = {"family": "table", "states": MARKUP, "names": [*MARKUP, "f"], "rows": rows}
    # A weight of 2^53 + 1 beats one of -2^53 only if no number is rounded.
    big = 2**53 + 1
    edges = [[a, a, "1"], [a, b, "1"], [a, c, str(1 - big)], [b, c, str(big)]]
    wiring = {"family": "wiring", "nodes": MARKUP, "edges": edges}
    fixed = [[0, 0, 1], [1, 0, 1], [2, 0, 1 - big]]
    template = {"kind": "template", "start": [1, 0, 0], "fixed": fixed, "free": [[2, 2, 1, big]]}
    mirrored = {"kind": "template", "start": [0, 1, 0], "fixed": [], "free": [[1, 0, 1, 1]]}
    lights = shatterproof.Network([("red", "<b>")] * 2, lambda i: range(2), lambda i, p, x: x[p])
    return {
        "own values": shatterproof.solve(lights).certificate,
        "tree": shatterproof.solve("threshold:n=3").certificate,
        "circuit": shatterproof.solve("automaton:n=3").certificate,
        "table": shatterproof.solve(table).certificate,
        "zero": shatterproof.solve("gf:n=2,rank=0").certificate,
        "chain": shatterproof.solve("gf:n=9,q=3", start=[2, 1] + [0] * 7).certificate,
        "field": shatterproof.solve("gf:n=5,q=27", start=[0, 14, 25, 3, 0]).certificate,
        "integers": shatterproof.solve(
            "intmat:n=3", start=[6 * big, 10 * big, -15 * big]
        ).certificate,
        "counter": hunt("threshold:n=13", budget=0).certificate,
        "long counter": hunt("threshold:n=32", budget=0).certificate,
        "wiring": lower_bound(wiring, 1, template),
        "symmetric": lower_bound({"family": "threshold", "n": 3, "symmetric": True}, 1, mirrored),
    }


OWN = Path(__file__).parents[1] / "examples/games"
MARKED_UP = {
    "family": "table",
    "states": MARKUP,
    "names": ["f", "g", MARKUP[0]],
    "rows": [[MARKUP[k]] * 3 for k in range(3)],
}
GAMES = {
    "L": ("disjunction:n=3", {}),
    "L of a system": ("threshold:n=2", {"measure": "L"}),
    "RL": ("disjunction:n=3,k=1", {"measure": "RL"}),
    "SD": ("decision-list:n=2,length=2", {"measure": "SD"}),
    "M": ("threshold:n=2", {"measure": "M"}),
    "G": ("gf:n=2", {"measure": "G", "horizon": 3}),
    "regret": ("gf:n=1,q=3", {"measure": "RM", "horizon": 3}),
    "observe": ("threshold:n=3", {"observe": "0"}),
    "own view": ("threshold:n=3", {"observe": sum}),
    "hamming": ("threshold:n=3", {"loss": "hamming"}),
    "squared": ("gf:n=1,q=5", {"loss": "squared"}),
    "resets": ("threshold:n=2", {"resets": 2}),
    "errors": ("disjunction:n=2", {"errors": 1}),
    "waiting": ("gf:n=1", {"errors": 1, "measure": "RL"}),
    "bandit": ("gf:n=1,q=5", {"measure": "L", "bandit": True}),
    "bandit with coins": ("gf:n=1,q=3", {"measure": "M", "bandit": True}),
    "proper": ("disjunction:n=3,k=2", {"proper": True}),
    "proper with coins": ("disjunction:n=3,k=1", {"proper": True, "measure": "RL"}),
    "lists": ("gf:n=2,q=3", {"game": f"{OWN}/lists.py:pairs"}),
    "abstaining": ("gf:n=2", {"game": f"{OWN}/abstaining.py:abstaining"}),
    "higher or lower": ("gf:n=1,q=7", {"game": f"{OWN}/higher_or_lower.py:higher_or_lower"}),
    "markup": (MARKED_UP, {"measure": "L", "proper": True, "bandit": True}),
    "nothing to force": ("gf:n=2,rank=0", {"measure": "L", "bandit": True}),
}


@functools.cache
def solved(game):
    return shatterproof.solve(GAMES[game][0], **GAMES[game][1])
