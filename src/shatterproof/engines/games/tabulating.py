"""A game on a class, as the flat tables that the kernels read."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

import numpy as np

from shatterproof.engines.games.groups import found_group, symmetry_group
from shatterproof.engines.games.kernels.layout import ENDLESS, SCATTER, UNBOUNDED, Array, GameBoard
from shatterproof.engines.games.shortcuts import Shortcuts, volume_bound
from shatterproof_model.errors import TooLarge
from shatterproof_model.games.rules import hamming, zero_one
from shatterproof_model.games.tree import GameTree
from shatterproof_model.spaces import Factor as Node
from shatterproof_model.terms import State, vector

MAX_CELLS = 1 << 26  # rules times points
MAX_WORDS = 1 << 24  # of any one table
# So that no sum outgrows a word: the rounds of Berlekamp's bound, and a randomized learner's loss.
MAX_ROUNDS, MOST_EXPECTED = 44, 64
MAX_ERRING_RULES = 1 << 18
NO_TABLE = np.zeros((0, 0), np.int64)

Factor = tuple[Array, int]  # [rule, point] is its value, which is below the number
Parts = Callable[[State], Iterable[tuple[int, int]]]  # each value, and the rules that give it


class GameTables:
    """`board` speaks of `points` and `labels` by their places, and counts losses in `unit`s.

    `everything` is the first version space, and `ceiling` bounds its value. Raises TooLarge.
    """

    def __init__(self, game: GameTree, horizon: int | None) -> None:
        self.game, self.points, self.labels, rules = game, game.points, game.images, game.rules
        _require(max(len(self.points), len(self.labels), rules.resets, horizon or 0), ENDLESS - 1)
        factors = self._factors()
        if rules.errors or rules.proper:  # an error, or a proper move, concerns all nodes at once
            factors = [_joined(factors)]
        sizes, radices = [len(table) for table, _ in factors], [radix for _, radix in factors]
        levels = 1 + rules.errors
        shortcuts, suspects = Shortcuts(game), max(sizes) * levels
        self.unit = shortcuts.step
        if rules.randomized:
            self.unit = Fraction(1, _common_denominator(radices))
        stake = max(1, int(shortcuts.stake / self.unit))
        _require(stake * (1 if rules.randomized else suspects * ENDLESS), UNBOUNDED)

        by_node = len(factors) > 1 and rules.loss is hamming  # a node's slip halves its own rules
        ceilings = _ceilings(game, suspects, 1 if by_node else stake)
        self.ceiling = sum(int(ceilings[size * levels]) for size in sizes)
        if levels > 1 and not rules.proper:
            mistakes = volume_bound((sizes[0],) * levels, min(horizon or MAX_ROUNDS, MAX_ROUNDS))
            _require(mistakes, MAX_ROUNDS - 2)
            _require(sizes[0], MAX_ERRING_RULES)
            self.ceiling = mistakes * stake
        if horizon is not None:
            self.ceiling = min(self.ceiling, horizon * stake)
        _require(self.ceiling // stake * rules.randomized, MOST_EXPECTED - 1)

        guesses = rules.moves is None and not rules.proper and (by_node or rules.loss is zero_one)
        alike = all(np.array_equal(table, factors[0][0]) for table, _ in factors)
        losses, strides = self._losses(), np.cumprod([1, *radices[:-1]])
        gives = _packed(factors)
        point_images, label_images = symmetry_group(game, losses)
        is_plain_table = len(factors) == levels == 1 and guesses and not rules.on_trajectory
        if is_plain_table and len(point_images.T) == 1 and (found := found_group(gives, game.poll)):
            point_images, label_images = found
        self.everything = np.concatenate([_bits(np.ones(size, bool)) for size in sizes] * levels)
        self.board = GameBoard(
            gives=gives,
            firsts=np.cumsum([0, *map(_words, sizes)]),
            radices=np.array(radices),
            strides=strides,
            digits=np.arange(len(self.labels))[:, None] // strides % radices,
            ceilings=ceilings,
            logarithms=(1e4 * np.log2(np.arange(suspects + 1).clip(1))).astype(np.int64),
            binomials=_binomials(levels),
            losses=losses,
            members=factors[0][0] if len(factors) == 1 else NO_TABLE.astype(np.int32),
            point_images=point_images,
            label_images=label_images,
            point_marks=_marks(2 * point_images),
            label_marks=_marks(2 * label_images + 1),
            levels=levels,
            stake=stake,
            on_trajectory=rules.on_trajectory,
            randomized=rules.randomized,
            proper=rules.proper,
            guesses=guesses,
            sorts=guesses and alike and levels == 1 and sizes[0] <= 64 and not rules.on_trajectory,
        )

    def _factors(self) -> list[Factor]:
        """Each node's distinct rules, if the nodes choose independently. Else the members."""
        game, cls, points = self.game, self.game.cls, self.points
        if cls.linear and cls.linear.rank == cls.n and cls.base:
            _require(len(points) ** 2, MAX_CELLS)
            dot, rows = cls.linear.ring.dot, list(map(vector, points))
            table = np.array([game.poll() or [dot(row, x) for x in rows] for row in rows], np.int32)
            return [(table, cls.base)] * cls.n
        if cls.factors and self.labels is points:
            _require(len(points) * sum(len(f.rules) for f in set(cls.factors)), MAX_CELLS)
            tables = {f: self._unpacked(len(f.rules), _parts_of(f)) for f in set(cls.factors)}
            return [(tables[factor], factor.values) for factor in cls.factors]
        spaces = cls.distinct_spaces(game.poll)
        place = {y: number for number, y in enumerate(self.labels)}
        if type(everything := spaces.everything) is not int:
            spaces, everything = game.listed, game.listed.everything
        _require(len(points) * everything.bit_length(), MAX_CELLS)
        _require(len(points) * len(place) * _words(everything.bit_length()), MAX_WORDS)

        def parts(x: State) -> Iterable[tuple[int, int]]:
            return ((place[y], part) for y, part in spaces.successors(everything, x))

        return [(self._unpacked(everything.bit_length(), parts), len(place))]

    def _unpacked(self, lanes: int, parts: Parts) -> Array:
        """The distinct rules, from masks with so many lanes."""
        table = np.full((len(self.points), lanes), -1, np.int32)
        for column, x in zip(table, self.points, strict=True):
            self.game.poll()
            for value, mask in parts(x):
                octets = np.frombuffer(mask.to_bytes(_words(lanes) * 8, "little"), np.uint8)
                column[np.unpackbits(octets, count=lanes, bitorder="little").view(bool)] = value
        rules = np.ascontiguousarray(table.T[table[0] >= 0])
        return rules[list({rule.tobytes(): place for place, rule in enumerate(rules)}.values())]

    def _losses(self) -> Array:
        game, loss = self.game, self.game.rules.loss
        if loss is zero_one and game.rules.moves is None:
            return NO_TABLE
        _require(len(game.moves) * len(self.labels), MAX_WORDS)
        if loss is hamming and game.rules.moves is None:
            nodes = np.array(self.labels).T
            return sum((node[:, None] != node).astype(np.int64) for node in nodes)
        parts = self.unit.denominator
        rows = [game.poll() or [int(loss(m, y) * parts) for y in self.labels] for m in game.moves]
        return np.array(rows, np.int64)


