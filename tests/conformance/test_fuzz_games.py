"""The checker's rules for games, and its verdicts on mutants, against a recursion that has none."""

import functools
import json
import random
from fractions import Fraction

import pytest
from records import matrix_value
from test_records import random_game

import shatterproof
from fuzzing import capped, mutate_json
from shatterproof.inputs.names import get_problems
from shatterproof_model.games import OPTIONS
from shatterproof_model.problem import Problem
from shatterproof_verify.checker import Watch, check
from shatterproof_verify.proofs import strategy
from shatterproof_verify.pruning import Pruning

ROUNDING = 1e-7
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 11))]


def unpruned(game):
    """The worth of a position with so many rounds left."""

    @functools.cache
    def worth(position, left):
        if left == 0 or not (turn := game.round(position)).after:
            return 0

        def cost(move, choice):
            reply, loss = turn.outcome(move, choice)
            return float(loss) + worth(turn.after[reply], left and left - turn.timed)

        costs = tuple(tuple(cost(move, choice) for choice in turn.choices) for move in turn.moves)
        return matrix_value(costs) if game.rules.randomized and turn.timed else min(map(max, costs))

    return worth


@pytest.mark.parametrize("seed", SEEDS)
def test_no_rule_changes_the_worth_of_a_position(seed):
    draw = random.Random(seed)
    for number in range(2000 + 200 * seed, 2200 + 200 * seed):
        cls, options, record = random_game(number)
        if "horizon" in options:
            options["horizon"] = draw.randint(1, 2 if record.get("coins") else 6)
        if options["measure"] == "C" and draw.random() < 0.4:
            options["measure"] = "G"
        [problem] = get_problems(cls, **options)
        game, left = problem.game(), problem.horizon
        pruning, worth = Pruning(game), unpruned(game)
        value = max(worth(game.opening(x), left) for x in game.starts())
        assert max(worth(game.opening(x), left) for x in pruning.starts()) == pytest.approx(value)
        assert pruning.outright_ceiling(left) >= value - ROUNDING
        position = game.opening(draw.choice(list(game.starts())))
        while left != 0 and (turn := game.round(position)).after:
            found = pruning.next_choice(position, left)
            kept, ceiling = (worth(*found[0]), pruning.ceiling(*found[0])) if found else (0, 0)
            assert kept == pytest.approx(worth(position, left), abs=ROUNDING)
            assert ceiling >= kept - ROUNDING
            position, left = draw.choice(list(turn.after.values())), left and left - turn.timed


@functools.cache
def originals():
    games = (random_game(number)[:2] for number in range(1000, 1035))
    results = (shatterproof.solve(cls, jobs=1, **options) for cls, options in games)
    return [json.dumps(result.certificate) for result in results]


def mutant(draw, donors):
    """One side, often a little too good, or moved to a neighbouring game."""
    certificate = json.loads(draw.choice(originals()))
    claim, (side, other) = certificate["claim"], draw.sample(["lower", "upper"], 2)
    proof = draw.choice([certificate["proofs"][side]] * 2 + [{"kind": "induction"}])
    proofs = certificate["proofs"] = {side: proof}
    claim[other] = None
    if draw.random() < 0.4:
        step = 1 if type(claim[side]) is int else Fraction(1, draw.choice([3, 1000]))
        claim[side] = type(claim[side])(
            Fraction(claim[side]) + (step if side == "lower" else -step)
        )
    changes = [{"errors": 1}, {"resets": 1}, {"bandit": True}, {"proper": True}, {"horizon": 3}]
    if (kind := draw.random()) < 0.3:
        claim |= draw.choice(changes)
    elif kind < 0.5 and (options := sorted(claim.keys() & OPTIONS.keys())):
        del claim[draw.choice(options)]
    elif kind < 0.6:
        claim["measure"] = draw.choice(donors)["claim"]["measure"]
    for _ in range(draw.choice([0, 0, 1, 2])):
        mutate_json(draw, *draw.choice([(proofs, side)] * 3 + [(certificate, "claim")]), donors)
    return certificate


@functools.cache
def true_value(claim):
    """None if the recursion would take too long."""
    problem = Problem.from_json(json.loads(claim))
    ends = problem.horizon in range(4) or problem.measure == "self-directed"
    if not (ends and problem.is_game and max(problem.counts.values()) < 3):
        return None
    game = problem.game()
    if len(game.points) > 4:
        return None
    return max(unpruned(game)(game.opening(x), problem.horizon) for x in game.starts())


def fuzz(seed, count):
    """Return how many of the accepted mutants were judged."""
    draw, donors, judged = random.Random(seed), list(map(json.loads, originals())), 0
    for _ in range(count):
        certificate = mutant(draw, donors)
        with capped(certificate):
            verdict = check(certificate, watch=Watch(compile=False))
            compiled = check(certificate, watch=Watch(compile=True))
            assert (compiled.verified, compiled.reason) == (verdict.verified, verdict.reason)
            value = true_value(json.dumps(verdict.problem.to_json())) if verdict else None
            if value is not None:
                assert verdict.lower is None or verdict.lower <= value + ROUNDING, "false claim"
                assert verdict.upper is None or verdict.upper >= value - ROUNDING, "false claim"
                judged += 1
    return judged


@pytest.fixture(scope="module")
def _kernels():
    """Compiled beforehand, since each mutant has only so much time."""
    for measure in ("C", "M"):
        [problem] = get_problems("threshold:n=3", measure=measure)
        proofs = {"upper": {"kind": "induction"}}
        claim = json.loads(json.dumps(problem.to_json())) | {"lower": None}
        claim["upper"] = problem.spell(3)
        assert check({"format": 1, "claim": claim, "proofs": proofs}, watch=Watch(compile=True))


@pytest.mark.usefixtures("_kernels")
@pytest.mark.parametrize("seed", SEEDS)
def test_no_mutant_is_accepted_with_a_false_claim(seed):
    count = 3000 if seed else 700
    assert fuzz(seed, count) > count / 10


@pytest.mark.usefixtures("_kernels")
def test_the_fuzzer_catches_a_lax_checker(monkeypatch):
    originals()
    monkeypatch.setattr(strategy.Strategy, "value", lambda self, starts, bound: bound)
    with pytest.raises(AssertionError, match="false claim"):
        fuzz(0, 700)
