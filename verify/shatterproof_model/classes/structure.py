"""The structure that a class given as data says it has. Every part is tested before it is offered.

`shatterproof.inputs.structure` finds it, with code of its own, so one slip proves nothing false.
"""

from collections.abc import Collection, Sequence
from typing import cast

from shatterproof_model.classes.base import FunctionClass, read_vector
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.keys import Key, with_defaults
from shatterproof_model.spaces import TabledFactor, set_bits
from shatterproof_model.terms import Json, Vector

KEYS = {
    "interchangeable": Key(bool, default=False),
    "monotone": Key(bool, default=False),
    "symmetries": Key(list, default=[]),
}
MAX_SYMMETRIES = 256
MAX_TESTED_CELLS = 1 << 22  # of a class whose nodes are not independent


def adopt(cls: FunctionClass, structure: Json) -> None:
    """Have the class offer this structure, or raise InputError if it lacks some of it."""
    if structure is None:
        return
    stated, n = with_defaults("a structure", KEYS, structure), cls.n
    if len(stated["symmetries"]) > MAX_SYMMETRIES:
        raise TooLarge(f"a structure may list at most {MAX_SYMMETRIES} symmetries")
    listed = [read_vector(raw, "a symmetry", n, range(2 * n)) for raw in stated["symmetries"]]
    tested = list(listed)
    if stated["interchangeable"] and n > 1:  # a swap and a rotation generate every permutation
        tested += [(2, 0, *range(4, 2 * n, 2)), (*range(2, 2 * n, 2), 0)]
    factors = cast(Sequence[TabledFactor] | None, cls.factors)
    rows = image_numbers(cls) if tested and cls.dynamical and not factors else set()
    for symmetry in tested:
        if not _is_renaming(cls, symmetry) or not (
            _keeps_rules(factors, symmetry) if factors else _keeps_rows(cls, rows, symmetry)
        ):
            raise InputError(f"the class does not have the symmetry {brief(list(symmetry))}")
    if stated["monotone"] and not (
        factors and set(cls.values) == {2} and all(map(_is_monotone, set(factors)))
    ):
        raise InputError("the class is not a monotone network of independent bits")
    cls.interchangeable_nodes, cls.monotone = stated["interchangeable"], stated["monotone"]
    cls.symmetries = listed


def _is_renaming(cls: FunctionClass, symmetry: Vector) -> bool:
    sources = [entry >> 1 for entry in symmetry]
    alike = tuple(cls.values[j] for j in sources) == cls.values
    return cls.dynamical and alike and len(set(sources)) == cls.n


def _keeps_rules(factors: Sequence[TabledFactor], symmetry: Vector) -> bool:
    """With g the symmetry: for each rule f of node i, x -> f(g x) is g's image of a rule."""
    for factor, entry in zip(factors, symmetry, strict=True):
        source = factors[entry >> 1]
        reader = {symmetry[j] >> 1: place for place, j in enumerate(factor.inputs)}
        if reader.keys() != set(source.inputs):
            return False
        patterns = [0]  # of this node's inputs in g x, for each pattern of the source's in x
        for place in map(reader.__getitem__, source.inputs):
            values = range(factor.radices[place])[
                :: -1 if symmetry[factor.inputs[place]] & 1 else 1
            ]
            patterns = [p + v * factor.strides[place] for v in values for p in patterns]
        cells = b"".join(factor.cells[pattern :: len(patterns)] for pattern in patterns)
        if entry & 1:
            cells = cells.translate(bytes(range(factor.values))[::-1].ljust(256))
        count = len(factor.tables)
        if {cells[rule::count] for rule in range(count)} != set(source.tables):
            return False
    return True


def image_numbers(cls: FunctionClass) -> set[Vector]:
    """Each function, as the numbers of its images, or as its labels."""
    spaces, columns = cls.spaces, []
    if spaces.count(spaces.everything) * (cls.state_count or 0) > MAX_TESTED_CELLS:
        raise TooLarge(f"a symmetry of more than {MAX_TESTED_CELLS} cells cannot be tested")
    members = list(set_bits(spaces.everything))
    for x in cls.states():
        column: dict[int, int] = {}
        for y, part in spaces.successors(spaces.everything, x):
            number = cls.index(y) if cls.dynamical else cast(int, y)
            column |= dict.fromkeys(set_bits(part), number)
        columns.append(list(map(column.__getitem__, members)))
    return set(zip(*columns, strict=True))


def _keeps_rows(cls: FunctionClass, rows: Collection[Vector], symmetry: Vector) -> bool:
    """For each function f, some function h has h(x) = g(f(g^-1 x))."""
    moved = [cls.index(cls.renamed(symmetry, x)) for x in cls.states()]
    back = sorted(range(len(moved)), key=moved.__getitem__)
    return all(tuple([moved[row[x]] for x in back]) in rows for row in rows)


def _is_monotone(factor: TabledFactor) -> bool:
    count, on = 1 << len(factor.inputs), []
    for pattern in range(count):
        on.append(int.from_bytes(factor.cells[pattern::count], "little"))
        lesser = (on[pattern ^ 1 << place] for place in set_bits(pattern)) if pattern else ()
        if any(rules & ~on[pattern] for rules in lesser):
            return False
    return True
