"""Walks among the templates of threshold networks, in which each bit of the path frees an entry."""

import itertools
import random
from typing import Any

import numpy as np

from shatterproof.engines.hunting.annealing import kernel
from shatterproof.engines.hunting.annealing.kernel import (
    BEST,
    EXCITE,
    INHIBIT,
    MAY_EXCITE,
    MAY_INHIBIT,
    RANDOM,
    START,
    Chain,
    Numbers,
    WalkLimits,
)
from shatterproof.engines.hunting.counters import best_counters
from shatterproof.engines.hunting.templates import Draft
from shatterproof_model.classes.shapes import Weights
from shatterproof_model.terms import Json, Vector

MAX_NODES = 63  # a mask must stay positive
MAX_WEIGHT = 1 << 56
STEP_WORK = 1 << 21  # updates of a node
SEED_COUNTERS = 6


class Workshop:
    """Genomes on some of a class's nodes, and their translation to and from templates."""

    def __init__(
        self, limits: Weights, nodes: list[int], start: Vector | None, rounds: int
    ) -> None:
        self.limits, self.nodes, self.n, self.start = limits, nodes, len(nodes), start
        if limits.edges is not None:
            found = [[limits.edges[i].get(j, 0) for j in nodes] for i in nodes]
            weights = np.array([[w if abs(w) < MAX_WEIGHT else 0 for w in row] for row in found])
            allowed = [weights > 0, weights < 0]
        else:
            weights = np.ones((self.n, self.n), np.int64)
            allowed = [weights, weights * limits.signed]
        masks = (np.array(allowed, np.int64) << np.arange(self.n)).sum(axis=2)
        weighted = bool(abs(weights).max() > 1)
        self.rules = WalkLimits(
            masks, abs(weights), weighted, limits.symmetric, limits.degree, rounds, start is None
        )

    def genome(self, draft: Draft) -> Numbers:
        """With no free entries in the draft, every entry that excites is a candidate."""
        planes = np.zeros((START + 1, self.n, self.n), np.int64)
        planes[START, 0, draft.on] = 1
        for i, j, weight in draft.fixed:
            planes[EXCITE if weight > 0 else INHIBIT, i, j] = 1
        for _, i, j, weight in draft.free:
            planes[MAY_EXCITE if weight > 0 else MAY_INHIBIT, i, j] = 1
        genome: Numbers = (planes << np.arange(self.n)).sum(axis=2)
        if not draft.free:
            genome[MAY_EXCITE] = self.rules.allowed[EXCITE]
        return genome

    def chain(self, genome: Numbers, seed: int) -> Chain:
        shown, best_shown = np.zeros((2, self.n**2, 3), np.int64)
        free, counts = np.zeros((3, self.n), np.int64), np.zeros(3, np.int64)
        counts[RANDOM] = seed
        return Chain(genome.copy(), genome.copy(), genome.copy(), free, shown, best_shown, counts)

    def draft(self, chain: Chain) -> Draft:
        planes, nodes = chain.best[:, :, None] >> np.arange(self.n) & 1, self.nodes
        weights = self.rules.sizes * (1 - 2 * (planes[INHIBIT] | planes[MAY_INHIBIT]))
        fixed = planes[EXCITE] | planes[INHIBIT]
        cells = np.argwhere(np.tril(fixed) if self.rules.symmetric else fixed).tolist()
        shown = chain.best_shown[: chain.counts[BEST]].tolist()
        return Draft(
            list(itertools.compress(nodes, planes[START, 0])),
            [[nodes[i], nodes[j], int(weights[i, j])] for i, j in cells],
            [[t, nodes[i], nodes[j], int(weights[i, j])] for t, i, j in shown],
        )


class NetworkWalk:
    def __init__(self, shop: Workshop, genome: Numbers, rng: random.Random) -> None:
        self.shop, self.chain = shop, shop.chain(genome, rng.randrange(1, 1 << 63))

    @property
    def forks(self) -> int:
        return int(self.chain.counts[BEST])

    def call(self, temperature: float) -> tuple[Any, ...]:
        return kernel.anneal, self.shop.rules, self.chain, temperature, STEP_WORK

    def again(self, rng: random.Random) -> "NetworkWalk":
        return NetworkWalk(self.shop, self.chain.best, rng)

    def proof(self) -> Json:
        proof, start = self.shop.draft(self.chain).proof(self.shop.limits.n), self.shop.start
        return proof if start is None else proof | {"start": list(start)}


class NetworkWalks:
    """Makes new walks: in turn from a known template, and from the empty network."""

    def __init__(self, limits: Weights, start: Vector | None, rounds: int, seed: Json) -> None:
        self.limits, self.start, self.rounds = limits, start, rounds
        self.seeds = []
        if limits.complete and not limits.symmetric and start is None:
            counters = best_counters(min(limits.n, MAX_NODES), limits.degree, rounds, SEED_COUNTERS)
            self.seeds = [counter.draft(rounds) for counter in counters]
        most = max((draft.forks for draft in self.seeds), default=0)
        if seed and limits.n <= MAX_NODES and len(seed["free"]) > most:
            self.seeds.insert(0, Draft.of(seed))

    def __call__(self, number: int, rng: random.Random) -> NetworkWalk:
        shop = Workshop(self.limits, _some_nodes(self.limits, rng), self.start, self.rounds)
        on = [rng.randrange(shop.n)]
        if self.start is not None:
            on = [i for i, node in enumerate(shop.nodes) if self.start[node]]
        known = self.seeds and number % 2 == 0
        draft = self.seeds[number // 2 % len(self.seeds)] if known else Draft(on, [], [])
        return NetworkWalk(shop, shop.genome(draft), rng)


def _some_nodes(limits: Weights, rng: random.Random) -> list[int]:
    """All the nodes if they fit, and otherwise some that lie close together."""
    if limits.n <= MAX_NODES or limits.edges is None:
        return list(range(min(limits.n, MAX_NODES)))
    nodes = [rng.choice([i for i in range(limits.n) if limits.edges[i]] or [0])]
    while len(nodes) < MAX_NODES:
        sources = [j for i in nodes for j in limits.edges[i] if j not in nodes]
        nodes.append(rng.choice(sources or [i for i in range(limits.n) if i not in nodes]))
    return nodes