def _parts_of(node: Node) -> Parts:
    return lambda x: enumerate(node.split(vector(x)))


def _binomials(levels: int) -> Array:
    _require(levels, MAX_WORDS // MAX_ROUNDS)
    return np.array([[math.comb(q, k) for k in range(levels)] for q in range(MAX_ROUNDS)])


def _marks(numbers: Array) -> Array:
    """Odd numbers that look random, and are equal for equal numbers."""
    marks = numbers.astype(np.int64) + 1
    for _ in range(2):
        marks = marks * SCATTER
        marks ^= marks >> 31
    return marks.astype(np.uint32) | 1


def _require(size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge("the game is too large to lay out")


def _words(bits: int) -> int:
    return (bits + 63) // 64


def _bits(flags: Array) -> Array:
    """The last axis, packed into words."""
    padded = np.zeros((*flags.shape[:-1], _words(flags.shape[-1]) * 64), bool)
    padded[..., : flags.shape[-1]] = flags
    return np.packbits(padded, axis=-1, bitorder="little").view("<i8")


def _packed(factors: Sequence[Factor]) -> Array:
    values, points = max(radix for _, radix in factors), factors[0][0].shape[1]
    _require(points * values * sum(_words(len(table)) for table, _ in factors), MAX_WORDS)
    rows = np.arange(points)[:, None]
    packed = [np.zeros((points, values, _words(len(table))), np.int64) for table, _ in factors]
    for (table, _), words in zip(factors, packed, strict=True):
        for bit in range(64):
            given = table[bit::64].T
            words[rows, given, np.arange(given.shape[1])] |= np.int64(1) << bit
    return np.concatenate(packed, axis=2)


def _joined(factors: Sequence[Factor]) -> Factor:
    """Every choice of one rule for each factor."""
    (whole, stride), points = factors[0], factors[0][0].shape[1]
    _require(points * math.prod(len(table) for table, _ in factors), MAX_CELLS)
    for table, radix in factors[1:]:
        whole, stride = (table[:, None] * stride + whole).reshape(-1, points), stride * radix
    return whole, stride


def _common_denominator(radices: Sequence[int]) -> int:
    """A number that the likely values' denominators divide. A round divides by its answers."""
    answers = math.prod(radices)
    limit, number = UNBOUNDED // 2 // max(answers, MOST_EXPECTED), 1
    primes = [p for p in (2, 3, 5, 7, 11, 13) if p <= max(answers, 2)]
    powers = [(power * p**0.8, p) for p in primes for power in range(1, 63)]
    for _, prime in sorted(powers):
        number *= prime if number * prime <= limit else 1
    return number


def _ceilings(game: GameTree, most: int, stake: int) -> Array:
    """What so many rules of each factor can cost. docs/proofs/games.md proves each bound."""
    counts = np.maximum(np.arange(most + 1), 1)
    if game.rules.proper:
        return (counts - 1) * stake
    halvings = np.array([int(count).bit_length() - 1 for count in counts])
    if not game.rules.randomized:
        return halvings * stake
    # Half of log2, straight between the powers of 2, and rounded up.
    return halvings * -(-stake // 2) + (counts - (1 << halvings)) * -(-stake >> halvings + 1)
