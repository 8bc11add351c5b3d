"""The players of docs/proofs/threshold-classes.md: networks in which each node reads few others.

Each mask ring has one node off, and the rings' joint period P is coprime to q. Output i reads the
mask nodes that are off at time i, so only at times i mod P does it show a bit of its free q-bit
word. It gets those bits from tapes: the tape of a word shows its bit t mod q at time t. One entry
chooses a tape for each block of the word, and so is worth as many mistakes as the block has bits.
"""

import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from shatterproof.engines.hunting.counters import cycles
from shatterproof.engines.hunting.templates import Draft, Menu

MAX_MASKS = 4
LONGEST_CUT = 8  # only words of up to so many bits are cut into blocks of several
MAX_CUT_NODES = 1024  # and only on so many nodes, since that proof is slower to check
MAX_CUT_WORK = 1 << 17  # the checker's circuit has a few gates for each option and entry of a row
SLACK = 4  # how far from the ideal a ring's length is sought, to find one that is coprime


class TapePlayer(NamedTuple):
    """Nodes are numbered masks first, then tapes, then outputs."""

    masks: tuple[int, ...]  # the rings' lengths
    word: int  # q
    block: int
    outputs: int

    def mistakes(self, rounds: int) -> int:
        visits, late = divmod(rounds, math.prod(self.masks))
        return min(self.outputs * self.word, self.outputs * visits + min(self.outputs, late))

    def draft(self, rounds: int) -> Draft:
        firsts, fixed, base = cycles(list(self.masks))
        period = math.prod(self.masks)
        tape = {word: base + place for word, place in tapes(self.word, self.block).items()}
        fixed += [[node, tape[rotated(word, self.word)], 1] for word, node in tape.items()]
        free, menus = [], []
        for i in range(self.outputs):
            row, blocks = base + len(tape) + i, defaultdict[int, list[int]](list)
            masks = zip(firsts, self.masks, strict=True)
            fixed += [[row, first + i % length, 1] for first, length in masks]
            for t in range(i, min(rounds, period * self.word), period):
                blocks[t % self.word // self.block].append(t)
            for times in blocks.values():
                words = [0]
                for t in times:
                    words += [word | 1 << t % self.word for word in words]
                if len(times) == 1:
                    free.append([times[0] + 1, row, tape[words[1]], 1])
                else:
                    options = [[[row, tape[word], 1]] if word else [] for word in words]
                    menus.append(Menu([t + 1 for t in times], options))
        on = [node for node in range(base) if node not in firsts]
        return Draft(on + [tape[word] for word in tape if word & 1], fixed, sorted(free), menus)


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
def best_player(n: int, degree: int, rounds: int) -> TapePlayer | None:
    """The player on at most n nodes that forces the most mistakes within `rounds`."""
    return max(_players(n, degree), key=lambda p: p.mistakes(rounds), default=None)


def _players(n: int, degree: int) -> Iterator[TapePlayer]:
    for rings in range(1, min(degree - 1, MAX_MASKS) + 1):
        entries = degree - rings
        most = min(entries, n // 2)
        for word in {*range(1, LONGEST_CUT + 1), *range(max(1, most - SLACK), most + 1)}:
            block = math.ceil(word / entries)
            nodes, most_outputs = n, n
            if block > 1:
                options = math.ceil(word / block) << block
                nodes, most_outputs = (
                    min(n, MAX_CUT_NODES),
                    MAX_CUT_WORK // options // (entries + 2),
                )
            if (rest := nodes - len(tapes(word, block))) > 0:
                for masks in _masks(rings, rest, word):
                    outputs = min(math.prod(masks), rest - sum(masks), most_outputs)
                    yield TapePlayer(masks, word, block, outputs)


def _masks(rings: int, nodes: int, word: int) -> Iterator[tuple[int, ...]]:
    """Lengths, coprime to each other and to `word`, that mask about as many nodes as they leave."""

    def near(ideal: float) -> range:
        return range(max(2, round(ideal) - SLACK), round(ideal) + SLACK + 1)

    for others in itertools.combinations(near(nodes ** (1 / rings)), rings - 1):
        for last in near((nodes - sum(others)) / (math.prod(others) + 1)):
            masks = (*others, last)
            if sum(masks) < nodes and math.lcm(word, *masks) == word * math.prod(masks):
                yield masks
