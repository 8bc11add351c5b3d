"""The players of docs/proofs/threshold-classes.md: networks in which each node reads few others.

Each mask ring has one node off, and the rings' joint period P is coprime to q. Output i reads the
mask nodes that are off at time i, so only at times i mod P does it show a bit of its free q-bit
word. It gets those bits from tapes: the tape of a word shows its bit t mod q at time t. One entry
chooses a tape for each block of the word, and so is worth as many mistakes as the block has bits.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from shatterproof.engines.hunting.counters import cycles
from shatterproof.engines.hunting.templates import Draft

MAX_MASKS = 4
SLACK = 4  # how far from the ideal a ring's length is sought, to find one that is coprime


class Node(NamedTuple):
    rounds: tuple[int, ...]  # those that show the node's free bits, in order
    reads: Callable[[int], list[int]]  # given the bits, of which the first shown is the lowest


class Player(NamedTuple):
    """Nodes are numbered masks first, then tapes, then outputs."""

    masks: tuple[int, ...]  # the rings' lengths
    word: int  # q
    block: int
    outputs: int

    def mistakes(self, rounds: int) -> int:
        visits, late = divmod(rounds, math.prod(self.masks))
        return min(self.outputs * self.word, self.outputs * visits + min(self.outputs, late))

    @property
    def on(self) -> list[int]:
        """The nodes that are on at the start."""
        firsts, _, base = cycles(list(self.masks))
        playing = [base + place for tape, place in tapes(self.word, self.block).items() if tape & 1]
        return [node for node in range(base) if node not in firsts] + playing

    def nodes(self, rounds: int) -> list[Node]:
        firsts, entries, base = cycles(list(self.masks))
        period, places = math.prod(self.masks), tapes(self.word, self.block)
        blocks = [(1 << self.block) - 1 << low for low in range(0, self.word, self.block)]

        def fixed(source: int) -> Node:
            return Node((), lambda bits: [source])

        def output(i: int) -> Node:
            times = range(i, min(rounds, period * self.word), period)
            masks = [first + i % length for first, length in zip(firsts, self.masks, strict=True)]

            def reads(bits: int) -> list[int]:
                word = sum((bits >> b & 1) << t % self.word for b, t in enumerate(times))
                return masks + [base + places[word & block] for block in blocks if word & block]

            return Node(tuple(t + 1 for t in times), reads)

        return [
            *(fixed(source) for _, source, _ in sorted(entries)),
            *(fixed(base + places[rotated(tape, self.word)]) for tape in places),
            *map(output, range(self.outputs)),
        ]

    def draft(self, rounds: int) -> Draft:
        """Only for blocks of one bit, where each bit is an entry of its own."""
        fixed, free = [], []
        for i, (shown, reads) in enumerate(self.nodes(rounds)):
            fixed += [[i, j, 1] for j in reads(0)]
            free += [[t, i, reads(1 << b)[-1], 1] for b, t in enumerate(shown)]
        return Draft(self.on, fixed, sorted(free))


def rotated(tape: int, length: int) -> int:
    return tape >> 1 | (tape & 1) << length - 1


@functools.lru_cache(256)
def tapes(length: int, block: int) -> dict[int, int]:
    """A place for each word but 0 whose ones fit in a block, which may wrap around the end."""
    places: dict[int, int] = {}
    for tape in range(1, 1 << block):
        while tape not in places:
            places[tape], tape = len(places), rotated(tape, length)
    return places


@functools.lru_cache(256)
def best_player(n: int, degree: int, rounds: int, longest: int = 1) -> Player | None:
    """The player on at most n nodes that forces the most mistakes within `rounds`.

    Only words of up to `longest` bits are cut into blocks of several bits.
    """
    return max(_players(n, degree, longest), key=lambda p: p.mistakes(rounds), default=None)


def _players(n: int, degree: int, longest: int) -> Iterator[Player]:
    for rings in range(1, min(degree - 1, MAX_MASKS) + 1):
        entries = degree - rings
        most = min(entries, n // 2)
        for word in {*range(1, longest + 1), *range(max(1, most - SLACK), most + 1)}:
            block = math.ceil(word / entries)
            if (rest := n - len(tapes(word, block))) > 0:
                for masks in _masks(rings, rest, word):
                    yield Player(masks, word, block, min(math.prod(masks), rest - sum(masks)))


def _masks(rings: int, nodes: int, word: int) -> Iterator[tuple[int, ...]]:
    """Lengths, coprime to each other and to `word`, that mask about as many nodes as they leave."""

    def near(ideal: float) -> range:
        return range(max(2, round(ideal) - SLACK), round(ideal) + SLACK + 1)

    for others in itertools.combinations(near(nodes ** (1 / rings)), rings - 1):
        for last in near((nodes - sum(others)) / (math.prod(others) + 1)):
            masks = (*others, last)
            if sum(masks) < nodes and math.lcm(word, *masks) == word * math.prod(masks):
                yield masks
