"""One suite for all the built-in learners, and then what is particular to each."""

import functools
import itertools
import math
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import enumeration
from positions import value_of
from shatterproof import InputError, get_class, solve
from shatterproof.play.learners import LEARNERS, get_learner
from shatterproof.play.learners.player import Player
from shatterproof.play.simulation import simulate
from shatterproof.play.worst_cases import get_task, search_task, worst_case

NETWORKS = ["threshold:n=2", "threshold:n=3,degree=1", "threshold:n=3,symmetric=true"]
LINEAR = ["gf:n=2,q=3", "gf:n=3,rank=1", "gf:n=2,rank=0"]
DYNAMICAL = [*NETWORKS, *LINEAR, "threshold:n=2,weights=signed", "automaton:n=3"]
DISJUNCTIONS = ["disjunction:n=1", "disjunction:n=3", "disjunction:n=3,k=1"]
LISTS = ["decision-list:n=2,length=2", "decision-list:n=3,length=1"]
EVERYTHING = [*DYNAMICAL, *DISJUNCTIONS, *LISTS, "boolean:n=2"]
DOMAINS = dict.fromkeys(LEARNERS, EVERYTHING) | {
    "optimal": DYNAMICAL,
    "randomized-optimal": DYNAMICAL,
    "exp-weights-flow": DYNAMICAL,
    "exp-weights-gaps": DYNAMICAL,
    "elimination": NETWORKS + DISJUNCTIONS,
    "winnow": NETWORKS + DISJUNCTIONS,
    "decision-list": NETWORKS + DISJUNCTIONS + LISTS,
    "span": LINEAR,
}
CASES = [(learner, name) for learner, names in DOMAINS.items() for name in names]

HORIZONS = {"exp-weights-gaps": 20}  # for a learner that needs one

small_class = functools.cache(get_class)


def total_loss(task, learner, states):
    player, total = Player.start(task, get_learner(learner)), 0
    for state, answer in itertools.pairwise(states):
        player.predict(state)
        total += player.loss(answer)
        player.update(state, answer)
    return total


@pytest.mark.parametrize(("learner", "name"), CASES)
def test_its_worst_case_is_within_its_bound(learner, name):
    horizon = 3 if learner.startswith("exp-weights") else None
    case = worst_case(small_class(name), learner, horizon=horizon)
    assert case.exact
    assert case.mistakes <= case.bound < math.inf


@pytest.mark.parametrize(("learner", "name"), CASES)
def test_it_keeps_to_the_interface_on_streams_that_nothing_explains(learner, name):
    cls, rng = small_class(name), random.Random(0)
    task, states = get_task(cls, horizon=HORIZONS.get(learner)), list(cls.states())
    direct = get_learner(learner)(task)
    player = Player(task, direct)
    for _ in range(20):
        state = rng.choice(states)
        player.predict(state)
        assert player.distribution[player.prediction] > 0
        assert sum(player.distribution.values()) == pytest.approx(1)
        assert direct.predict(state) in (states if cls.dynamical else [0, 1])
        player.update(state, rng.choice(states if cls.dynamical else [0, 1]))


@pytest.mark.parametrize("learner", LEARNERS)
def test_it_refuses_the_classes_that_it_cannot_learn(learner):
    def applies(name):
        try:
            return bool(
                get_learner(learner)(get_task(small_class(name), horizon=HORIZONS.get(learner)))
            )
        except InputError:
            return False

    assert set(filter(applies, EVERYTHING)) == set(DOMAINS[learner])


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_adversary_forces_the_lower_bound(learner):
    name = "gf:n=3" if learner == "span" else "threshold:n=3"
    result = simulate(solve(name, horizon=HORIZONS.get(learner)), learner)
    assert result.interval is None
    assert result.mistakes >= (Fraction(3, 2) if result.randomized else 3)


