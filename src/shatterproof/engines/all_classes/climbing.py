"""Local search among the classes of one size: many Metropolis chains, each at its own temperature.

A chain's rows may repeat, so it passes through the classes with fewer functions too. The measures
rarely notice one cell, so most moves change a part of a column at once.
"""

from collections.abc import Callable, Sequence

import numpy as np

from shatterproof.engines.all_classes.compiled import Array
from shatterproof.engines.all_classes.sizes import Size

COLDEST, HOTTEST = 0.001, 0.2
GENERATION = 40  # steps, after which the worse half of the chains are replaced


class Climber:
    def __init__(self, size: Size, chains: int, seed: Sequence[int]) -> None:
        self.size, self.random, self.steps = size, np.random.default_rng(seed), 0
        self.classes, self.scores = self._fresh(chains), np.full(chains, -np.inf)
        self.temperatures = np.geomspace(COLDEST, HOTTEST, chains)

    def step(self, score: Callable[[Array], Array]) -> None:
        """Show `score` a neighbour of each chain's class. Higher is better."""
        moved = self._moved()
        scores = score(moved)
        taken = scores >= self.scores - self.temperatures * self.random.exponential(1, len(moved))
        self.classes[taken], self.scores[taken] = moved[taken], scores[taken]
        self.steps += 1
        if self.steps % GENERATION == 0:
            worst, poor, _, best = np.split(np.argsort(self.scores, kind="stable"), 4)
            self.classes[poor], self.scores[poor] = self.classes[best], self.scores[best]
            self.classes[worst], self.scores[worst] = self._fresh(len(worst)), -np.inf

    def _fresh(self, count: int) -> Array:
        """Each point gets few images: the classes that separate measures are far from uniform."""
        points, functions, labels, _ = self.size
        draw = self.random.integers
        palettes = draw(
            draw(min(2, labels), labels + 1, (count, 1, 1)), size=(count, labels, points)
        )
        widths = draw(1, labels + 1, (count, 1, points))
        picks = draw(widths, size=(count, functions, points))
        return np.take_along_axis(palettes, picks, 1).astype(np.uint8)

    def _moved(self) -> Array:
        old, draw = self.classes, self.random.integers
        count, functions, points = old.shape
        chain, move = np.arange(count), draw(8, size=(count, 1, 1))
        (f, g), x = draw(functions, size=(2, count)), draw(points, size=count)
        row = np.arange(functions)[:, None] == f[:, None, None]
        column = np.arange(points) == x[:, None, None]
        alike = old == old[chain, f, x][:, None, None]
        some = draw(2, size=(count, functions, 1)) == 0
        # Move 0 first makes the row a copy of another. Move 7 changes an image wherever it occurs.
        new = np.where(row & (move == 0), old[chain, g][:, None], old)
        cells = np.select([move <= 3, move == 4, move == 5], [row, alike, alike & some], True)
        cells = np.where(move == 7, alike, cells & column)
        image = np.where(draw(2, size=count), old[chain, g, x], draw(self.size.labels, size=count))
        return np.where(cells, image.astype(np.uint8)[:, None, None], new)
