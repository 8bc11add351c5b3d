"""Every family's small members, listed from the manual's definitions with none of the product.

A function is a dict from states to images, spelled as a certificate spells them.
"""

from fractions import Fraction
from itertools import combinations, pairwise, product


def cube(n, q=2):
    return list(product(range(q), repeat=n))


def listed(states, parameters, step):
    states = list(states)
    return [{x: step(p, x) for x in states} for p in parameters]


def named(functions):
    return [{str(x): str(y) for x, y in f.items()} for f in functions]


def dot(row, x):
    return sum(a * b for a, b in zip(row, x, strict=True))


def threshold(matrices):
    matrices = list(matrices)
    return listed(
        cube(len(matrices[0])), matrices, lambda w, x: tuple(int(dot(r, x) > 0) for r in w)
    )


def matrices(n, entries):
    return product(product(entries, repeat=n), repeat=n)


def linear(n, q, rank):
    maps = listed(cube(n, q), matrices(n, range(q)), lambda w, x: tuple(dot(r, x) % q for r in w))
    return [f for f in maps if len(set(f.values())) <= q**rank]


def automaton(rule, x):
    n = len(x)
    return tuple(rule >> 4 * x[i - 1] + 2 * x[i] + x[(i + 1) % n] & 1 for i in range(n))


def decision_list(rules, x):
    *clauses, default = rules
    return next((label for i, value, label in clauses if x[i] == value), default)


def counters(window, signs):
    def step(sign, x):
        return window if abs(x) == window else sign[abs(x)] * (abs(x) + 1)

    return named(listed(range(-window, window + 1), signs, step))


def tree_walk(path, x):
    nodes = [int("1" + "".join(map(str, path[:depth])), 2) for depth in range(len(path) + 1)]
    return dict(pairwise(nodes)).get(x, "*")


def revealing(signs, x):
    count = abs(int(x.partition(":")[0]))
    if count == len(signs):
        return str(count)
    z = f"{signs[count]}{count + 1}".lstrip("+")
    return f"{z}:{signs}" if count == 2 and "-" in signs else z


SIGNS = ["".join(signs) for signs in product("+-", repeat=3)]
REVEALED = [*map(str, range(-3, 4)), *(revealing(signs, "2") for signs in SIGNS[1:])]
CLAUSES = list(product(range(2), repeat=3))
CIRCUIT = {
    "parameters": 2,
    "state": 2,
    "gates": [["xor", 2, 8], ["and", 4, 6]],
    "outputs": [10, 12],
    "member": 1,
    "classifier": False,
    "example": [0, 0],
}

# A class's name or description, with all its functions.
SAMPLES = [
    ("threshold:n=2", threshold(matrices(2, (0, 1)))),
    ("threshold:n=2,weights=signed", threshold(matrices(2, (-1, 0, 1)))),
    (
        "threshold:n=3,degree=1,symmetric=true",
        threshold(
            w
            for w in matrices(3, (0, 1))
            if w == tuple(zip(*w, strict=True)) and max(map(sum, w)) <= 1
        ),
    ),
    (
        {
            "family": "wiring",
            "nodes": ["a", "b"],
            "edges": [["a", "a", "1"], ["a", "b", "2"], ["b", "b", "-1.5"], ["b", "a", "-1"]],
        },
        threshold(product(product((0, 1), (0, -1)), product((0, 2), (0, -1.5)))),
    ),
    (
        {
            "family": "wiring",
            "nodes": ["a", "b"],
            "edges": [["a", "b", "1"], ["b", "a", "-1"]],
            "thresholds": {"a": "-0.5", "b": "1"},
            "ties": "keep",
        },
        listed(cube(2), cube(2), lambda p, x: (1 - p[0] * x[1], p[1] * x[0] * x[1])),
    ),
    (
        "gf:n=1,q=4",
        listed(cube(1, 4), ["0000", "0123", "0231", "0312"], lambda w, x: (int(w[x[0]]),)),
    ),
    ("gf:n=2", linear(2, 2, 2)),
    ("gf:n=2,q=3,rank=1", linear(2, 3, 1)),
    ("gf:n=1,order=2", listed(cube(2), cube(2), lambda w, x: (x[1], dot(w, x) % 2))),
    ("threshold:n=1,order=2", listed(cube(2), cube(2), lambda w, x: (x[1], int(dot(w, x) > 0)))),
    ("automaton:n=2", listed(cube(2), range(256), automaton)),
    ("voter:n=2,q=3", listed(cube(2, 3), cube(2), lambda p, x: tuple(x[i] for i in p))),
    ("boolean:n=2", [dict(zip(cube(2), labels, strict=True)) for labels in cube(4)]),
    (
        "disjunction:n=3,k=2",
        listed(
            cube(3),
            (used for k in range(3) for used in combinations(range(3), k)),
            lambda used, x: int(any(x[i] for i in used)),
        ),
    ),
    ("decision-list:n=2,length=1", listed(cube(2), product(CLAUSES, (0, 1)), decision_list)),
    (
        {"family": "python", "circuit": CIRCUIT},
        listed(cube(2), cube(2), lambda p, x: (p[0] ^ x[1], p[1] & x[0])),
    ),
    (
        {
            "family": "table",
            "states": ["a", "b", "c"],
            "names": ["f", "g", "h", "i"],
            "rows": [list(row) for row in ("bca", "bba", "cab", "caa")],
        },
        [dict(zip("abc", row, strict=True)) for row in ("bca", "bba", "cab", "caa")],
    ),
    (
        {
            "family": "rules",
            "nodes": [
                {"inputs": [1], "values": 2, "rules": ["001", "110"]},
                {"inputs": [1, 0], "values": 3, "rules": ["012120", "201012", "112200"]},
            ],
        },
        listed(
            list(product(range(2), range(3))),
            product(("001", "110"), ("012120", "201012", "112200")),
            lambda p, x: (int(p[0][x[1]]), int(p[1][x[1] + 3 * x[0]])),
        ),
    ),
    (
        {
            "family": "maps",
            "values": [2, 2],
            "rows": [[0, 1, 2, 3], [0, 2, 1, 3], [3, 2, 1, 0], [3, 1, 2, 0]],
            "structure": {"interchangeable": True, "symmetries": [[1, 3]]},
        },
        listed(cube(2), cube(2), lambda p, x: (x[p[0]] ^ p[1], x[1 - p[0]] ^ p[1])),
    ),
    ("signs:set=0+2,window=3", counters(3, product((1, -1), (1,), (1, -1)))),
    ("first-signs:p=2", counters(2, product((1, -1), repeat=2))),
    (
        "switches:p=1,window=3",
        counters(3, (s for s in product((1, -1), repeat=3) if not s[0] != s[1] != s[2])),
    ),
    (
        "coins:d=2",
        named(
            listed(
                [1, 2, 3, 4, -3, -4],
                product((1, -1), repeat=2),
                lambda signs, x: signs[x - 1] * (2 + x) if x in (1, 2) else abs(x) - 2,
            )
        ),
    ),
    (
        "cutoff:window=4",
        named(
            listed(
                [Fraction(x, 4) for x in range(5)],
                [Fraction(a, 8) for a in range(1, 8)],
                lambda a, x: int(x >= a),
            )
        ),
    ),
    ("tree-walk:window=2", named(listed([*range(1, 8), "*"], cube(2), tree_walk))),
    ("revealing:window=3", listed(REVEALED, SIGNS, revealing)),
]
INFINITE = {"intmat"}  # its values are held to those of gf, and its witnesses to an outside library