@pytest.mark.parametrize("horizon", [None, 0, 1, 2, 5])
@pytest.mark.parametrize("name", [*DYNAMICAL, "threshold:n=3"])
def test_optimal_makes_exactly_the_evolution_complexity(name, horizon):
    result = solve(small_class(name), horizon=horizon)
    assert simulate(result, "optimal").mistakes == result.value
    assert worst_case(small_class(name), "optimal", horizon=horizon).mistakes == result.value


@given(enumeration.tables() | enumeration.wirings(3, 6), st.none() | st.integers(1, 4))
def test_optimal_on_random_classes(cls, horizon):
    value = enumeration.evolution_complexity(cls, horizon)
    case = worst_case(cls, "optimal", horizon=horizon)
    assert (case.mistakes, case.bound, case.exact) == (value, value, True)
    assert simulate(solve(cls, horizon=horizon), "optimal").mistakes == value


@given(enumeration.tables(4, 10), st.sampled_from(sorted(LEARNERS)))
def test_bounds_hold_on_random_tables(cls, learner):
    if DOMAINS[learner] in (EVERYTHING, DYNAMICAL):
        case = worst_case(cls, learner, horizon=6)
        assert case.mistakes <= case.bound


@pytest.mark.parametrize(("horizon", "value"), [(1, "7/8"), (2, "37/24"), (3, "2")])
def test_randomized_optimal_meets_the_known_values(horizon, value):
    case = worst_case("threshold:n=3", "randomized-optimal", horizon=horizon)
    assert case.mistakes == case.bound == Fraction(value)


@pytest.mark.parametrize(
    ("name", "value"),
    [("disjunction:n=4", 4), ("decision-list:n=3,length=1", 3), ("threshold:n=2", 3)],
)
def test_soa_meets_the_littlestone_dimension(name, value):
    case = worst_case(name, "soa", measure="littlestone")
    assert case.mistakes == case.bound == value


def test_halving_by_nodes_is_halving_over_whole_matrices():
    cls = small_class("threshold:n=2,weights=signed")
    functions, learner = enumeration.all_functions(cls), get_learner("randomized-halving")
    for x, x2 in itertools.product(cls.states(), repeat=2):
        for y in {cls.apply(f, x) for f in functions}:
            played = learner(get_task(cls))
            played.update(x, y)
            images = [cls.apply(f, x2) for f in functions if cls.apply(f, x) == y]
            shares = {image: Fraction(images.count(image), len(images)) for image in images}
            assert dict(played.distribution(x2)) == shares


@pytest.mark.parametrize(("n", "k"), [(5, 1), (5, 2)])
def test_winnow_on_sparse_disjunctions(n, k):
    case = worst_case(f"disjunction:n={n},k={k}", "winnow")
    assert case.mistakes <= case.bound == 2 * k * math.log2(n) + 2


def test_winnow_beats_elimination_when_the_target_is_sparse():
    task, n = get_task("disjunction:n=512,k=2"), 512
    mistakes = {}
    for name in ("winnow", "elimination"):
        learner, mistakes[name] = get_learner(name)(task), 0
        for i in list(range(n)) * 3:
            x, label = tuple(int(j == i) for j in range(n)), int(i < 2)
            mistakes[name] += learner.predict(x) != label
            learner.update(x, label)
    assert mistakes["winnow"] <= get_learner("winnow").bound(task) == 38
    assert mistakes["elimination"] == 510


@pytest.mark.parametrize("name", ["gf:n=64", "gf:n=9,q=7,rank=4", "intmat:n=32,rank=20"])
@pytest.mark.parametrize("learner", ["span", "optimal"])
def test_large_linear_classes_cost_exactly_their_value(name, learner):
    result = solve(name, horizon=70)
    assert simulate(result, learner).mistakes == result.value


@pytest.mark.parametrize("name", ["intmat:n=5", "gf:n=5,q=11"])
def test_span_is_right_once_it_has_seen_a_basis(name):
    task, rng = get_task(name), random.Random(1)
    cls = task.cls
    matrix = [[cls.linear.ring.times(rng.randint(-9, 9), 1) for _ in range(5)] for _ in range(5)]
    learner, wrong = get_learner("span")(task), []
    for _ in range(12):
        x = tuple(cls.linear.ring.times(rng.randint(-9, 9), 1) for _ in range(5))
        wrong.append(learner.predict(x) != cls.apply(matrix, x))
        learner.update(x, cls.apply(matrix, x))
    assert wrong == [True] * 5 + [False] * 7


