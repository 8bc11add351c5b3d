"""Read a member of a class as its user would write it."""

import functools
import itertools
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.places import Filling
from shatterproof_model.errors import InputError, brief
from shatterproof_model.terms import Function


class Parameters:
    """Those that a plain class or one node was given. `rows[k]` is what parameter k does."""

    def __init__(self, given: Sequence[Any], rows: Iterable[Hashable]) -> None:
        first: dict[Hashable, int] = {}
        self.given, self.numbers = given, [first.setdefault(row, len(first)) for row in rows]

    @functools.cached_property
    def _by_value(self) -> dict[Hashable, int]:
        return dict(zip(map(_frozen, self.given), self.numbers, strict=True))

    def number(self, parameter: Any, whose: str) -> int:
        """Its number among the parameters that differ in what they do."""
        if (number := self._by_value.get(_frozen(parameter))) is None:
            raise InputError(f"{brief(parameter)} is not a parameter of {whose}")
        return number


class OfFunctions:
    """`rows` are the distinct functions. They are needed if the class became a network."""

    def __init__(self, parameters: Parameters, rows: Sequence[Sequence[int]] = ()) -> None:
        self.parameters, self.rows = parameters, rows

    def __call__(self, cls: FunctionClass, parameter: Any) -> Function:
        number = self.parameters.number(parameter, "the class")
        if not cls.factors:
            return cls.members()[number]
        space, states = cls.spaces.everything, list(cls.states())
        for x, y in zip(states, self.rows[number], strict=True):
            space = cls.spaces.narrow(space, x, states[y])
        return cls.spaces.witness(space)


class OfNodes:
    def __init__(self, nodes: Sequence[Parameters]) -> None:
        self.nodes = nodes

    def __call__(self, cls: FunctionClass, parameters: Any) -> Function:
        if len(listed := _listed(parameters)) != cls.n:
            raise InputError(f"it needs {cls.n} parameters, one for each node, not {len(listed)}")
        pairs = enumerate(zip(self.nodes, listed, strict=True))
        return tuple([known.number(own, f"node {i}") for i, (known, own) in pairs])


def read_witness(cls: FunctionClass, raw: Any) -> Function:
    """Raises InputError. A circuit's requirements are not tested here."""
    if cls.own_member:
        return cls.own_member(cls, raw)
    if cls.circuit:
        return _parameter_bits(cls, cls.circuit.parameter_bits, _integers(raw))
    return cls.function(_plain(raw))


def read_weights(cls: FunctionClass, raw: Any) -> Filling:
    """The entries of a threshold matrix that are not 0, sooner than `read_witness` gives them."""
    weights, rows = cls.weights, raw.tolist() if hasattr(raw, "tolist") else raw
    assert weights
    is_plain = type(rows) in (list, tuple) and {*map(type, rows)} <= {list, tuple}
    found = None
    if is_plain and not cls.own_member and {len(rows), *map(len, rows)} == {cls.n}:
        found = _nonzero(rows)
        for (i, j), weight in found.items():
            is_mirrored = not weights.symmetric or found.get((j, i)) == weight
            if not (type(weight) in (int, bool) and weights.allows(i, j, weight) and is_mirrored):
                found = None
                break
    if found is None:
        found = _nonzero(read_witness(cls, raw))
    return {i * cls.n + j: int(weight) for (i, j), weight in found.items()}


def _nonzero(rows: Sequence[Sequence[Any]]) -> dict[tuple[int, int], Any]:
    found = {}
    for i, row in enumerate(rows):
        columns = itertools.compress(itertools.count(), row)
        for j in itertools.islice(columns, len(row) - row.count(0)):  # so a sparse row ends early
            found[i, j] = row[j]
    return found


def _parameter_bits(cls: FunctionClass, count: int, given: list[int]) -> Function:
    """Integers may stand for their bits, unless the count leaves that in doubt."""
    declared = [] if len(given) == count else _declared(tuple(map(tuple, cls.captions.bits)))
    if len(declared) == len(given) != count == sum(width for width, _ in declared):
        bits = list[int]()
        for value, (width, low) in zip(given, declared, strict=True):
            if not 0 <= value - low < 1 << width:
                raise InputError(f"{value} is outside its parameter's range")
            bits += _digits(value - low, width)
        return tuple(bits)
    if len(given) != count:
        raise InputError(f"it has {len(given)} numbers, and the circuit {count} parameter bits")
    if strays := set(given) - {0, 1}:
        raise InputError(f"a parameter bit must be 0 or 1, not {min(strays)}")
    return tuple(given)


@functools.lru_cache(1)
def _declared(declarations: tuple[tuple[str, int, int, int], ...]) -> list[tuple[int, int]]:
    """The width and the least value of each parameter."""
    return [(width, low) for _, entries, width, low in declarations for _ in range(entries)]


@functools.lru_cache(1 << 12)
def _digits(number: int, width: int) -> tuple[int, ...]:
    return tuple([number >> place & 1 for place in range(width)])


def _listed(raw: Any) -> list[Any]:
    """A set or a dictionary has no order that the user chose."""
    if not isinstance(raw, Iterable) or isinstance(raw, str | set | frozenset | Mapping):
        raise InputError(f"expected a list, not {brief(raw)}")
    return list(raw)


def _plain(raw: Any) -> Any:
    """In lists of Python's integers, wherever an entry is one."""
    if hasattr(raw, "tolist"):
        whole = hasattr(raw, "astype") and raw.dtype.kind in "bf" and (raw == raw.round()).all()
        raw = (raw.astype(int) if whole and (abs(raw) < 1 << 53).all() else raw).tolist()
    if isinstance(raw, int) or (isinstance(raw, float) and raw.is_integer()):
        return int(raw)
    if isinstance(raw, str) or not isinstance(raw, Iterable):
        return raw
    items = _listed(raw)
    kinds = set(map(type, items))
    if kinds <= {int, bool}:
        return list(map(int, items)) if bool in kinds else items
    return list(map(_plain, items))


def _integers(raw: Any) -> list[int]:
    """The entries of lists nested in any way."""
    items = [raw]
    while (kinds := set(map(type, items))) - {int}:
        if kinds <= {list, tuple}:
            items = list(itertools.chain.from_iterable(items))
        elif kinds <= {int, list, tuple}:
            items = [entry for x in items for entry in ([x] if type(x) is int else x)]
        else:
            items = list(map(_plain, items))
            if strays := [item for item in items if type(item) not in (int, list)]:
                raise InputError(f"{brief(strays[0])} is not an integer")
    return items


def _frozen(value: Any) -> Hashable:
    """A list stands for the tuple of its items. What cannot be hashed goes by its repr."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple | range):
        return tuple(map(_frozen, value))
    if isinstance(value, set | frozenset):
        return frozenset(value)
    if isinstance(value, Mapping):
        return Mapping, frozenset((key, _frozen(item)) for key, item in value.items())
    return value if isinstance(value, Hashable) else (Hashable, repr(value))
