"""Structure that is found changes no value, and structure that is only stated is refused."""

import copy
import itertools
import random

import pytest

import shatterproof
from shatterproof.engines.evolution import search
from shatterproof.inputs.circuits import circuit_class
from shatterproof_model.circuits.members import assignments
from shatterproof_model.families import load_class


def by_enumeration(states, maps, start=None):
    """C, straight from its definition."""

    def value(alive, stream):
        parts = {}
        for f in alive:
            parts.setdefault(f[stream[-1]], []).append(f)
        if stream[-1] in stream[:-1] or len(alive) == 1:
            return 0
        best, *rest = sorted((value(fs, [*stream, y]) for y, fs in parts.items()), reverse=True)
        return max(best, rest[0] + 1) if rest else best

    return max(value(maps, [x]) for x in ([start] if start else states))


def closed(rng, n, q, seeds):
    """Random (node, table) pairs or maps, closed under a random group of renamings."""
    same = list(range(n))
    turn, swap = ([*same[1:], 0], [0] * n), ([1, 0, *same[2:]], [0] * n)
    options = [turn, swap, (same, [1] * n), (same, [1] + [0] * (n - 1))]
    group, found = [g for g in options if rng.random() < 0.6], set(seeds)
    while seeds:
        node, pairs = seeds.pop()
        for order, flips in group:

            def move(x, order=order, flips=flips):
                return tuple(q - 1 - x[j] if f else x[j] for j, f in zip(order, flips, strict=True))

            if node is None:
                image = None, frozenset((move(x), move(y)) for x, y in pairs)
            else:
                i = order.index(node)
                image = i, frozenset((move(x), q - 1 - y if flips[i] else y) for x, y in pairs)
            if image not in found:
                found.add(image)
                seeds.append(image)
    return sorted(found, key=lambda pair: (pair[0] or 0, sorted(pair[1])))


def random_network(seed):
    rng = random.Random(seed)
    n, q = rng.choice([(2, 2), (2, 3), (3, 2), (3, 2), (3, 2)])
    states = list(itertools.product(range(q), repeat=n))
    while True:
        seeds = []
        for node in [*range(n), *rng.sample(range(n), 2)]:
            reads = rng.sample(range(n), rng.randint(1, n))
            noise = {x: rng.randrange(q) for x in itertools.product(range(q), repeat=len(reads))}
            rule = rng.choice([min, max, noise.get][: 2 + seed % 2])
            seeds.append((node, frozenset((x, rule(tuple(x[j] for j in reads))) for x in states)))
        found = closed(rng, n, q, seeds)
        rules = [[dict(table) for i, table in found if i == node] for node in range(n)]
        if max(map(len, rules)) <= 14:
            break
    maps = [{x: tuple(r[x] for r in f) for x in states} for f in itertools.product(*rules)]
    cls = shatterproof.Network([range(q)] * n, rules.__getitem__, lambda i, rule, x: rule[x])
    return cls, states, maps


def random_maps(seed):
    rng = random.Random(seed)
    n, q = rng.choice([(2, 3), (3, 2)])
    states = list(itertools.product(range(q), repeat=n))
    seeds = [(None, frozenset((x, rng.choice(states)) for x in states)) for _ in range(5)]
    maps = [dict(pairs) for _, pairs in closed(rng, n, q, seeds)]
    return shatterproof.Functions(states, maps, dict.get), states, maps


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("make", [random_network, random_maps])
def test_values_agree_with_enumeration(make, compiled, monkeypatch):
    for name in ("TINY_NETWORK_CELLS", "TINY_TABLE_CELLS"):
        monkeypatch.setattr(search, name, 0 if compiled else 1 << 30)
    found = set()
    for seed in range(24):
        cls, states, maps = make(seed)
        found |= cls.description.get("structure", {}).keys()
        for start in (None, states[seed % len(states)]):
            result = shatterproof.solve(cls, start=start, engine="search", jobs=1)
            verdict = shatterproof.verify(result, jobs=1)
            assert verdict.lower == verdict.upper == by_enumeration(states, maps, start), seed
    assert found >= {"interchangeable", "symmetries"}
    assert ("monotone" in found) == (make is random_network)


