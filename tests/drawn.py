"""Certificates of each kind that `draw` shows, some with names that look like markup."""

import functools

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
