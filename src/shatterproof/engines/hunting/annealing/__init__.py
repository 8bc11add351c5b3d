"""Synthesis of templates by local search, from counters and from the empty network."""

import itertools
import random
from collections.abc import Iterator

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
    Rules,
)
from shatterproof.engines.hunting.counters import best_counters
from shatterproof.engines.hunting.templates import Draft
from shatterproof.runtime.background import Background
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.compiling import prepare
from shatterproof.runtime.run import Run
from shatterproof_model.classes.shapes import Weights

MAX_NODES = 63  # a mask must stay positive
MAX_WEIGHT = 1 << 56
STEP_WORK = 1 << 21  # updates of a node
TEMPERATURES = (0.12, 0.17, 0.24)
SEED_COUNTERS = 6


class Workshop:
    """Genomes on some of a class's nodes, and their translation to and from templates."""

    def __init__(self, limits: Weights, nodes: list[int], rounds: int) -> None:
        self.nodes, self.n = nodes, len(nodes)
        if limits.edges is not None:
            found = [[limits.edges[i].get(j, 0) for j in nodes] for i in nodes]
            weights = np.array([[w if abs(w) < MAX_WEIGHT else 0 for w in row] for row in found])
            allowed = [weights > 0, weights < 0]
        else:
            weights = np.ones((self.n, self.n), np.int64)
            allowed = [weights, weights * limits.signed]
        masks = (np.array(allowed, np.int64) << np.arange(self.n)).sum(axis=2)
        weighted = bool(abs(weights).max() > 1)
        self.rules = Rules(masks, abs(weights), weighted, limits.symmetric, limits.degree, rounds)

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


def steps(limits: Weights, bounds: Bounds, run: Run, rounds: int, seed: int) -> Iterator[object]:
    """Walks of ever greater length. Every other one goes on from the best template so far."""
    rng, call = random.Random(seed), Background(run)
    seeds = []
    if limits.complete and not limits.symmetric:
        counters = best_counters(min(limits.n, MAX_NODES), limits.degree, rounds, SEED_COUNTERS)
        seeds = [counter.draft(rounds) for counter in counters]
    champion: tuple[Workshop, Chain] | None = None
    for walk in itertools.count():
        if champion and walk % 2:
            shop, genome = champion[0], champion[1].best
        else:
            shop = Workshop(limits, _some_nodes(limits, rng), rounds)
            fresh = Draft([rng.randrange(shop.n)], [], [])
            genome = shop.genome(
                seeds[walk // 4 % len(seeds)] if seeds and walk % 4 == 0 else fresh
            )
        chain, temperature = shop.chain(genome, rng.randrange(1, 1 << 63)), rng.choice(TEMPERATURES)
        if walk == 0:
            yield prepare((kernel.anneal, shop.rules, chain, temperature, STEP_WORK))
        for _ in range(2 + walk // 4):
            call(kernel.anneal, shop.rules, chain, temperature, STEP_WORK)
            if chain.counts[BEST] > bounds.proved.get("lower", 0):
                shop.draft(chain).report(bounds, limits.n)
            yield None
        if champion is None or chain.counts[BEST] >= champion[1].counts[BEST]:
            champion = shop, chain


def _some_nodes(limits: Weights, rng: random.Random) -> list[int]:
    """All the nodes if they fit, and otherwise some that lie close together."""
    if limits.n <= MAX_NODES or limits.edges is None:
        return list(range(min(limits.n, MAX_NODES)))
    nodes = [rng.choice([i for i in range(limits.n) if limits.edges[i]] or [0])]
    while len(nodes) < MAX_NODES:
        sources = [j for i in nodes for j in limits.edges[i] if j not in nodes]
        nodes.append(rng.choice(sources or [i for i in range(limits.n) if i not in nodes]))
    return nodes
