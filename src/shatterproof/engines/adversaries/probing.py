"""Learn from a construction's witnesses which bits of the path each node's rule depends on.

What is learnt is a guess, which the checker then judges. Here a path is a mask, with bit j of the
path as its bit j.
"""

import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from shatterproof.engines.adversaries import Path
from shatterproof.engines.adversaries.trials import drawn_paths
from shatterproof.engines.hunting.templates import Choices
from shatterproof_model.circuits.gates import needed
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.places import Filling, place_count
from shatterproof_model.spaces import mask_of, set_bits
from shatterproof_model.terms import Poll

MOST_BITS = 10  # on which a node's rule, or failing that one place of it, may depend
FLIPPING_WORK = 1 << 27  # places read, in flipping the bits one at a time
MOST_WORK = 1 << 32
BASES, SCREENINGS, MOST_BISECTIONS = 5, 200, 200
CONFIRMING_WORK, FEWEST_CONFIRMATIONS, MOST_CONFIRMATIONS = 1 << 23, 24, 1000

Changes = dict[int, dict[int, int]]  # by node and place: where a witness differs from the base's
Part = tuple[int, int | None]  # a node, and one of its places or all of them
Table = dict[int, tuple[int, dict[int, int]]]  # by the bits that matter: a path, and its changes


def enumerated(filling: Callable[[Path], Filling], forks: int, poll: Poll) -> Choices:
    """Exactly the construction, from all its paths."""
    choices, options = Choices(), []
    for path in itertools.product((0, 1), repeat=forks):
        poll()
        options.append(filling(path[::-1]))
    choices.add(range(forks), options)
    return choices


