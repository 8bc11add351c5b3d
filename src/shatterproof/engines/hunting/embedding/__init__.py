"""Find one class's adversary inside another class, rule by rule, up to negating nodes.

A template comes as a circuit whose parameters are the path. Its nodes keep their numbers, and spare
nodes are constant. Each part of the class must then copy its nodes' rules. It first tries to agree
with them at many probe states, and else only at those that some sample paths visit: so a network of
NOR gates can pass a token round a ring, though it has no rule that copies a node.

Both are samples, so the template that comes out may be wrong, and must be judged.
"""

import functools
import itertools
import operator
import random
from collections.abc import Callable, Iterator, Sequence

from shatterproof.engines.evolution.solvers.oracle import Bits
from shatterproof.engines.hunting.embedding.parts import (
    CircuitRules,
    ClassParts,
    Columns,
    Cones,
    CoupledNodes,
    Probes,
    images,
)
from shatterproof.engines.hunting.templates import Choices
from shatterproof_model.circuits.circuit import FALSE, TRUE, Circuit
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.spaces import set_bits
from shatterproof_model.terms import Poll

SAMPLE_PATHS = 32
RANDOM_PROBES = 128  # of each density
SCOUTED_ROUNDS = 4  # for each node; most failures show by then, in the first part
MAX_LISTED_RULES = 1 << 14  # in all the parts together


def embeddings(
    template: Circuit, start: Bits, rounds: int, cls: FunctionClass, given: Bits | None, poll: Poll
) -> Iterator[tuple[Choices, Bits]]:
    """Each way that is found, with its start. That must be the `given` one, if there is one."""
    parts = ClassParts(cls)
    spare = cls.n * parts.width - template.state_bits
    cones, outputs = Cones(template), template.outputs + (FALSE,) * spare
    first = template.state_wires.start
    read = {wire - first for wire in cones.wires(outputs) if wire in template.state_wires}
    _, stepping = cones.cut(template.outputs)
    visited = functools.cache(functools.partial(_visited, stepping, start, poll))
    start += (0,) * spare
    unmet = _probes(len(start)) if cls.circuit else []

    def embedding(negated: Bits, begin: Bits, rounds: int) -> Embedding:
        met = [begin, *(_flipped(x + (0,) * spare, negated) for x in visited(rounds))]
        return Embedding(cones, outputs, negated, [_flipped(x, negated) for x in unmet], met, poll)

    scouted = min(rounds, SCOUTED_ROUNDS * len(start))
    for negated in _negations(outputs, read, start, given, parts.base):
        begin = given or _flipped(start, negated)
        if scouted < rounds and not embedding(negated, begin, scouted).find(parts, count=1):
            continue
        if choices := embedding(negated, begin, rounds).find(parts):
            yield choices, begin


def _flipped(x: Bits, negated: Bits) -> Bits:
    return tuple(map(int.__xor__, x, negated))


def _negations(
    outputs: Sequence[int], read: set[int], start: Bits, given: Bits | None, base: int
) -> Iterator[Bits]:
    """Nodes are negated by kinds: those that are read, those that only show, and the constant."""
    kinds = [0 if i in read else 1 if output > TRUE else 2 for i, output in enumerate(outputs)]
    ways = []
    for by_kind in sorted(itertools.product((0, 1), repeat=3), key=lambda way: len(set(way))):
        way = [by_kind[kind] for kind in kinds]
        if given:
            way = [start[i] ^ given[i] if i in read else flip for i, flip in enumerate(way)]
        if base == 2 or not any(way):
            ways.append(tuple(way))
    return iter(dict.fromkeys(ways))


def _visited(template: Circuit, start: Bits, poll: Poll, rounds: int) -> list[Bits]:
    """The states that sample paths pass after the start. The first path is zeros, the last ones."""
    rng, lanes = random.Random(0), (1 << SAMPLE_PATHS) - 1
    last = 1 << SAMPLE_PATHS - 1
    path = [rng.getrandbits(SAMPLE_PATHS) & ~1 | last for _ in range(template.parameter_bits)]
    state, found = [lanes * bit for bit in start], dict[Bits, None]()
    for _ in range(rounds - 1):
        poll()
        state = template.evaluate(template.outputs, path, state, lanes)
        differing = [column for column in set(state) if 0 < column < lanes]
        kinds = {tuple([c >> lane & 1 for c in differing]): lane for lane in range(SAMPLE_PATHS)}
        found |= {tuple([c >> lane & 1 for c in state]): None for lane in kinds.values()}
    return list(found)