@pytest.mark.parametrize("q", [3, 4])
def test_solvers_do_not_take_the_bits_of_interchangeable_nodes_for_nodes(q):
    """Sorting its bits, lowest first, would leave out every state with a 2 in it."""
    cls = shatterproof.Network([range(q)] * 2, lambda i: (0, 1), lambda i, p, x: p * (x[i] == 2))
    assert cls.interchangeable_nodes
    assert shatterproof.solve(cls, engine="sat", jobs=1).value == 1


def test_a_classifier_has_no_symmetry_of_states():
    stated = circuit_class(lambda c: c.state(2)[0] & c.bit(), {}).description
    with pytest.raises(shatterproof.InputError, match="symmetry"):
        load_class(stated | {"structure": {"interchangeable": True}})


@pytest.mark.parametrize("make", [random_network, random_maps])
def test_stated_structure_is_accepted_just_when_it_is_true(make):
    for seed in range(24):
        cls, states, maps = make(seed)
        rng, rows = random.Random(seed), {frozenset(f.items()) for f in maps}

        def holds(g, cls=cls, rows=rows, states=states):
            moved = {x: cls.renamed(g, x) for x in states}
            return all(frozenset((moved[x], moved[y]) for x, y in f) in rows for f in rows)

        orders = list(itertools.permutations(range(0, 2 * cls.n, 2)))
        g = [entry + rng.randrange(2) for entry in rng.choice(orders)]
        pairs = [(x, z) for x in states for z in states if all(map(int.__le__, x, z))]
        rising = (all(map(int.__le__, f[x], f[z])) for f in maps for x, z in pairs)
        for structure, true in [
            ({"symmetries": [g]}, holds(g)),
            ({"symmetries": [[0] * cls.n]}, False),
            ({"interchangeable": True}, all(map(holds, orders))),
            ({"monotone": True}, bool(cls.factors) and cls.base == 2 and all(rising)),
        ]:
            stated = cls.description | {"structure": structure}
            if true:
                assert load_class(stated).digest == cls.digest
            else:
                with pytest.raises(shatterproof.InputError):
                    load_class(stated)


def threshold(c, n):
    return [total > 0 for total in c.matvec(c.matrix(n, n), c.state(n))]


def relay(c, n, tied=0):
    w, x = c.matrix(n, n), c.state(n)
    for i in range(n):
        c.require(c.count(w[i]) == 1)
        if tied:
            c.require(c.count(row[i] for row in w) == 1)
    return [total > 0 for total in c.matvec(w, x)]


def test_a_circuits_independent_nodes_are_found_and_tested():
    cls = shatterproof.python_class(threshold, n=5)
    assert (cls.interchangeable_nodes, cls.monotone, shatterproof.size(cls)) == (True, True, 2**25)
    result = shatterproof.solve(cls, start="0,1,0,1,0")
    expected = shatterproof.solve("threshold:n=5", start="0,1,0,1,0").lower
    assert shatterproof.verify(result).upper == result.lower == expected
    shared = copy.deepcopy(cls.description)
    shared["parts"][0].append(shared["parts"][1].pop())
    tied = shatterproof.python_class(relay, n=5, tied=1).description
    for forged in (
        shared,
        tied | {"parts": cls.description["parts"]},
        shared | {"parts": [[0]] * 5},
    ):
        with pytest.raises(shatterproof.InputError, match="part"):
            load_class(forged)


def test_members_are_listed_by_their_constraints():
    cls = shatterproof.python_class(relay, n=5, tied=1)
    assert (cls.factors, cls.interchangeable_nodes, shatterproof.size(cls)) == (None, True, 120)
    assert shatterproof.verify(shatterproof.solve(cls)).upper == 4
    for seed in range(30):

        def constrained(c, rng=random.Random(seed)):  # noqa: B008
            p = c.bits(7)
            c.require(c.dot(p, [rng.randint(-2, 3) for _ in p]) % 3 == 0)
            c.require(~(rng.choice(p) & rng.choice(p)))
            return c.state(1)[0]

        circuit = shatterproof.python_class(constrained).circuit
        spelled = ([value >> k & 1 for k in range(7)] for value in range(128))
        truth = [v for v, p in enumerate(spelled) if circuit.evaluate([circuit.member], p, [0])[0]]
        assert assignments(circuit, [circuit.member], range(7), len(truth)) == truth
        with pytest.raises(shatterproof.TooLarge):
            assignments(circuit, [circuit.member], range(7), len(truth) - 1)
