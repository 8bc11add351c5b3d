"""The symmetries of a game: the renamings of the examples that keep both the class and the loss.

A group is given as the images of the points and of each point's labels, with a column for each
symmetry. The first changes no version space.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from shatterproof.engines.dimensions.automorphisms import Automorphisms
from shatterproof.engines.games.kernels.layout import Array
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.games.tree import GameTree
from shatterproof_model.terms import Poll, State

MAX_ORDER, MAX_IMAGES = 1 << 16, 1 << 21  # past either, a subgroup serves
MAX_CELLS = 1 << 13  # examples, among which symmetries are looked for


def symmetry_group(game: GameTree, losses: Array) -> tuple[Array, Array]:
    """From the symmetries that the class offers."""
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
            if (
                larger := _closure(group, [*generators, generator], len(points), game.poll)
            ) is None:
                break
            group, generators = larger, [*generators, generator]
    images = np.ascontiguousarray(group.T)
    unchanged = np.arange(len(labels), dtype=np.int32)[:, None]
    return images, (images if renames_labels else unchanged.repeat(len(group), axis=1))[None]


def found_group(gives: Array, poll: Poll) -> tuple[Array, Array] | None:
    """From the table alone. These keep only how points split the members, and not the labels."""
    points, labels, _ = gives.shape
    if points * labels > MAX_IMAGES // 8 or np.count_nonzero(gives.any(axis=2)) > MAX_CELLS:
        return None
    columns = [[int.from_bytes(part.tobytes(), "little") for part in column] for column in gives]
    splits = [frozenset(filter(None, column)) for column in columns]
    first_examples: dict[tuple[frozenset[int], int], tuple[int, int]] = {}
    for x, (split, column) in enumerate(zip(splits, columns, strict=True)):
        for y, part in enumerate(column):
            if part:
                first_examples.setdefault((split, part), (x, y))
    number = {cell: place for place, cell in enumerate(first_examples)}
    found = Automorphisms(splits, poll)
    group, generators = np.arange(len(number), dtype=np.int32)[None], list[Array]()
    for permutation in found.generators:
        image = {part: found.parts[to] for part, to in zip(found.parts, permutation, strict=True)}
        split_image = {split: frozenset(map(image.__getitem__, split)) for split in splits}
        generators.append(np.array([number[split_image[s], image[p]] for s, p in number], np.int32))
        if (larger := _closure(group, generators, points * labels, poll)) is None:
            break
        group = larger
    if len(group) == 1:
        return None
    # A label that no member gives is never shown, so it may stand for any other at its point.
    cells = [
        [number[split, part or max(column)] for part in column]
        for split, column in zip(splits, columns, strict=True)
    ]
    point_of, label_of = np.array(list(first_examples.values()), np.int32).T
    images = np.ascontiguousarray(group.T)[cells]
    return np.ascontiguousarray(point_of[images[:, 0]]), label_of[images]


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


def _closure(subgroup: Array, generators: list[Array], images: int, poll: Poll) -> Array | None:
    """Dimino's method, a coset at a time. None if the group has too many `images` in all."""
    as_bytes = np.dtype((np.void, subgroup[0].nbytes))
    cosets, seen = [subgroup], set(subgroup.view(as_bytes).ravel().tolist())
    for coset in cosets:
        poll()
        for generator in generators:
            if generator[coset[0]].tobytes() not in seen:
                if len(seen) + len(coset) > min(MAX_ORDER, MAX_IMAGES // images):
                    return None
                cosets.append(generator[coset])
                seen.update(cosets[-1].view(as_bytes).ravel().tolist())
    return np.concatenate(cosets)