def _probes(n: int) -> list[Bits]:
    """States that tell rules apart. Those with few ones come first, since they tell the most."""
    rng = random.Random(0)
    sparse = [tuple([int(i == j) for i in range(n)]) for j in range(-1, n)]
    densities = [density for density in (2 / n, 6 / n, 0.5, 0.9) for _ in range(RANDOM_PROBES)]
    drawn = [tuple([int(rng.random() < density) for _ in range(n)]) for density in densities]
    return list(dict.fromkeys(sparse + drawn))


class Embedding:
    """The search under one choice of the nodes to negate."""

    def __init__(
        self,
        cones: Cones,
        outputs: Sequence[int],
        negated: Bits,
        unmet: list[Bits],
        met: list[Bits],
        poll: Poll,
    ) -> None:
        self.cones, self.poll, self.choices = cones, poll, Choices()
        self.outputs = [literal ^ flip for literal, flip in zip(outputs, negated, strict=True)]
        self.probes = Probes(unmet + met)
        self.cares = dict.fromkeys([self.probes.all, self.probes.all >> len(unmet) << len(unmet)])
        self.seen = [  # the probes as the template's own nodes would be
            column ^ self.probes.all * negated[node]
            for node, column in enumerate(self.probes.columns[: cones.circuit.state_bits])
        ]

    def find(self, parts: ClassParts, count: int | None = None) -> Choices | None:
        """The parts with the most bits go first, since they are the likeliest to fail."""
        tasks = [
            (part, *self.cones.cut([self.outputs[output] for output in part.outputs]))
            for part in parts.at(self.probes, self.poll)
        ]
        tasks.sort(key=lambda task: -len(task[1]))
        may_list = sum(1 << len(bits) for _, bits, _ in tasks) <= MAX_LISTED_RULES
        for part, bits, rule in tasks[:count]:

            def wanted(setting: int, rule: Circuit = rule) -> Columns:
                self.poll()
                return images(rule, setting, self.seen, self.probes.all)[1:]

            ways = (
                way(part, bits, wanted, care)
                for care in self.cares
                for way in (self._by_flips, self._by_list)[: 1 + may_list]
            )
            if not any(ways):
                return None
        return self.choices

    def _by_flips(
        self, part: CoupledNodes, bits: list[int], wanted: Callable[[int], Columns], care: int
    ) -> bool:
        """Each bit of the path flips some parameters, whatever the other bits do."""
        rules, every = part.rules, (1 << len(bits)) - 1
        if not isinstance(rules, CircuitRules):
            return False
        if (fullest := rules.find(wanted(every), care)) is None:
            return False
        if (base := rules.find_near(fullest, wanted(0), care)) is None:
            return False
        flips = []
        for k in range(len(bits)):
            if (rule := rules.find_near(base, wanted(1 << k), care)) is None:
                return False
            flips.append(rule ^ base)
        rng = random.Random(0)
        for setting in {every, *(rng.randint(0, every) for _ in range(SAMPLE_PATHS))}:
            flipped = functools.reduce(operator.or_, (flips[k] for k in set_bits(setting)), 0)
            if not rules.fits(base ^ flipped, wanted(setting), care):
                return False
        places = [list(part.filling(flip)) for flip in flips]
        self.choices.add_flips(part.filling(base), dict(zip(bits, places, strict=True)))
        return True

    def _by_list(
        self, part: CoupledNodes, bits: list[int], wanted: Callable[[int], Columns], care: int
    ) -> bool:
        """A rule of its own for each setting of the bits."""
        options = []
        for setting in reversed(range(1 << len(bits))):
            if (rule := part.rules.find(wanted(setting), care)) is None:
                return False
            options.append(part.filling(rule))
        self.choices.add(bits, options[::-1])
        return True
