"""Ten natural classes. docs/classes.md gives their values.

shatterproof solve python:examples/gallery.py:lcg,m=2..16
"""

from itertools import combinations, product

from shatterproof import Functions, Network, family

BIT = (0, 1)


@family
def lcg(m=5):
    """Congruential generators: x -> ax + b mod m."""
    return Functions(
        states=range(m),
        parameters=product(range(m), repeat=2),
        step=lambda p, x: (p[0] * x + p[1]) % m,
    )


@family
def register(n=4):
    """Linear-feedback shift registers with any taps."""
    return Functions(
        states=product(BIT, repeat=n),
        parameters=product(BIT, repeat=n),
        step=lambda taps, x: (*x[1:], sum(map(min, taps, x)) % 2),
    )


@family
def affine(n=3):
    """Affine maps x -> Ax + b over GF(2)."""
    return Network(
        values=[BIT] * n,
        parameters=lambda i: product(product(BIT, repeat=n), BIT),
        step=lambda i, p, x: (sum(map(min, p[0], x)) + p[1]) % 2,
    )


@family
def andor(n=4):
    """Each node is the AND or the OR of some nodes."""
    return Network(
        values=[BIT] * n,
        parameters=lambda i: product((all, any), product(BIT, repeat=n)),
        step=lambda i, p, x: int(p[0](x[j] for j in range(n) if p[1][j])),
    )


@family
def juntas(n=3, k=2):
    """Each node is any function of k nodes."""
    return Network(
        values=[BIT] * n,
        parameters=lambda i: product(combinations(range(n), k), product(BIT, repeat=2**k)),
        step=lambda i, p, x: p[1][sum(x[j] << place for place, j in enumerate(p[0]))],
    )


@family
def biased(n=4):
    """Each node is on when at least t of some nodes are, for its own t from 0 to n."""
    return Network(
        values=[BIT] * n,
        parameters=lambda i: product(range(n + 1), product(BIT, repeat=n)),
        step=lambda i, p, x: int(sum(map(min, p[1], x)) >= p[0]),
    )


@family
def majority(n=4):
    """On an undirected graph, each node follows most of its neighbours, and stays put on a tie."""
    pairs = list(combinations(range(n), 2))

    def step(edges, x):
        lean = [sum(2 * x[a + b - i] - 1 for a, b in edges if i in (a, b)) for i in range(n)]
        return tuple(int(lean[i] + x[i] > 0) for i in range(n))

    graphs = (edges for k in range(len(pairs) + 1) for edges in combinations(pairs, k))
    return Functions(product(BIT, repeat=n), graphs, step)


@family
def monotone(n=3):
    """Each node is any monotone function, given by its least sets of nodes that turn it on."""
    antichains = [()]
    for new in product(BIT, repeat=n):
        antichains += [
            (*a, new) for a in antichains if all(any(map(int.__gt__, s, new)) for s in a)
        ]
    return Network(
        values=[BIT] * n,
        parameters=lambda i: antichains,
        step=lambda i, sets, x: int(any(all(map(int.__le__, s, x)) for s in sets)),
    )


@family
def epidemic(n=3):
    """Whoever is susceptible and has an infected contact falls ill, recovers, and starts over."""

    def step(i, contacts, x):
        exposed = any(x[j] == "I" for j in contacts)
        return {"S": "I" if exposed else "S", "I": "R", "R": "S"}[x[i]]

    groups = [group for k in range(n + 1) for group in combinations(range(n), k)]
    return Network(values=["SIR"] * n, parameters=lambda i: groups, step=step)


@family
def linear(n=2, m=4):
    """Linear maps over Z/m."""
    return Network(
        values=[range(m)] * n,
        parameters=lambda i: product(range(m), repeat=n),
        step=lambda i, row, x: sum(map(int.__mul__, row, x)) % m,
    )
