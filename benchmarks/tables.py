"""Tables of several shapes for the Littlestone dimension. Most are drawn from the seed."""

import itertools
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

Rows = list[Sequence[object]]


def write(path: Path, rows: Rows, states: Iterable[object] = ()) -> None:
    header = ["function", *(states or range(len(rows[0])))]
    lines = [header, *([f"f{f}", *row] for f, row in enumerate(rows))]
    path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))


def drawn(seed: int, functions: int, points: int, weights: Sequence[int]) -> Rows:
    """Each cell is a label drawn with these weights."""
    rng = random.Random(seed)
    return [rng.choices(range(len(weights)), weights, k=points) for _ in range(functions)]


def threshold_functions() -> Rows:
    """All 1,882 of 4 variables."""
    points = list(itertools.product((0, 1), repeat=4))
    vectors = itertools.product(range(-3, 4), repeat=4)
    sums = [[sum(itertools.compress(w, x)) for x in points] for w in vectors]
    return sorted({tuple(int(s >= t) for s in row) for row in sums for t in (*row, max(row) + 1)})


def write_tables(folder: Path, seed: int) -> None:
    write(folder / "labels.csv", drawn(seed, 1000, 40, [1] * 6))
    write(folder / "twenty-labels.csv", drawn(seed, 1500, 60, [1] * 20))
    write(folder / "three-labels.csv", drawn(seed, 1500, 16, [1] * 3))
    write(folder / "sparse.csv", drawn(seed, 600, 24, [4, 1]))
    write(folder / "maps.csv", drawn(seed, 20_000, 50, [1] * 50))
    write(folder / "thresholds.csv", thresholds := threshold_functions())
    write(folder / "some-thresholds.csv", random.Random(seed).sample(thresholds, 1800))
    states = ["".join(bits) for bits in itertools.product("01", repeat=7)]
    orders = itertools.permutations(range(7))
    permuted: Rows = [["s" + "".join(x[i] for i in order) for x in states] for order in orders]
    write(folder / "permutations.csv", permuted, ["s" + x for x in states])
    write(folder / "path.csv", [[*range(1, 20_000), last] for last in (19_998, 19_999)])
