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
    """The entries of a threshold matrix that are not 0. The matrix may be outside the class."""
    n, rows = cls.n, raw.tolist() if hasattr(raw, "tolist") else raw
    is_plain = type(rows) in (list, tuple) and {*map(type, rows)} <= {list, tuple}
    if cls.own_member or not is_plain or {len(rows), *map(len, rows)} != {n}:
        rows = read_witness(cls, raw)
    found = {}
    for i, row in enumerate(rows):
        for j in itertools.islice(itertools.compress(itertools.count(), row), n - row.count(0)):
            found[i * n + j] = row[j]
    return dict(zip(found, _integers(list(found.values())), strict=True))


def _parameter_bits(cls: FunctionClass, count: int, given: list[int]) -> Function:
    """Integers may stand for their bits, unless the count leaves that in doubt."""
    declared = [(w, low) for _, entries, w, low in cls.captions.bits for _ in range(entries)]
    if len(declared) == len(given) != count == sum(width for width, _ in declared):
        bits = []
        for value, (width, low) in zip(given, declared, strict=True):
            if not 0 <= value - low < 1 << width:
                raise InputError(f"{value} is outside its parameter's range")
            bits += [value - low >> place & 1 for place in range(width)]
        return tuple(bits)
    if len(given) != count:
        raise InputError(f"it has {len(given)} numbers, and the circuit {count} parameter bits")
    if strays := set(given) - {0, 1}:
        raise InputError(f"a parameter bit must be 0 or 1, not {min(strays)}")
    return tuple(given)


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
    items = _plain(raw)
    items = items if type(items) is list else [items]
    while (kinds := set(map(type, items))) - {int}:
        if list not in kinds:
            stray = next(item for item in items if type(item) is not int)
            raise InputError(f"{brief(stray)} is not an integer")
        items = list(itertools.chain.from_iterable(x if type(x) is list else [x] for x in items))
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
