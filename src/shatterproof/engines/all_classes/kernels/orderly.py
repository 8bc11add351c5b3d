"""Orderly generation: each class once up to renaming, with no memory of the classes before it.

A function's number is its row of images, read as digits. A class is canonical if no renaming makes
its sorted numbers lexicographically smaller. Dropping its last function keeps it so, and therefore
only canonical classes need extending.

For each renaming we keep the *parting*: the least number that is in just one of the class and its
image. In a canonical class it is on the class's side. A new function whose image lies below the
parting makes the image smaller, and one whose image lies above it changes nothing.
"""

from typing import Any

from shatterproof.runtime.compiling import inline, is_raised, kernel

SAME = -1  # the parting under a renaming that maps the class onto itself
SMALLER = -2


@inline
def _image(worth: Any, g: int, rows: Any, f: int) -> int:
    number = 0
    for x in range(rows.shape[1]):
        number += worth[g, x, rows[f, x]]
    return number


@inline
def _parting(worth: Any, g: int, rows: Any, numbers: Any, count: int, images: Any) -> int:
    for f in range(count):
        image, place = _image(worth, g, rows, f), f
        while place and images[place - 1] > image:
            images[place] = images[place - 1]
            place -= 1
        images[place] = image
    for f in range(count):
        if images[f] != numbers[f]:
            return SMALLER if images[f] < numbers[f] else numbers[f]
    return SAME


@kernel
def walk(worth: Any, spans: Any, rows: Any, work: Any, partings: Any, out: Any, stop: Any) -> int:
    """Write the canonical classes whose f-th number is in spans[f] to `out`, and count them.

    worth[g, x, y] is what the image y at x adds to a function's number after the renaming g.
    """
    renamings, points, labels = worth.shape
    numbers, images, size = work[0], work[1], len(spans)
    for g in range(renamings):
        partings[0, g] = SAME
    found, depth, numbers[0] = 0, 0, spans[0, 0] - 1
    while depth >= 0 and not is_raised(stop):
        numbers[depth] += 1
        number = rest = numbers[depth]
        if number >= spans[depth, 1]:
            depth -= 1
            continue
        for x in range(points - 1, -1, -1):
            rows[depth, x] = rest % labels
            rest //= labels
        parting = SAME
        for g in range(renamings):
            image, parting = _image(worth, g, rows, depth), partings[depth, g]
            if parting == SAME:
                parting = SMALLER if image < number else SAME if image == number else number
            elif image < parting:
                parting = SMALLER
            elif image == parting:
                parting = _parting(worth, g, rows, numbers, depth + 1, images)
            if parting == SMALLER:
                break
            partings[depth + 1, g] = parting
        if parting == SMALLER:
            continue
        if depth + 1 < size:
            depth += 1
            numbers[depth] = max(number, spans[depth, 0] - 1)
        else:
            for f in range(size):
                for x in range(points):
                    out[found, f, x] = rows[f, x]
            found += 1
    return found
