"""The flow dimension G, and the learner behind the upper bound of docs/proofs/regret.md."""

import itertools
import math
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import enumeration
from game_definitions import flow_dimension
from shatterproof import Functions, InputError, check, get_class, get_learner, solve
from shatterproof.play.learners.gaps import gapped_trees
from shatterproof.play.worst_cases import get_task

Learner = get_learner("exp-weights-gaps")


def flow(f, x, horizon):
    return list(itertools.accumulate(range(horizon), lambda y, _: f[y], initial=x))


def distributions(task, states):
    learner = Learner(task)
    for state, answer in itertools.pairwise(states):
        yield learner.distribution(state)
        learner.update(state, answer)


def regret(task, states):
    shown = zip(distributions(task, states), states[1:], strict=True)
    flows = (flow(f, states[0], task.horizon) for f in enumeration.maps_of(task.cls))
    best = min(sum(x != y for x, y in zip(one, states, strict=True)) for one in flows)
    return sum(1 - odds.get(answer, 0) for odds, answer in shown) - best


@pytest.mark.parametrize(("horizon", "value"), list(enumerate([1, 2, 3, 3, 3, 4, 4, 4], 1)))
def test_known_values_of_linear_maps(horizon, value):
    result = solve("gf:n=3", measure="G", horizon=horizon)
    assert (result.value, result.certified) == (value, ["lower", "upper"])
    assert gapped_trees(get_task("gf:n=3", horizon=horizon), (1, 0, 0)).dimension == value


@settings(max_examples=25)
@given(enumeration.tables(4, 12), st.integers(1, 5), st.data())
def test_the_learner_is_exponential_weights_over_every_expert_of_the_proof(cls, horizon, data):
    task, maps = get_task(cls, horizon=horizon), enumeration.maps_of(cls)
    assert max(gapped_trees(task, x).dimension for x in maps[0]) == flow_dimension(maps, horizon)
    states = [data.draw(st.sampled_from(list(maps[0]))) for _ in range(horizon + 1)]
    trees, rounds = gapped_trees(task, states[0]), range(1, horizon + 1)
    sets = [s for size in range(trees.dimension + 1) for s in itertools.combinations(rounds, size)]
    alive, losses = dict.fromkeys(sets, trees.everything), dict.fromkeys(sets, 0)
    rate = math.sqrt(8 * math.log(len(sets)) / horizon)
    for t, found in enumerate(distributions(task, states), 1):
        votes = Counter()
        for s in sets:
            prediction = trees.deepest(alive[s], t)
            votes[prediction] += math.exp(-rate * losses[s])
            losses[s] += prediction != states[t]
            if t in s:
                alive[s] = alive[s] & trees.groups(t).get(states[t], 0) or alive[s]
        assert found == pytest.approx({y: vote / votes.total() for y, vote in votes.items()})
    for f in maps:
        own = sum(x != y for x, y in zip(flow(f, states[0], horizon), states, strict=True))
        assert min(losses.values()) <= own + trees.dimension


@pytest.mark.parametrize("noise", [0, 0.1, 0.5])
def test_its_regret_on_long_streams(noise):
    task, rng = get_task("gf:n=2", horizon=100), random.Random(0)
    clean = flow({(1, 0): (0, 1), (0, 1): (1, 1), (1, 1): (1, 0)}, (1, 0), 100)
    states = [rng.choice(clean) if t and rng.random() < noise else x for t, x in enumerate(clean)]
    assert regret(task, states) <= Learner.bound(task) < 34


def test_its_regret_on_every_stream():
    task = get_task(enumeration.table([[0, 1], [1, 0]]), horizon=8)
    worst = max(regret(task, s) for s in itertools.product(task.cls.states(), repeat=9))
    assert solve(task.cls, measure="RF", horizon=8).value <= worst <= Learner.bound(task) < 5


def test_it_needs_a_horizon():
    with pytest.raises(InputError, match="needs a horizon"):
        Learner(get_task(get_class("gf:n=2")))


def test_a_class_with_littlestone_dimension_one_shows_a_new_bit_every_second_round():
    """Time stops at 6. A sequence's place t // 2 is shown after an odd time t."""
    sequences = list(itertools.product((0, 1), repeat=3))

    def step(sequence, state):
        t, shown = divmod(state, 10)
        following = 2 + sequences.index(sequence) if shown < 2 else sequences[shown - 2][t // 2 % 3]
        return 10 * min(t + 1, 6) + following

    assert check("L == 1 and G == 3", Functions(range(70), sequences, step), horizon=6)