class Prober:
    def __init__(
        self, cls: FunctionClass, filling: Callable[[Path], Filling], forks: int, poll: Poll
    ) -> None:
        self.read, self.forks, self.poll, self.size = filling, forks, poll, place_count(cls)
        self.node_of, self.rng = _owners(cls), random.Random(0)
        self.draws = map(mask_of, drawn_paths(forks, self.rng))
        self.origin = next(self.draws)
        self.base = self._filling(self.origin)
        self.samples: dict[int, Changes] = {self.origin: {}}
        self.node_bits: dict[int, int] = defaultdict(int)
        self.place_bits: dict[int, int] = defaultdict(int)

    def learn(self) -> Choices | None:
        """None if some rule depends on too many bits."""
        if not self._find_bits():
            return None
        affordable = max(FEWEST_CONFIRMATIONS, CONFIRMING_WORK // (self.size + 1))
        for path in itertools.islice(
            self.draws, min(affordable, MOST_CONFIRMATIONS, 4 << self.forks)
        ):
            self._sample(path)
        bisections = 0
        while (parts := self._parts()) is not None:
            tables: dict[Part, Table] = {part: {} for part in parts}
            clashes: dict[Part, tuple[int, int]] = {}
            for path in list(self.samples):
                self._enter(path, parts, tables, clashes)
            while not clashes and (filler := self._covering(parts, tables)) is not None:
                self._enter(filler, parts, tables, clashes)
            if not clashes:
                return self._choices(parts, tables)
            if (bisections := bisections + len(clashes)) > MOST_BISECTIONS:
                break
            for part, (one, other) in clashes.items():
                self._bisect(part, one, other)
        return None

    def _find_bits(self) -> bool:
        bits, work = list(range(self.forks)), self.forks * self.size
        if work > FLIPPING_WORK:
            bits = self._screen()
        if len(bits) * self.size > MOST_WORK:
            return False
        bases = max(1, min(BASES, FLIPPING_WORK // (work + 1)))
        for path in [self.origin, *itertools.islice(self.draws, bases - 1)]:
            filling = self._filling(path)
            for bit in bits:
                self._note(bit, filling, self._filling(path ^ 1 << bit))
        return True

    def _screen(self) -> list[int]:
        """Flip many bits at once. A node that changed whenever some bit did depends on that bit.

        Returns the bits for which this finds no place.
        """
        flipped = [0] * self.forks  # each mask here is of the probes
        nodes, places = defaultdict[int, int](int), defaultdict[int, int](int)
        for probe in range(SCREENINGS):
            flips = [self.rng.random() < 1 / 8 for _ in flipped]
            for bit in itertools.compress(range(self.forks), flips):
                flipped[bit] |= 1 << probe
            for node, changes in self._sample(self.origin ^ mask_of(flips)).items():
                nodes[node] |= 1 << probe
                for place in changes:
                    places[place] |= 1 << probe
        for node, changed in nodes.items():
            self.poll()
            bits = mask_of(probes & changed == probes for probes in flipped)
            self.node_bits[node] = bits if bits.bit_count() <= MOST_BITS else 0
        bit_with = {probes: bit for bit, probes in enumerate(flipped)}
        for place, changed in places.items():
            if changed in bit_with:
                self._note(bit_with[changed], {place: 0}, {place: 1})
        placed = {bit for bits in self.node_bits.values() for bit in set_bits(bits)}
        return [bit for bit in range(self.forks) if bit not in placed]

    def _filling(self, path: int) -> Filling:
        self.poll()
        return self.read(tuple(map(int, f"{path:0{self.forks}b}"[::-1])))

    def _sample(self, path: int) -> Changes:
        if path not in self.samples:
            filling, changes = self._filling(path), defaultdict[int, dict[int, int]](dict)
            for place in _differences(filling, self.base):
                changes[self.node_of(place)][place] = filling.get(place, 0)
            self.samples[path] = dict(changes)
        return self.samples[path]

    def _note(self, bit: int, one: Filling, other: Filling) -> None:
        """The two witnesses' paths differ in just this bit."""
        for place in _differences(one, other):
            self.place_bits[place] |= 1 << bit
            self.node_bits[self.node_of(place)] |= 1 << bit

    def _parts(self) -> dict[Part, int] | None:
        """What is tabulated together, and on which bits."""
        parts: dict[Part, int] = {
            (node, None): bits for node, bits in self.node_bits.items() if not self._is_split(node)
        }
        for place, bits in self.place_bits.items():
            if bits.bit_count() > MOST_BITS:
                return None
            if self._is_split(node := self.node_of(place)):
                parts[node, place] = bits
        return parts

    def _is_split(self, node: int) -> bool:
        return self.node_bits.get(node, 0).bit_count() > MOST_BITS

    def _changes(self, path: int, part: Part) -> dict[int, int]:
        node, place = part
        changes = self._sample(path).get(node, {})
        if place is None:
            return changes
        return {place: changes[place]} if place in changes else {}

    def _enter(
        self,
        path: int,
        parts: dict[Part, int],
        tables: dict[Part, Table],
        clashes: dict[Part, tuple[int, int]],
    ) -> None:
        """A clash is two paths that agree on a part's bits, but not on the part."""
        self.poll()
        for part, bits in parts.items():
            changes = self._changes(path, part)
            earlier, known = tables[part].setdefault(path & bits, (path, changes))
            if known != changes:
                clashes.setdefault(part, (earlier, path))
        for node, changes in self._sample(path).items():
            for place in changes if self._is_split(node) else [None]:
                if (node, place) not in parts:
                    clashes.setdefault((node, place), (self.origin, path))

    def _covering(self, parts: dict[Part, int], tables: dict[Part, Table]) -> int | None:
        """A path that fills a gap in as many tables as it can, or None if they are full."""
        path = taken = 0
        for part, bits in parts.items():
            if len(tables[part]) < 1 << bits.bit_count():
                fitting = (path & bits | ones for ones in _subsets(bits & ~taken))
                if (gap := next((p for p in fitting if p not in tables[part]), None)) is not None:
                    path, taken = path | gap, taken | bits
        return path | self.rng.getrandbits(self.forks) & ~taken if taken else None

    def _bisect(self, part: Part, one: int, other: int) -> None:
        while len(differing := list(set_bits(one ^ other))) > 1:
            middle = one ^ sum(1 << bit for bit in differing[::2])
            if self._changes(middle, part) == self._changes(one, part):
                one = middle
            else:
                other = middle
        self._note(differing[0], self._filling(one), self._filling(other))

    def _choices(self, parts: dict[Part, int], tables: dict[Part, Table]) -> Choices:
        choices, fixed = Choices(), dict(self.base)
        for part, bits in parts.items():
            self.poll()
            options = [tables[part][pattern][1] for pattern in _subsets(bits)]
            usual = {place: fixed.pop(place, 0) for place in set().union(*options)}
            choices.add(list(set_bits(bits)), [usual | changes for changes in options])
        choices.add([], [fixed])
        return choices


def _differences(one: Filling, other: Filling) -> Iterable[int]:
    return sorted({place for place, _ in one.items() ^ other.items()})


def _subsets(mask: int) -> Iterator[int]:
    """In rising order."""
    yield (subset := 0)
    while subset := (subset - mask) & mask:
        yield subset


def _owners(cls: FunctionClass) -> Callable[[int], int]:
    """The node of each place. In a circuit, some node that reads it."""
    if not cls.circuit:
        return lambda place: place // cls.n if cls.weights else place
    owners = {output >> 1: node for node, output in enumerate(cls.circuit.outputs)}
    for wire, (_, reads) in reversed(
        needed(cls.circuit.gates_by_wire(), cls.circuit.outputs).items()
    ):
        for read in reads:
            owners.setdefault(read >> 1, owners[wire])
    return lambda place: owners.get(1 + place, -1 - place)
