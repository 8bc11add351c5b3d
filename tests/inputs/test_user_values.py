"""A user's states, labels and keys stay theirs, in every Python form."""

import itertools
import random
from decimal import Decimal

import numpy as np
import pytest

import shatterproof
from shatterproof import Classifiers, Functions, InputError, Network, check, solve

BITS = [(0, 1)] * 3
# Unequal values, many of which read alike.
VALUES = [0, 1, 2, 7, "7", "7 #0", "7 #1", (7,), "(7)", None, "None", 2.5, "", object(), object()]


def functions_of(cls):
    """Each member as the set of its steps, in the user's own values."""
    own, states = cls.captions.own, list(cls.states())
    members = cls.spaces.members(cls.spaces.everything)
    return {frozenset((own(x), own(cls.apply(f, x), True)) for x in states) for f in members}


def as_sets(maps):
    return {frozenset(one.items()) for one in maps}


@pytest.mark.parametrize("seed", range(40))
def test_a_random_table_comes_back(seed):
    rng = random.Random(seed)
    states, labels = rng.sample(VALUES, rng.randint(1, 6)), rng.sample(VALUES, rng.randint(1, 6))
    for form, images in ((Functions, states), (Classifiers, labels)):
        maps = [{x: rng.choice(images) for x in states} for _ in range(rng.randint(1, 6))]
        assert functions_of(form(states, maps, dict.get)) == as_sets(maps)


def random_network(rng, values):
    """Each node's inputs and rules, and all the maps that they make."""
    n = len(values)
    inputs = [sorted(rng.sample(range(n), rng.randint(0, n))) for _ in values]
    rules = []
    for own, reads in zip(values, inputs, strict=True):
        patterns = list(itertools.product(*(values[j] for j in reads)))
        rules.append([{p: rng.choice(own) for p in patterns} for _ in range(rng.randint(1, 3))])

    def step(i, rule, x):
        assert type(x) is tuple
        return rule[x if len(inputs[i]) == n else tuple(x[j] for j in inputs[i])]

    states = list(itertools.product(*values))
    maps = [
        {x: tuple(step(i, rule, x) for i, rule in enumerate(chosen)) for x in states}
        for chosen in itertools.product(*rules)
    ]
    return inputs, rules, step, maps


@pytest.mark.parametrize("seed", range(40))
def test_a_random_network_comes_back(seed):
    rng = random.Random(seed)
    values = [rng.sample(VALUES, rng.randint(1, 3)) for _ in range(rng.randint(1, 3))]
    inputs, rules, step, maps = random_network(rng, values)
    assert functions_of(Network(values, rules.__getitem__, step)) == as_sets(maps)
    listed = Network(values, rules.__getitem__, step, inputs.__getitem__)
    assert functions_of(listed) == as_sets(maps)
    states = rng.sample(list(maps[0]), len(maps[0]))
    for some in (maps, rng.sample(maps, rng.randint(1, len(maps)))):
        assert functions_of(Functions(states, some, dict.get)) == as_sets(some)


@pytest.mark.parametrize("seed", range(20))
def test_a_random_circuit_comes_back(seed):
    rng = random.Random(seed)
    n = rng.randint(1, 3)
    inputs, rules, _, maps = random_network(rng, BITS[:n])
    some = rng.sample(maps, min(len(maps), 4))

    def matches(c, bits, pattern):
        return c.all([bit == value for bit, value in zip(bits, pattern, strict=True)])

    def by_nodes(c):
        x, image = c.state(n), []
        for own, reads in zip(rules, inputs, strict=True):
            chosen, seen = c.integer(0, len(own) - 1), [x[j] for j in reads]
            ones = [(r, p) for r, rule in enumerate(own) for p in rule if rule[p]]
            image.append(c.any([(chosen == r) & matches(c, seen, p) for r, p in ones]))
        return image

    def whole(c):
        x, chosen = c.state(n), c.integer(0, len(some) - 1)
        steps = [(f, *step) for f, one in enumerate(some) for step in one.items()]
        return [
            c.any([(chosen == f) & matches(c, x, before) for f, before, y in steps if y[i]])
            for i in range(n)
        ]

    assert functions_of(shatterproof.python_class(by_nodes)) == as_sets(maps)
    assert functions_of(shatterproof.python_class(whole)) == as_sets(some)


@pytest.mark.parametrize(
    "fires", [lambda p, x: x == p, lambda p, x: x in [p], lambda p, x: {p: True}.get(x, False)]
)
def test_a_step_gets_a_real_tuple(fires):
    def pattern(inputs):
        patterns = list(itertools.product(*BITS))
        return Network(BITS, lambda i: patterns, lambda i, p, x: int(fires(p, x)), inputs)

    assert pattern(lambda i: range(3)).digest == pattern(None).digest
    assert solve(pattern(lambda i: range(3))).value == 3
    with pytest.raises(InputError, match="node 2 is not among its inputs"):
        pattern(lambda i: [0, 1])


def caught(x):
    try:
        return int(x[1])
    except LookupError:
        return 0


