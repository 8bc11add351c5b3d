"""The kernels as functions of arrays. Classes are indexed by class, function and point."""

import functools
import itertools
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any

import numba
import numpy as np

from shatterproof.engines.all_classes.kernels.kinds import KINDS
from shatterproof.engines.all_classes.kernels.orderly import walk
from shatterproof.engines.all_classes.kernels.values import OPTIONS, evaluate, group
from shatterproof.engines.all_classes.sizes import MAX_FUNCTIONS, Size
from shatterproof.runtime.compiling import prepare
from shatterproof.runtime.run import Stop
from shatterproof.runtime.workers import Flag
from shatterproof_model.problem import MAX_HORIZON

Array = np.ndarray[Any, Any]
Ask = tuple[str, int | None]  # one of KINDS, and a horizon

MEMO_SLOTS = 1 << 16


class _Memo(threading.local):
    def __init__(self) -> None:
        self.slots, self.stamp = np.zeros((MEMO_SLOTS, 3), np.int64), 0


_memo = _Memo()


@functools.cache
def ready() -> Future[None]:
    """Done once the kernels are compiled."""
    return prepare(*_samples())


@functools.cache
def load() -> None:
    """So that the first batch takes no longer than the others."""
    for compiled, *arguments in _samples():
        compiled.compile(tuple(map(numba.typeof, arguments)))


def _samples() -> tuple[tuple[Any, ...], ...]:
    line, grid, cube = (np.zeros((1,) * k, np.int64) for k in (1, 2, 3))
    flag, rows, batch = (np.zeros((1,) * k, np.uint8) for k in (1, 2, 3))
    return (
        (walk, cube, grid, rows, grid, grid, batch, flag),
        (evaluate, batch, grid, grid, grid, grid, 0, grid, flag),
        (group, grid, line, line, line),
    )


def canonical(size: Size, spans: Sequence[tuple[int, int]], most: int, stop: Flag) -> Array:
    """The canonical classes, at `most` so many, whose functions' numbers lie in the spans."""
    worth, depth = _worth(size.points, size.labels, size.dynamical), len(spans)
    out = np.empty((most, depth, size.points), np.uint8)
    rows, work = np.empty(out.shape[1:], np.uint8), np.empty((2, depth), np.int64)
    partings = np.empty((depth + 1, len(worth)), np.int64)
    found = walk(worth, np.array(spans), rows, work, partings, out, np.frombuffer(stop, np.uint8))
    if stop[0]:
        raise Stop
    return out[:found]


def values(classes: Array, labels: int, asks: Sequence[Ask], stop: Flag) -> Array:
    """A row for each class and a column for each ask, in the units of `kinds`."""
    coded = [(KINDS.index(kind), MAX_HORIZON if t is None else t) for kind, t in asks]
    out = np.empty((len(classes), len(asks)), np.int64)
    parts = np.empty((classes.shape[2], labels), np.int64)
    work = np.empty((OPTIONS + 1, 2 * MAX_FUNCTIONS), np.int64)
    stamp, _memo.stamp = _memo.stamp, _memo.stamp + out.size
    table, flag = np.array(coded, np.int64).reshape(-1, 2), np.frombuffer(stop, np.uint8)
    evaluate(classes, table, parts, work, _memo.slots, stamp, out, flag)
    if stop[0]:
        raise Stop
    return out


def distinct(rows: Array) -> tuple[Array, Array]:
    """Where each distinct row first occurs, in order, and for each row which of those it is."""
    firsts, groups = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
    slots = np.zeros(2 << len(rows).bit_length(), np.int64)
    return firsts[: group(rows, slots, firsts, groups)], groups


@functools.lru_cache(2)
def _worth(points: int, labels: int, dynamical: bool) -> Array:
    orders = np.array(list(itertools.permutations(range(points))), np.int64)
    names = orders if dynamical else np.arange(labels)[None]
    worth: Array = labels ** (points - 1 - orders)[:, :, None] * names[:, None, :]
    return worth
