import itertools
import math
import random
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import enumeration
from shatterproof import InputError, get_class
from shatterproof.play.learners import get_learner
from shatterproof.play.learners.player import LearnerError
from shatterproof.play.worst_cases import get_task, search, worst_case
from shatterproof.testing import assert_mistake_bound, per_node

EXAMPLES = Path(__file__).parents[2] / "examples"
EDGES, BUGGY = (
    f"{EXAMPLES}/edge_learner.py:{name}" for name in ("EdgeLearner", "BuggyEdgeLearner")
)


def automaton(seed, memories):
    """An arbitrary deterministic learner with few memories, so that many streams merge."""

    def scramble(*values):
        return zlib.crc32(repr((seed, values)).encode()) // 7

    class Automaton:
        def __init__(self, problem):
            self.states, self.memory = list(problem.cls.states()), 0

        def predict(self, state):
            self.memory = scramble(self.memory) % memories
            return self.states[scramble(self.memory, state) % len(self.states)]

        def update(self, state, next_state):
            self.memory = scramble(self.memory, state, next_state) % memories

    return Automaton


def closure_of(learner_class):
    """The same learner, kept where no snapshot can reach."""

    class Hidden:
        def __init__(self, problem):
            inner = learner_class(problem)
            self.predict = lambda state: inner.predict(state)
            self.update = lambda state, answer: inner.update(state, answer)

    return Hidden


def by_enumeration(task, learner_class, examples):
    """The most mistakes on any of the sequences, and the fewest rounds that reach them."""
    outcomes = [(0, 0)]
    for sequence in examples:
        learner, mistakes = learner_class(task), 0
        for t, (x, y) in enumerate(sequence, 1):
            mistakes += learner.predict(x) != y
            learner.update(x, y)
            outcomes.append((mistakes, -t))
    mistakes, rounds = max(outcomes)
    return mistakes, -rounds


def trajectories(cls, horizon):
    for f, x in itertools.product(enumeration.all_functions(cls), cls.states()):
        states = [x]
        for _ in range(horizon):
            states.append(cls.apply(f, states[-1]))
        yield list(itertools.pairwise(states))


learners = st.builds(automaton, st.integers(0, 99), st.integers(1, 3))
learners |= st.sampled_from(["halving", "memorize", "weighted-majority"]).map(get_learner)


@given(enumeration.tables(4, 8), learners, st.integers(0, 6), st.booleans())
def test_the_search_agrees_with_enumeration_on_trajectories(cls, learner, horizon, hidden):
    case = worst_case(cls, closure_of(learner) if hidden else learner, horizon=horizon)
    task = get_task(cls, horizon=horizon)
    assert (case.mistakes, case.rounds) == by_enumeration(task, learner, trajectories(cls, horizon))
    assert all(cls.apply(case.witness, played.state) == played.answer for played in case.game)
    assert case.exact


@given(enumeration.tables(3, 6), learners, st.integers(1, 4))
def test_the_search_agrees_with_enumeration_on_chosen_inputs(cls, learner, horizon):
    options = {"measure": "littlestone", "horizon": horizon}
    examples = (
        [(x, cls.apply(f, x)) for x in inputs]
        for f in enumeration.all_functions(cls)
        for inputs in itertools.product(cls.states(), repeat=horizon)
    )
    case, task = worst_case(cls, learner, **options), get_task(cls, **options)
    assert (case.mistakes, case.rounds) == by_enumeration(task, learner, examples)


@given(enumeration.tables(2, 3), learners)
def test_with_no_horizon_it_agrees_with_long_trajectories(cls, learner):
    case, task = worst_case(cls, learner), get_task(cls)
    long, longer = (by_enumeration(task, learner, trajectories(cls, t)) for t in (20, 200))
    if case.mistakes == math.inf:
        assert longer > long
    else:
        assert (case.mistakes, case.rounds) == longer


class LateFailure(get_learner("halving")):
    """Sound for 80 rounds, which is long after every trajectory has repeated."""

    age = 0

    def predict(self, state):
        self.age += 1
        return super().predict(state) if self.age <= 80 else (1, 1)


def test_a_learner_with_a_clock_is_never_called_exact_without_a_horizon():
    case = worst_case("threshold:n=2", LateFailure)
    assert (case.exact, case.value) == (False, "at least 2")
    with pytest.raises(AssertionError, match=r"undecided.*needs a horizon"):
        assert_mistake_bound(LateFailure, "threshold:n=2", 2)
    assert worst_case("threshold:n=2", LateFailure, horizon=83).mistakes == 5


def test_the_search_stops_at_its_limit_of_memory(monkeypatch):
    monkeypatch.setattr(search, "MAX_BYTES", 20_000)
    assert "outgrew" in worst_case("threshold:n=3", "halving").cut_short


class Coin:
    def __init__(self, problem):
        pass

    def predict(self, state):
        return random.randrange(2), random.randrange(2)

    def update(self, state, next_state):
        pass