@pytest.mark.parametrize(
    "read",
    [
        sum,
        max,
        np.array,
        caught,
        lambda x: 1 in x,
        lambda x: "1" in str(x),
        lambda x: isinstance(x[1], int),
    ],
)
def test_no_way_of_reading_past_the_inputs_goes_unseen(read):
    with pytest.raises(InputError, match="inputs"):
        Network(BITS, lambda i: [0], lambda i, p, x: int(np.all(read(x))), lambda i: [0])


@pytest.mark.parametrize(
    "nan",
    [lambda: np.float64("nan"), lambda: (1, float("nan")), lambda: Decimal("nan")],
)
def test_a_nan_is_refused(nan):
    with pytest.raises(InputError, match="NaN"):
        Classifiers(range(2), range(2), lambda p, x: nan())
    with pytest.raises(InputError, match="NaN"):
        Classifiers([nan(), nan()], range(2), lambda p, x: p)


def tossing():
    rng = random.Random(1)
    return lambda *_: rng.randrange(2)


def counting():
    calls = itertools.count()
    return lambda *_: next(calls) % 2


def first_time():
    calls = itertools.count()
    return lambda *_: int(next(calls) == 0)


@pytest.mark.parametrize("make", [tossing, counting, first_time])
@pytest.mark.parametrize("size", [1, 2, 30])
def test_a_step_that_is_no_function_is_refused(make, size):
    for form in (Functions, Classifiers):
        with pytest.raises(InputError, match="must depend on"):
            form(range(2), range(size), make())
    for inputs in (None, lambda i: [i]):
        with pytest.raises(InputError, match="must depend on"):
            Network(BITS, lambda i: range(size), make(), inputs)


def test_a_list_that_is_changed_in_place_is_refused():
    def shifts():
        p = [0]
        for p[0] in range(3):
            yield p

    with pytest.raises(InputError, match="yield copies"):
        Functions(range(3), shifts(), lambda p, x: p[0])


@pytest.mark.parametrize(("a", "b"), [(7, "7"), (object(), object())])
def test_labels_are_not_compared_as_text(a, b):
    rows = list(itertools.product([a, b], repeat=2))
    assert solve(rows, measure="L").value == 2
    assert solve(Classifiers(range(2), rows, tuple.__getitem__)).value == 2


@shatterproof.family
def lcg(m=5):
    pairs = itertools.product(range(m), repeat=2)
    return Functions(range(m), pairs, lambda p, x: (p[0] * x + p[1]) % m)


def test_lists_of_classes_are_a_range():
    result = check("L <= 1", [lcg(m=range(2, 4)), lcg(m=range(4, 6))])
    assert (result.verdict, len(result.cases)) == ("refuted", 4)
    with pytest.raises(InputError, match="cell"):
        solve([[0, 1], [lcg(), lcg()]])


@shatterproof.family
def keyed(**keys):
    """C is 1, whatever the keys."""
    return Functions(range(3), range(3), lambda p, x: p)


@pytest.mark.parametrize("key", ["K", "L", "M", "N", "E", "T", "X", "n", "size", "min", "log"])
def test_a_key_is_never_taken_for_a_built_in_name(key):
    result = check(f"C == {key} - 40", keyed(**{key: [41, 42]}))
    assert [case.verdict for case in result.cases] == ["holds", "refuted"]
    assert "computed directly" not in str(result)
    with pytest.raises(InputError, match=f"{key} is a key"):
        check(f"C <= {key}", keyed(**{key: 0.5}))


@pytest.mark.parametrize("name", ["E", "log"])
def test_without_such_a_key_a_function_needs_its_argument(name):
    with pytest.raises(InputError, match=rf"'\(' after {name}"):
        check(f"{name} <= 3", lcg())


def test_kauffmans_k_is_his_own():
    @shatterproof.family
    def nk(N=3, K=1):
        reads = list(itertools.combinations(range(N), K))
        rules = list(itertools.product(reads, itertools.product((0, 1), repeat=2**K)))

        def step(i, p, x):
            return p[1][sum(x[j] << k for k, j in enumerate(p[0]))]

        return Network([(0, 1)] * N, lambda i: rules, step)

    result = check("C <= K", nk(N=range(2, 4), K=1))
    assert (result.verdict, "K is read as your class's key" in str(result)) == ("refuted", True)
    with pytest.raises(InputError, match="rename the key"):
        check("C <= K[N=2]", nk())


def test_keys_outlast_a_built_in_class_and_a_shared_object():
    shared = keyed()
    assert check("K == 5", shatterproof.family(lambda K=5: shatterproof.get_class("gf:n=2")))
    twice = shatterproof.family(lambda n=1: shatterproof.get_class(f"gf:n={2 * n}"))
    assert check("C[n=n+1] == 2*n + 2", twice)
    classes = shatterproof.family(lambda m: shared)(m=[1, 2])
    assert [cls.parameters["m"] for cls in classes] == [1, 2]


def test_a_key_keeps_its_column():
    header = solve(keyed(C=[4, 5], T=[6, 7], lower=[8, 9])).render("csv").splitlines()[0]
    assert header.startswith("class,key C,key T,key lower,")
