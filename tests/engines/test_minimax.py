"""The plain solver against the definitions, and the checker's independence from it."""

import functools
import itertools
import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shatterproof
from enumeration import evolution_complexity, plain_littlestone, rows_of, tables, wirings
from shatterproof import EngineFault, get_class
from shatterproof.engines.games import randomized
from shatterproof.engines.games.shortcuts import Shortcuts
from shatterproof_model.problem import Problem
from shatterproof_verify import pruning


def verified(cls, **options):
    result = shatterproof.solve(cls, **options)
    assert (result.exact, result.certified) == (True, ["lower", "upper"])
    return result.value


@given(tables(4, 12) | wirings(3, 5), st.sampled_from([None, 0, 1, 3]))
def test_it_plays_the_evolution_game(cls, horizon):
    assert verified(cls, engine="minimax", horizon=horizon) == evolution_complexity(cls, horizon)


@given(tables(4, 12))
def test_it_plays_a_game_whose_positions_come_round_again(cls):
    expected = plain_littlestone(rows_of(cls))
    assert verified(cls, measure="littlestone", engine="minimax") == expected


@given(wirings(3, 5))
def test_the_hamming_loss_matches_its_definition(cls):
    states = list(cls.states())
    maps = [dict(zip(states, row, strict=True)) for row in rows_of(cls)]

    @functools.cache
    def value(alive, x, rounds):
        later = {
            y: rounds > 1 and value(tuple(f for f in alive if maps[f][x] == y), y, rounds - 1)
            for y in {maps[f][x] for f in alive}
        }
        return min(max(sum(map(operator.ne, g, y)) + later[y] for y in later) for g in states)

    expected = max(value(tuple(range(len(maps))), x, len(states)) for x in states)
    assert verified(cls, loss="hamming") == expected


@pytest.mark.parametrize(("name", "value"), [("threshold:n=3", 4), ("gf:n=2", 3)])
def test_known_hamming_losses(cli, name, value):
    assert cli("solve", name, "--loss", "hamming").out.startswith(f"C[loss=hamming] = {value} for")


def test_a_proof_of_the_plain_game_says_nothing_of_a_variant():
    certificate = shatterproof.solve("gf:n=2").certificate
    certificate["claim"]["loss"] = "hamming"
    assert shatterproof.verify(certificate).reason.startswith("proof kind")


@pytest.mark.parametrize(("n", "q"), [(2, 3), (3, 2), (3, 3), (4, 3)])
def test_nodes_with_three_values(n, q):
    cls, leaders = get_class(f"voter:n={n},q={q}"), list(itertools.product(range(n), repeat=n))
    assert verified(cls) == evolution_complexity(cls, functions=leaders)


def _drops_too_many(rule):
    return lambda *given: rule(*given[:-1], max(1, given[-1] - 1))


@pytest.mark.parametrize(
    ("module", "name", "slip"),
    [
        (pruning, "contenders", _drops_too_many),
        (Shortcuts, "contenders", _drops_too_many),
        (randomized, "round_value", lambda rule: lambda costs: rule(sorted(costs)[-2:])),
        (Shortcuts, "starts", lambda rule: lambda game: list(rule(game))[:1]),
    ],
)
def test_a_wrong_rule_on_either_side_certifies_no_wrong_number(monkeypatch, module, name, slip):
    monkeypatch.setattr(module, name, slip(getattr(module, name)))
    with pytest.raises(EngineFault):
        shatterproof.solve("threshold:n=2", measure="markov-regret", horizon=3, engine="minimax")


@given(st.randoms(use_true_random=False), st.integers(1, 9))
def test_leaps_over_forced_rounds_land_where_steps_do(draw, horizon):
    shared = draw.choices(range(12), k=12)
    rows = [[y if draw.random() < 0.8 else draw.randrange(12) for y in shared] for _ in range(4)]
    game = Problem(get_class(rows), horizon=horizon).game()
    engine, leaping = randomized.RandomizedSolver(game), pruning.Pruning(game)
    for start in draw.choices(list(game.starts()), k=30):
        position, left = game.opening(start), draw.randint(1, horizon)
        stepped = pruning.Pruning(game).next_choice(position, left)
        leapt = leaping.next_choice(position, left)
        assert (leapt and leapt[0]) == (stepped and stepped[0])
        assert engine.at(position, left) is (
            engine.nodes[stepped[0]] if stepped else randomized.END
        )


def test_a_long_horizon_on_a_forced_path_takes_linear_work():
    rows = [[*range(1, 1000), last] for last in (998, 999)]
    result = shatterproof.solve(rows, measure="randomized", horizon=500)
    assert result.exact
    assert result.certified == ["lower", "upper"]
    assert result.positions < 20 * 1000