def test_hidden_randomness_or_shared_state_is_refused():
    class SharedMemory(Coin):
        seen = {}  # noqa: RUF012

        def predict(self, state):
            return self.seen.get(state, state)

        def update(self, state, next_state):
            self.seen[state] = next_state

    for learner in (Coin, SharedMemory):
        with pytest.raises(LearnerError, match="played two ways"):
            worst_case("threshold:n=2", learner, horizon=3)


def test_the_helper_passes_at_the_worst_case_and_fails_just_below():
    assert assert_mistake_bound(EDGES, "threshold:n=3", 4).mistakes == 4
    with pytest.raises(AssertionError, match="breaks the bound 3") as failure:
        assert_mistake_bound(EDGES, "threshold:n=3", 3)
    assert str(failure.value).count("mistake\n") == 4


def test_the_helper_finds_the_planted_bug():
    with pytest.raises(AssertionError, match="shortest offending stream: 10") as failure:
        assert_mistake_bound(BUGGY, "threshold:n=3", 9)
    assert "\n10 " in str(failure.value)
    assert "\n11 " not in str(failure.value)
    assert worst_case("threshold:n=3", BUGGY).mistakes == math.inf


@pytest.mark.parametrize("bound", [-1, math.nan, math.inf])
def test_the_helper_refuses_a_bound_that_says_nothing(bound):
    with pytest.raises(InputError, match="the bound must be"):
        assert_mistake_bound("halving", "threshold:n=2", bound)


def test_the_perceptron_of_scikit_learn():
    perceptron = get_learner(f"{EXAMPLES}/perceptron.py:SklearnPerceptron")
    # Novikoff's bound (R / margin)^2, with a bias: R^2 = n + 1, and 1 / margin^2 = 4n + 1.
    assert assert_mistake_bound(perceptron, "disjunction:n=2", 3 * 9).mistakes == 5
    with pytest.raises(AssertionError, match="breaks the bound 2"):
        assert_mistake_bound(perceptron, "disjunction:n=2", 2)
    with pytest.raises(AssertionError, match=r"per node.*breaks the bound 2"):
        assert_mistake_bound(per_node(perceptron), "threshold:n=2", 2)


def test_one_copy_per_node_of_a_users_classifier():
    class Eliminator:
        def __init__(self, problem):
            assert (problem.family, problem.parameters) == ("disjunction", {"n": 3, "k": 2})
            self.alive = [1] * 3

        def predict(self, x):
            return max(map(min, self.alive, x))

        def update(self, x, label):
            self.alive = [a * (label or not on) for a, on in zip(self.alive, x, strict=True)]

    cls = get_class("threshold:n=3,degree=2")
    assert worst_case(cls, per_node(Eliminator)).game == worst_case(cls, "elimination").game
    with pytest.raises(InputError, match="needs a network"):
        worst_case("gf:n=2,q=3", per_node(Eliminator))


def test_the_command_compares_learners_on_a_class_or_a_certificate(cli):
    rows = cli("simulate", "threshold:n=2", "--horizon", 2, "--worst-case", "--json").json
    assert {row["learner"]: row["mistakes"] for row in rows}["optimal"] == 2
    assert len(rows) == 13
    cli("solve", "threshold:n=2", "--horizon", 2, "-o", "c.json")
    assert cli("simulate", "c.json", "--worst-case", "--json").json == rows
    assert "the optimum" in cli("simulate", "disjunction:n=2", "--worst-case").out


def test_the_command_reports_what_is_unbounded_or_undecided(cli):
    search = ["simulate", "threshold:n=3", "--worst-case", "--json", "--learner"]
    [row] = cli(*search, BUGGY).json
    assert (row["mistakes"], row["unbounded"]) == (None, True)
    stopped = cli(*search, "halving", "--timeout", 0)
    assert (stopped.code, stopped.json[0]["exact"]) == (3, False)


def test_ctrl_c_keeps_the_worst_stream_so_far(cli):
    Path("mine.py").write_text(
        "class L:\n"
        "    def __init__(self, problem): self.t = 0\n"
        "    def update(self, x, y): self.t += 1\n"
        "    def predict(self, x):\n"
        "        if self.t == 2: raise KeyboardInterrupt\n"
        "        return x\n"
    )
    done = cli("simulate", "threshold:n=2", "--worst-case", "--learner", "mine.py:L")
    assert done.code == 130
    assert "at least 2" in done.out


def test_a_learner_that_a_snapshot_would_break_is_replayed():
    class Viewing:
        def __init__(self, problem):
            self.matrix = np.ones((3, 3), int)
            self.rows = list(self.matrix)

        def predict(self, state):
            return self.matrix @ state > 0

        def update(self, state, next_state):
            for row, fired in zip(self.rows, next_state, strict=True):
                row &= fired | 1 - np.array(state)

    case = worst_case("threshold:n=3", Viewing, horizon=5)
    assert case.game == worst_case("threshold:n=3", "elimination", horizon=5).game
