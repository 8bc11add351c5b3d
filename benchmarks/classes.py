"""Users' classes for the benchmark, beside those of the gallery."""

import random
from itertools import compress, permutations, product

from shatterproof import Classifiers, Functions, Network, family


def on_subsets(n, rule):
    subsets = list(product((0, 1), repeat=n))
    return Network(
        [(0, 1)] * n, lambda i: subsets, lambda i, s, x: rule(sum(map(min, s, x)), sum(s))
    )


@family
def nor(n):
    return on_subsets(n, lambda on, size: on == 0)


@family
def exactly_one(n):
    return on_subsets(n, lambda on, size: on == 1)


@family
def most(n):
    return on_subsets(n, lambda on, size: 2 * on > size)


@family
def levels(n):
    """Each node is off, low or high: it counts its chosen inputs' levels, up to 2."""
    subsets = list(product((0, 1), repeat=n))
    return Network([(0, 1, 2)] * n, lambda i: subsets, lambda i, s, x: min(2, sum(compress(x, s))))


@family
def drawn(n, rules, seed=0):
    """Random truth tables, which have no structure to find."""
    rng = random.Random(seed)
    return Network(
        [(0, 1)] * n,
        lambda i: [rng.getrandbits(1 << n) for _ in range(rules)],
        lambda i, table, x: table >> sum(bit << j for j, bit in enumerate(x)) & 1,
    )


@family
def shuffles(n):
    cube = product((0, 1), repeat=n)
    return Functions(cube, permutations(range(n)), lambda p, x: tuple(x[j] for j in p))


def threshold(c, n):
    return [total > 0 for total in c.matvec(c.matrix(n, n), c.state(n))]


def permutation_matrices(c, n):
    w = c.matrix(n, n)
    for line in [*w, *zip(*w, strict=True)]:
        c.require(c.count(line) == 1)
    return [total > 0 for total in c.matvec(w, c.state(n))]


@family
def experts(n):
    """Each function follows one of n experts, whatever they advise."""
    return Classifiers(product((0, 1), repeat=n), range(n), lambda i, x: x[i])


@family
def drawn_maps(states, size, seed=0):
    rng = random.Random(seed)
    maps = [tuple(rng.choices(range(states), k=states)) for _ in range(size)]
    return Functions(range(states), maps, lambda images, x: images[x])


@family
def drawn_labels(points, size, labels=2, seed=0):
    rng = random.Random(seed)
    rows = [tuple(rng.choices(range(labels), k=points)) for _ in range(size)]
    return Classifiers(range(points), rows, lambda row, x: row[x])
