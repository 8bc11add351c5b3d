"""The tables that show the reader a class or a game that is given as data."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shatterproof.words.games import show_move
from shatterproof.words.nodes import whole_rule
from shatterproof_model.captions import text
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.games.tables import MoveTable, ViewTable
from shatterproof_model.problem import Problem

MOST_CELLS = 20_000


class Listing(NamedTuple):
    name: str
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] | None = None  # None if they are too many


def class_listing(cls: FunctionClass) -> Listing | None:
    """None if the class's description says all."""
    if (edges := cls.description.get("edges")) is not None:
        fits = 3 * len(edges) <= MOST_CELLS
        return Listing("The edges", ["from", "to", "weight"], edges if fits else None)
    if not (cls.is_data or cls.table):
        return None
    try:
        by_node = cls.factors and not (cls.circuit or cls.captions.functions)
        return _rules(cls) if by_node else _members(cls)
    except TooLarge:
        return Listing("The members")


def _rules(cls: FunctionClass) -> Listing:
    factors, rows, cells = cls.factors or (), [], 0
    for i, factor in enumerate(factors):
        for rule in factor.rules:
            spelled, size = whole_rule(cls, i, rule)
            if not spelled or (cells := cells + size) > MOST_CELLS:
                return Listing("The rules")
            rows.append([cls.captions.rules[i][rule] if cls.captions.rules else str(rule), spelled])
    return Listing("The rules", ["parameter" if cls.captions.rules else "number", "rule"], rows)


def _members(cls: FunctionClass) -> Listing:
    points = cls.state_count or MOST_CELLS
    if points > MOST_CELLS or points * cls.spaces.count(cls.spaces.everything) > MOST_CELLS:
        return Listing("The members")
    states, word = list(cls.states()), "after" if cls.dynamical else "at"
    rows = [
        [", ".join(cls.captions.member(f)), *(cls.show(cls.apply(f, x)) for x in states)]
        for f in cls.spaces.members(cls.spaces.everything)
    ]
    return Listing("The members", ["member", *(f"{word} {cls.show(x)}" for x in states)], rows)


def game_listings(problem: Problem) -> Iterator[Listing]:
    rules = problem.rules
    if isinstance(rules.view, ViewTable):
        seen = rules.view.seen
        if 2 * len(seen) > MOST_CELLS:
            yield Listing("The views")
        else:
            rows = [[problem.cls.show(x), problem.show(view)] for x, view in seen.items()]
            yield Listing("The views", ["state", "you see"], rows)
    for name, table in (("The losses", rules.loss), ("The replies", rules.feedback)):
        if not isinstance(table, MoveTable):
            continue
        if len(table.rows) * len(table.column) > MOST_CELLS:
            yield Listing(name)
        else:
            rows = [[show_move(problem, m), *map(text, row)] for m, row in table.rows.items()]
            yield Listing(name, ["move", *(f"if {problem.show(y)}" for y in table.column)], rows)
