"""How the checker refuses: every rejection names the broken rule and the place."""

from shatterproof_model.errors import brief
from shatterproof_model.terms import Json


class Rejected(Exception):
    """The checker does not accept a certificate."""

    def __init__(self, rule: str, detail: str) -> None:
        super().__init__(rule, detail)
        self.rule, self.detail = rule, detail

    def __str__(self) -> str:
        return f"{self.rule}: {self.detail}"


def require(condition: object, rule: str, detail: str) -> None:
    if not condition:
        raise Rejected(rule, detail)


def fields(raw: Json, place: str, *names: str) -> list[Json]:
    """The values of an object that has exactly these fields."""
    if type(raw) is not dict or raw.keys() != set(names):
        raise Rejected("format", f"{place} must be an object with the fields {', '.join(names)}")
    return [raw[name] for name in names]


def items(raw: Json, place: str, length: int | None = None) -> list[Json]:
    if type(raw) is not list or length not in (None, len(raw)):
        size = "" if length is None else f" of {length} items"
        raise Rejected("format", f"{place} must be a list{size}")
    return raw


def whole(raw: Json, place: str, below: int | None = None) -> int:
    """A whole number from 0 up. JSON's true and 1.0 are not whole numbers."""
    if type(raw) is not int or raw < 0 or (below is not None and raw >= below):
        limit = "" if below is None else f" below {below}"
        raise Rejected("format", f"{place} must be a whole number{limit}, not {brief(raw)}")
    return raw
