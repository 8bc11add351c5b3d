"""Paths: one choice for each branching."""

import functools
import itertools
import os
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from shatterproof.engines.games.strategies import post_order
from shatterproof.runtime.output import PathLike
from shatterproof_model.errors import InputError, brief
from shatterproof_verify.proofs.strategy import Visit
from shatterproof_verify.shell.lines import Lines, StrategyLine, step_text

DEFAULT_COUNT = 100
SHUFFLED_BITS = 64  # distinct in these first bits, so memory does not grow with k


def draw_paths(k: int, count: int | None, rng: random.Random) -> Iterator[str]:
    """Distinct, uniformly random paths. A larger count only adds paths at the end."""
    head = min(k, SHUFFLED_BITS)
    limit = f"a lower bound of {k} has only {1 << head}" if k == head else "the limit is 2^64"
    heads = _distinct(1 << head, count, rng, limit)
    return (bin((1 << head | n) << k - head | rng.getrandbits(k - head))[3:] for n in heads)


def _fitted(count: int | None, total: int, limit: str) -> int:
    if count is None:
        count = min(DEFAULT_COUNT, total)
    if count < 1:
        raise InputError(f"the count must be at least 1, not {count}")
    if count > total:
        raise InputError(f"cannot draw {count} distinct paths: {limit}")
    return count


def _distinct(total: int, wanted: int | None, rng: random.Random, limit: str) -> Iterator[int]:
    count = _fitted(wanted, total, limit)

    def shuffled() -> Iterator[int]:
        moved: dict[int, int] = {}  # a Fisher-Yates shuffle that stores only what has moved
        for i in range(count):
            j = rng.randrange(i, total)
            number, moved[j] = moved.get(j, j), moved.pop(i, i)
            yield number

    return shuffled()


class Paths:
    """A strategy's paths, numbered in order."""

    def __init__(self, lines: Lines) -> None:
        self.root, self.counts = lines.root.visit, dict[Visit, int]({None: 1})
        self.below = functools.cache(lambda visit: list(lines.branches(visit).values()))
        for visit in post_order(filter(None, [self.root]), lambda v: filter(None, self.below(v))):
            self.counts[visit] = sum(self.counts[then] for then in self.below(visit))
        self.count = self.counts[self.root]

    def numbered(self, number: int) -> str:
        path, visit = "", self.root
        while below := self.below(visit):
            choice = 0
            while number >= self.counts[below[choice]]:
                number, choice = number - self.counts[below[choice]], choice + 1
            path, visit = path + step_text(choice) * (len(below) > 1), below[choice]
        return path


def _walks(lines: Lines, rng: random.Random) -> Iterator[str]:
    """Every path once, by even steps. This needs no count of them, so it visits no other node."""
    spent: set[str] = set()
    while "" not in spent:
        path, visit = "", lines.root.visit
        while below := list(lines.branches(visit).values()):
            steps = {path + step_text(i) * (len(below) > 1): then for i, then in enumerate(below)}
            if not (fresh := [step for step in steps if step not in spent]):
                break
            visit = steps[path := rng.choice(fresh)]
        else:
            yield path
        spent.add(path)


def strategy_lines(
    lines: Lines, count: int | None, paths: PathLike | Iterable[str] | None, rng: random.Random
) -> Iterable[StrategyLine]:
    if paths is None and lines.proof["kind"] == "induction":
        walked = list(itertools.islice(_walks(lines, rng), max(count or DEFAULT_COUNT, 1)))
        _fitted(count, len(walked), f"the strategy has only {len(walked)}")
        return map(lines.follow, walked)
    if paths is None:
        every = Paths(lines)
        numbers = _distinct(every.count, count, rng, f"the strategy has only {every.count}")
        return map(lines.follow, map(every.numbered, numbers))
    found = []
    for place, path in _numbered(paths):
        try:
            found.append(lines.follow(str(path)))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return found


def _numbered(paths: PathLike | Iterable[str]) -> list[tuple[str, str]]:
    """The paths in a file, one to a line, or in a list, each with its place."""
    if isinstance(paths, str | os.PathLike):
        try:
            lines = Path(paths).read_text(encoding="utf-8-sig").splitlines()
        except (OSError, UnicodeError) as error:
            reason = getattr(error, "strerror", None) or "it is not UTF-8 text"
            raise InputError(f"cannot read {paths}: {reason}") from None
        stripped = ((f"{paths}, line {i}", line.strip()) for i, line in enumerate(lines, 1))
        numbered = [(place, line) for place, line in stripped if line]
    else:
        numbered = [(f"path {i}", path) for i, path in enumerate(paths, 1)]
    if not numbered:
        raise InputError("there are no paths to follow")
    return numbered


def given_paths(k: int, paths: PathLike | Iterable[str]) -> list[str]:
    """All are checked before any is used."""
    numbered = _numbered(paths)
    for place, path in numbered:
        if type(path) is not str or path.strip("01"):
            raise InputError(f"{place}: a path is a string of 0s and 1s, not {brief(path)}")
        if len(path) != k:
            raise InputError(f"{place}: a path needs {k} bits, one per branching, not {len(path)}")
    return [path for _, path in numbered]
