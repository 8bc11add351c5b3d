"""Hold a construction to its claim: on every path, or on some and their siblings.

Two paths that first differ in bit j must part in one round, whatever their later bits are, and that
round must come before the one that shows bit j + 1.
"""

import itertools
import random
from collections.abc import Iterator, Sequence

from shatterproof.engines.adversaries import Construction, Path
from shatterproof.engines.adversaries.members import members_of
from shatterproof.engines.adversaries.plays import Plays
from shatterproof.engines.evolution.trees import MAX_TREE_ENTRIES
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll

MAX_TREE_FORKS = 16
SIBLINGS = 16  # of one path, at consecutive forks
BATCH_WORK, MOST_IN_BATCH = 1 << 24, 1024
ONES = (0.5, 0.0, 1.0, 0.5, 0.1, 0.9)  # the chance of a 1 in each path that is drawn, in turn


def drawn_paths(forks: int, rng: random.Random) -> Iterator[Path]:
    """Long runs of one bit break many constructions, and a fair coin seldom gives them."""
    for chance in itertools.chain(ONES, itertools.cycle(ONES[3:])):
        yield tuple([int(rng.random() < chance) for _ in range(forks)])


class Trial:
    """Each method raises Flaw if it finds the construction wrong."""

    def __init__(self, problem: Problem, construction: Construction, poll: Poll, seed: int) -> None:
        self.problem, self.construction, self.poll = problem, construction, poll
        self.forks, self.members = construction.forks, members_of(problem.cls)
        self.rng, self.tested = random.Random(seed), set[Path]()
        self._bases = drawn_paths(self.forks, self.rng)
        firsts = list(range(0, max(1, self.forks - 1), SIBLINGS - 1))
        self._windows = itertools.cycle([firsts.pop(), *self.rng.sample(firsts, len(firsts))])

    @property
    def fits_a_tree(self) -> bool:
        if self.forks > MAX_TREE_FORKS:
            return False
        circuit = self.problem.cls.circuit
        size = circuit.parameter_bits if circuit else self.members.size
        return size << self.forks <= MAX_TREE_ENTRIES

    def test_some(self) -> None:
        """A batch of random paths, each with its siblings at some forks."""
        cost = self.members.size + self.forks * self.members.step_cost
        count = max(1, min(MOST_IN_BATCH, BATCH_WORK // cost) // (SIBLINGS + 1))
        windows = (range(j, min(j + SIBLINGS, self.forks)) for j in self._windows)
        groups = [(next(self._bases), next(windows)) for _ in range(count)]
        self._compare(groups, redrawn=True)

    def test_near(self, path: Path, bits: Sequence[int]) -> list[int]:
        """The round that shows each of these bits, in rising order, on this path."""
        return self._compare([(path, bits)], redrawn=False)

    def _compare(self, groups: Sequence[tuple[Path, Sequence[int]]], redrawn: bool) -> list[int]:
        paths = []
        for base, bits in groups:
            paths.append(base)
            for j in bits:
                other = next(self._bases) if redrawn and self.rng.random() < 0.5 else base
                paths.append((*base[:j], 1 - base[j], *other[j + 1 :]))
        plays, first = self._plays(paths), 0
        for _, bits in groups:
            rounds = [plays.parting(first, first + k) for k in range(1, len(bits) + 1)]
            for k in range(1, len(bits)):
                _in_order(plays, first, first + k + 1, rounds[k], bits[k - 1], rounds[k - 1])
            first += 1 + len(bits)
        self.tested.update(paths)
        return rounds

    def whole_tree(self) -> Json:
        """Play every path, and return the proof."""
        k, scripted = self.forks, self.construction.is_scripted
        plays = self._plays(list(itertools.product((0, 1), repeat=k)))
        self.tested.update(plays.paths)

        def subtree(leaf: int, depth: int, since: int) -> Json:
            """Below the fork of round `since`. The first leaf's later bits are zeros."""
            self.poll()
            if depth == k:
                return run(leaf, since, since + 1) | {"witness": plays.scripts[leaf].witness}
            other = leaf + (1 << k - depth - 1)
            t = plays.parting(leaf, other)
            _in_order(plays, leaf, other, t, depth - 1, since)
            children = [subtree(child, depth + 1, t) for child in (leaf, other)]
            return run(leaf, since, t) | {"children": children}

        def run(leaf: int, first: int, end: int) -> dict[str, Json]:
            examples = plays.examples(leaf, range(max(first, 1), end))
            if scripted:
                return {"rounds": examples}
            return {"states": [self.construction.start] * (first == 0) + [y for _, y in examples]}

        return {"kind": "example-tree" if scripted else "tree", "root": subtree(0, 0, 0)}

    def _plays(self, paths: Sequence[Path]) -> Plays:
        return Plays(self.problem, self.construction, self.members, paths, self.poll)


def _in_order(plays: Plays, a: int, b: int, parting: int, bit: int, shown: int) -> None:
    """Paths a and b share all their bits up to `bit`, which round `shown` shows."""
    if parting <= shown:
        plays.refute(
            a,
            b,
            parting,
            f"part in round {parting}, which is too soon: they share bit {bit} and those before "
            f"it, so they must agree through round {shown}, which shows that bit",
        )
