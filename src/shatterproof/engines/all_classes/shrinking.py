"""The classes one step smaller than a given one."""

import itertools
from collections.abc import Iterator

from shatterproof.engines.all_classes.sizes import Rows, Size, as_rows


def smaller(size: Size, rows: Rows) -> Iterator[tuple[Size, Rows]]:
    """Without one point, function or label. What was mapped to a lost state goes to any other."""

    def merged(rows: Rows, lost: int, kept: int) -> Rows:
        name = [y - (y > lost) for y in (kept if y == lost else y for y in range(size.labels))]
        return as_rows([name[y] for y in row] for row in rows)

    def sized(rows: Rows, labels: int) -> tuple[Size, Rows]:
        return Size(len(rows[0]), len(rows), labels, size.dynamical), rows

    for x in range(size.points if size.points > 1 else 0):
        rest = as_rows(row[:x] + row[x + 1 :] for row in rows)
        if size.dynamical:
            others = (y for y in range(size.points) if y != x)
            yield from (sized(merged(rest, x, y), size.labels - 1) for y in others)
        else:
            yield sized(rest, size.labels)
    for f in range(len(rows) if len(rows) > 1 else 0):
        yield sized(rows[:f] + rows[f + 1 :], size.labels)
    for lost, kept in itertools.permutations(range(0 if size.dynamical else size.labels), 2):
        yield sized(merged(rows, lost, kept), size.labels - 1)
