"""The players of docs/proofs/threshold-classes.md, played on plain sets of nodes."""

import random

import pytest

import shatterproof
from shatterproof.engines.hunting.bounded_degree import TapePlayer, best_player

# The degree, n, and the mistakes of the construction with a ring for every value of a block.
ROWS = [(2, 64, 60), (2, 157, 315), (2, 200, 268), (2, 802, 1605)]
ROWS += [(3, 64, 92), (3, 130, 261), (3, 200, 456), (3, 802, 2965)]


def assert_shows_each_bit_alone(player, n, degree, rounds):
    draft, rng = player.draft(rounds), random.Random(n)
    entries, shown = list(draft.fixed), {}
    for times, options in [*draft.menus, *(([t], [[], [entry]]) for t, *entry in draft.free)]:
        word = rng.getrandbits(len(times))
        entries += options[word]
        shown |= {t: (options[1][0][0], word >> b & 1) for b, t in enumerate(times)}
    rows = [[j for row, j, _ in entries if row == i] for i in range(1 + max(entries)[0])]
    assert len(rows) <= n
    assert max(map(len, rows)) <= degree
    assert len(shown) == player.mistakes(rounds)
    outputs, on = range(len(rows) - player.outputs, len(rows)), set(draft.on)
    for t in range(1, max(shown) + 1):
        on = {i for i, row in enumerate(rows) if not on.isdisjoint(row)}
        node, bit = shown.get(t, (None, 1))
        assert set(outputs) - on == (set() if bit else {node})


@pytest.mark.parametrize(("degree", "n", "mistakes"), ROWS)
def test_the_best_player_is_as_good_as_plain_rings(degree, n, mistakes):
    player = best_player(n, degree, 1 << 20)
    assert player.mistakes(1 << 20) >= mistakes
    if n <= 200:
        assert_shows_each_bit_alone(player, n, degree, 1 << 20)


@pytest.mark.parametrize("rounds", [1, 7, 40, 1000])
def test_blocks_that_do_not_divide_the_word_and_short_horizons(rounds):
    assert_shows_each_bit_alone(TapePlayer((3, 4), word=5, block=2, outputs=10), 27, 5, rounds)


@pytest.mark.parametrize(
    ("degree", "n", "mistakes"),
    [pytest.param(*row, marks=pytest.mark.slow) if row[1] > 200 else row for row in ROWS],
)
def test_hunt_certifies_each_row(degree, n, mistakes):
    result = shatterproof.hunt(f"threshold:n={n},degree={degree}", budget=0)
    assert result.lower >= mistakes
    assert "lower" in result.certified


def test_hunt_certifies_a_player_whose_blocks_are_bits():
    result = shatterproof.hunt("threshold:n=100,degree=12", budget=0)
    assert result.lower >= best_player(100, 12, 1 << 20).mistakes(1 << 20) > 600
