"""The classes that stand in for "any class": every tiny one, and seeded random ones."""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence

from shatterproof.engines.all_classes.listing import every_class
from shatterproof.engines.all_classes.sizes import Size
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.families import load_class

RANDOM_CLASSES = 40

Rows = Sequence[tuple[int, ...]]


def tiny(seed: int) -> Iterator[Rows]:
    """Every class on 1 or 2 states, and every class of 1 or 2 functions on 3, up to renaming."""
    for states, most in ((1, 1), (2, 4), (3, 2)):
        for functions in range(1, most + 1):
            yield from every_class(Size(states, functions, states, dynamical=True))


def tiny_classifiers(seed: int) -> Iterator[Rows]:
    """Every class of functions from 1, 2 or 3 points to {0, 1}."""
    for points in (1, 2, 3):
        functions = list(itertools.product((0, 1), repeat=points))
        for size in range(1, len(functions) + 1):
            yield from itertools.combinations(functions, size)


def random_maps(seed: int) -> Iterator[Rows]:
    draw = random.Random(seed)
    for _ in range(RANDOM_CLASSES):
        states = draw.randint(3, 5)
        yield _random_rows(draw, states, states, draw.randint(3, 24))


def random_classifiers(seed: int) -> Iterator[Rows]:
    draw = random.Random(seed)
    for _ in range(RANDOM_CLASSES):
        yield _random_rows(draw, draw.randint(4, 10), 2, draw.randint(3, 100))


SAMPLES: dict[str, Callable[[int], Iterator[Rows]]] = {
    "tiny": tiny,
    "random": random_maps,
    "tiny-classifiers": tiny_classifiers,
    "random-classifiers": random_classifiers,
}


def sample_classes(name: str, seed: int) -> list[FunctionClass]:
    classes = []
    for number, rows in enumerate(SAMPLES[name](seed), 1):
        cls = load_class(
            {
                "family": "table",
                "states": [str(x) for x in range(len(rows[0]))],
                "names": [f"f{f}" for f in range(len(rows))],
                "rows": [list(map(str, row)) for row in rows],
            }
        )
        spelled = " ".join("".join(map(str, row)) for row in rows)
        cls.source = f"{name} {{{spelled}}}" if name.startswith("tiny") else f"{name} #{number}"
        classes.append(cls)
    return classes


def _random_rows(draw: random.Random, points: int, labels: int, count: int) -> Rows:
    """Each point has its own bias, so that some are nearly forced and others are free."""
    biases = [[draw.random() ** 3 for _ in range(labels)] for _ in range(points)]
    columns = [draw.choices(range(labels), bias, k=count) for bias in biases]
    return sorted(set(zip(*columns, strict=True)))
