"""The symmetries of a game: the renamings of the states that keep both the class and the loss."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from shatterproof.engines.games.kernels.layout import Array
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.games.tree import GameTree
from shatterproof_model.terms import Poll, State

MAX_ORDER, MAX_IMAGES = 1 << 16, 1 << 21  # past either, a subgroup serves


def symmetry_group(game: GameTree, losses: Array) -> tuple[Array, Array]:
    """The images of the points and of the labels, with a column for each symmetry."""
    cls, points, labels = game.cls, game.points, game.images
    group, generators = np.arange(len(points), dtype=np.int32)[None], list[Array]()
    renames_labels = cls.dynamical and labels is points
    if renames_labels or not cls.dynamical:
        place = {x: number for number, x in enumerate(points)}
        for renaming in _renamings(cls):
            game.poll()
            generator = np.array([place[renaming(x)] for x in points], np.int32)
            if renames_labels and not _keeps(losses, generator, game):
                continue
            if (larger := _closure(group, [*generators, generator], game.poll)) is None:
                break
            group, generators = larger, [*generators, generator]
    images = np.ascontiguousarray(group.T)
    unchanged = np.arange(len(labels), dtype=np.int32)[:, None]
    return images, images if renames_labels else unchanged.repeat(len(group), axis=1)


def _keeps(losses: Array, generator: Array, game: GameTree) -> bool:
    if game.rules.moves is not None:
        return False
    return not len(losses) or np.array_equal(losses[generator][:, generator], losses)


def _renamings(cls: FunctionClass) -> Iterator[Callable[[State], State]]:
    """Each goes with those before it to make a group that is not much larger."""
    n, is_linear = cls.n, bool(cls.linear and cls.base)
    for i in range(1, n if cls.interchangeable_nodes or is_linear else 0):
        swap = [*range(i - 1), i, i - 1, *range(i + 1, n)]
        yield partial(cls.renamed, tuple(2 * j for j in swap))
    for symmetry in cls.symmetries:
        yield partial(cls.renamed, symmetry)
    # A change of basis keeps a matrix's rank. With the swaps, these two kinds give every change.
    identity = [tuple(int(i == j) for j in range(n)) for i in range(n if is_linear else 0)]
    for scale in range(2, min(cls.base or 0, 32) if is_linear else 0):
        yield partial(cls.apply, ((scale, *identity[0][1:]), *identity[1:]))
    if is_linear and n > 1:
        yield partial(cls.apply, ((1, 1, *identity[0][2:]), *identity[1:]))


def _closure(subgroup: Array, generators: list[Array], poll: Poll) -> Array | None:
    """Dimino's method, one coset at a time. None if the group is too large."""
    as_bytes = np.dtype((np.void, subgroup[0].nbytes))
    cosets, seen = [subgroup], set(subgroup.view(as_bytes).ravel().tolist())
    for coset in cosets:
        poll()
        for generator in generators:
            if generator[coset[0]].tobytes() not in seen:
                if len(seen) + len(coset) > min(MAX_ORDER, MAX_IMAGES // len(generator)):
                    return None
                cosets.append(generator[coset])
                seen.update(cosets[-1].view(as_bytes).ravel().tolist())
    return np.concatenate(cosets)
