"""Proofs of the kind `strategy`, built from the nodes that a solver of games has kept."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeVar

from shatterproof.engines.games.shortcuts import Shortcuts
from shatterproof.runtime.bounds import Bounds
from shatterproof_model.games.tree import GameTree, Position
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Label, Poll, Value

N = TypeVar("N")
Rows = list[tuple[Label, Value, N | None]]  # a strategy's node: labels, probabilities and links
Covers = Callable[[Problem, str], bool]  # whether INDUCTION proves that side of the problem
INDUCTION = {"kind": "induction"}


@dataclass(eq=False, slots=True)
class Attack:
    """The replies that the adversary keeps to, each with how it goes on."""

    replies: dict[Label, "Attack | None"]
    odds: dict[Label, Value] | None = None  # of its choices; by default the replies are even

    def rows(self) -> Rows["Attack"]:
        odds = self.odds or dict.fromkeys(self.replies, Fraction(1, len(self.replies)))
        return [(y, odds.get(y, 0), self.replies.get(y)) for y in self.replies | odds]


def post_order(roots: Iterable[N], children: Callable[[N], Iterable[N]]) -> Iterator[N]:
    """Each node after its children, but for those that lead back to it."""
    seen: set[N] = set()
    path: list[tuple[Any, Iterator[N]]] = [(None, iter(roots))]
    while True:
        if (child := next((c for c in path[-1][1] if c not in seen), None)) is not None:
            seen.add(child)
            path.append((child, iter(children(child))))
        elif len(path) == 1:
            return
        else:
            yield path.pop()[0]


def strategy_proof(
    starts: dict[Label, N | None], rows_of: Callable[[N], Rows[N]], poll: Poll
) -> Json:
    """Positions that are played alike share a node. A loop's target gets its number early."""
    entered: dict[N, Rows[N]] = {}
    numbers: dict[N | None, int | None] = {None: None}
    nodes: list[Json] = []
    alike: dict[Json, int] = {}

    def children(place: N) -> Iterator[N]:
        poll()
        entered[place] = rows_of(place)
        return (link for _, _, link in entered[place] if link is not None)

    def number(place: N | None) -> int | None:
        if place not in numbers:
            numbers[place] = len(nodes)
            nodes.append(None)
        return numbers[place]

    for place in post_order(filter(None, starts.values()), children):
        node = tuple((y, str(p), number(link)) for y, p, link in entered.pop(place))
        if place in numbers or node not in alike:
            at = alike[node] = number(place) or 0
            nodes[at] = node
        numbers.setdefault(place, alike[node])
    links = [[start, numbers[place]] for start, place in starts.items()]
    return {"kind": "strategy", "starts": links, "nodes": nodes}


def longest_play(game: GameTree, attack: Json) -> int:
    """The most rounds that an adversary's strategy takes, the forced ones included."""
    shortcuts, [[start, first]] = Shortcuts(game), attack["starts"]
    steps: dict[tuple[int, Position], tuple[bool, list[tuple[int, Position]]]] = {}
    rounds: dict[tuple[int, Position], int] = {}

    def next_places(place: tuple[int, Position]) -> list[tuple[int, Position]]:
        game.poll()
        node, turn = place[0], game.round(place[1])
        if shortcuts.is_forced(turn):
            later = [(node, position) for position in turn.after.values()]
        else:
            rows = attack["nodes"][node]
            later = [(link, turn.after[y]) for y, _, link in rows if link is not None]
        steps[place] = turn.timed, later
        return later

    opening = first, game.opening(start)
    for place in post_order([opening], next_places):
        timed, later = steps.pop(place)
        rounds[place] = timed + max((rounds.get(then, 0) for then in later), default=0)
    return rounds[opening]


def cut_unguided(bounds: Bounds, shortcuts: Shortcuts) -> None:
    """The upper bound that needs no advice."""
    if (most := shortcuts.opening_ceiling(bounds.problem.horizon)) < math.inf:
        unguided = strategy_proof({}, Attack.rows, shortcuts.game.poll)
        bounds.cut_upper(Fraction(most) if bounds.problem.is_fractional else int(most), unguided)