def best_losses(cls, states):
    """The least Markovian loss and the least flow loss of any function."""
    markov, flow = [], []
    for f in enumeration.all_functions(cls):
        markov.append(sum(cls.apply(f, x) != y for x, y in itertools.pairwise(states)))
        orbit = itertools.accumulate(states, lambda x, _, f=f: cls.apply(f, x))
        flow.append(sum(x != y for x, y in zip(orbit, states, strict=True)))
    return min(markov), min(flow)


def test_regret_bounds_hold_on_every_stream():
    task = get_task("threshold:n=2", horizon=3)
    regrets = {"exp-weights-markov": [], "exp-weights-flow": []}
    for states in itertools.product(task.cls.states(), repeat=4):
        for (learner, found), best in zip(
            regrets.items(), best_losses(task.cls, states), strict=True
        ):
            found.append(total_loss(task, learner, states) - best)
    # No learner does better than the minimax regrets.
    for learner, minimax in [("exp-weights-markov", 185 / 144), ("exp-weights-flow", 119 / 96)]:
        assert minimax <= max(regrets[learner]) <= get_learner(learner).bound(task)


@pytest.mark.parametrize("seed", range(5))
def test_experts_survive_a_long_noisy_stream(seed):
    task, rng = get_task("threshold:n=2", horizon=400), random.Random(seed)
    cls, clean = task.cls, [(1, 0), (0, 1)] * 200 + [(1, 0)]
    states = [
        rng.choice(list(cls.states())) if t and rng.random() < 0.05 else x
        for t, x in enumerate(clean)
    ]
    markov, flow = best_losses(cls, states)
    for learner, best in [("exp-weights-markov", markov), ("exp-weights-flow", flow)]:
        assert total_loss(task, learner, states) - best <= get_learner(learner).bound(task)
    bound = get_learner("weighted-majority").bound(task, markov)
    assert total_loss(task, "weighted-majority", states) <= bound < 400


@given(enumeration.tables(4, 12), st.integers(1, 5))
def test_the_flow_experts_are_the_trajectories_and_no_more_than_appendix_j_has(cls, horizon):
    task, functions = get_task(cls, horizon=horizon), enumeration.all_functions(cls)

    def orbit(f, x):
        return tuple(itertools.accumulate(range(horizon), lambda y, _: cls.apply(f, y), initial=x))

    experts = get_learner("exp-weights-flow").expert_count(task)
    assert experts == max(len({orbit(f, x) for f in functions}) for x in cls.states())
    c = enumeration.evolution_complexity(cls, horizon)
    k = max(len({cls.apply(f, x) for f in functions}) for x in cls.states())
    assert experts <= sum(math.comb(horizon, i) * k**i for i in range(c + 1))


def test_a_time_limit_reaches_the_optimal_learners_own_search():
    case = search_task(get_task("threshold:n=9", timeout=0, start=[1] + [0] * 8), "optimal")
    assert (case.exact, case.cut_short) == (False, "the time ran out")


@pytest.mark.parametrize("name", ["threshold:n=4", "threshold:n=3,weights=signed"])
@pytest.mark.parametrize("seed", range(6))
def test_optimal_loses_nothing_by_skipping_symmetric_successors(name, seed):
    task, rng = get_task(small_class(name)), random.Random(seed)
    spaces, learner = task.cls.spaces, get_learner("optimal")(task)
    space, state = spaces.everything, rng.choice(list(task.cls.states()))
    for _ in range(4):
        parts = dict(spaces.successors(space, state))
        values = {y: value_of(spaces, part, y, None) for y, part in parts.items()}
        assert values[learner.predict(state)] == max(values.values())
        answer = rng.choice([y for y in parts if values[y] >= max(values.values()) - 1])
        learner.update(state, answer)
        space, state = parts[answer], answer
