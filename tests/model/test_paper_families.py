"""The classifiers and the paper's constructions, against their definitions."""

import itertools

import pytest

import shatterproof
from enumeration import all_functions, evolution_complexity
from shatterproof import InputError, TooLarge, get_class


def truth_tables(name):
    cls = get_class(name)
    return {tuple(cls.apply(f, x) for x in cls.states()) for f in all_functions(cls)}


def cube(n):
    return list(get_class(f"disjunction:n={n}").states())


@pytest.mark.parametrize(("n", "k"), [(1, 0), (3, 1), (4, 2), (4, 9)])
def test_disjunctions(n, k):
    subsets = [s for size in range(k + 1) for s in itertools.combinations(range(n), size)]
    expected = {tuple(int(any(x[i] for i in s)) for x in cube(n)) for s in subsets}
    assert truth_tables(f"disjunction:n={n},k={k}") == expected


@pytest.mark.parametrize(("n", "length"), [(1, 0), (1, 2), (2, 2), (3, 1), (3, 2), (5, 1)])
def test_decision_lists(n, length):
    clauses = list(itertools.product(range(n), (0, 1), (0, 1)))
    lists = [c for size in range(length + 1) for c in itertools.product(clauses, repeat=size)]
    expected = {
        tuple(next((b for i, a, b in rules if x[i] == a), default) for x in cube(n))
        for rules in lists
        for default in (0, 1)
    }
    assert truth_tables(f"decision-list:n={n},length={length}") == expected


def test_a_boolean_function_is_its_truth_table():
    cls = get_class("boolean:n=3")
    assert all(tuple(cls.apply(f, x) for x in cls.states()) == f for f in all_functions(cls))


def test_signs_has_the_rate_of_every_small_set():
    for size in range(1, 6):
        for members in itertools.combinations(range(5), size):
            cls = get_class(f"signs:set={'+'.join(map(str, members))},window=5")
            for horizon in range(1, 6):
                densest = max(sum(n <= s < n + horizon for s in members) for n in range(5))
                assert evolution_complexity(cls, horizon) == densest


@pytest.mark.parametrize(
    ("name", "horizon", "window"),
    [
        ("signs:set=powers", 4, 5),
        ("signs:set=squares", 5, 5),
        ("switches:p=2", 2, 2),
        ("switches:p=2", 4, 4),
        ("tree-walk:", 3, 3),
        ("cutoff:", 5, 2),
        ("revealing:", 4, 3),
    ],
)
def test_a_wider_window_leaves_the_complexity_unchanged(name, horizon, window):
    classes = [get_class(f"{name},window={window + more}") for more in range(3)]
    assert len({evolution_complexity(cls, horizon) for cls in classes}) == 1


def test_the_maps_are_the_papers():
    def images(name, function, *states):
        cls = get_class(name)
        return [cls.apply(function, state) for state in states]

    assert images("signs:set=1,window=3", "f+-+", "0", "1", "-1", "-2") == ["1", "-2", "-2", "3"]
    assert images("first-signs:p=2", "f-+", "0", "-1", "2") == ["-1", "2", "2"]
    assert images("tree-walk:window=2", "f+-", "1", "3", "2", "6") == ["3", "6", "*", "*"]
    assert images("cutoff:window=4", "f2", "0", "1/4", "1/2", "1") == ["0", "0", "1", "1"]
    assert images("coins:d=2", "f+-", "1", "2", "-3", "4") == ["3", "-4", "1", "2"]
    assert images("revealing:window=4", "f++-+", "1", "-2", "-3:++-+") == ["2", "-3:++-+", "4"]
    assert set(get_class("switches:p=1,window=3").table.names) == {
        f"f{signs}" for signs in ("+++", "---", "+--", "-++", "++-", "--+")
    }


@pytest.mark.parametrize(
    "name", ["coins:d=4096", "first-signs:p=40", "switches:p=9,window=4096", "tree-walk:window=30"]
)
def test_a_huge_window_is_refused(name):
    with pytest.raises(TooLarge):
        get_class(name)


def test_a_bad_set_is_named():
    with pytest.raises(InputError, match="powers, squares or numbers"):
        shatterproof.solve("signs:set=primes,window=4")
