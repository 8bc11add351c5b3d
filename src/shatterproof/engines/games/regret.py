"""The regrets, by backward induction, with two rules that the general solver lacks.

Replies that differ by a swap of twin nodes are played once. In the last round, only the number k of
states that the leaders predict matters, and the round is worth 1 - 1/k.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any

from shatterproof.engines.games.positions import MASKS_PER_REGRET
from shatterproof.engines.games.randomized import round_value
from shatterproof.engines.games.shortcuts import Shortcuts
from shatterproof.engines.games.strategies import Rows, cut_unguided, post_order, strategy_proof
from shatterproof.engines.limits import capacity
from shatterproof.engines.symmetry import Kinds, all_alike, orbit_of, parted
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.games.tree import GameTree, Position
from shatterproof_model.terms import State, Value

Standing = tuple[Any, int, Kinds]  # a position or the last predictions, and the rounds left


@dataclass(eq=False, slots=True)
class RegretNode:
    standing: Standing
    value: Value | None = None
    costs: list[tuple["RegretNode", bool]] = field(
        default_factory=list
    )  # each reply, and its refund


class Induction:
    """Remembers the positions with two rounds left or more."""

    def __init__(self, game: GameTree) -> None:
        self.game, self.room = game, capacity(game.listed.everything) // MASKS_PER_REGRET
        self.shortcuts = Shortcuts(game)
        self.nodes: dict[tuple[Position, int], RegretNode] = {}
        self.last = cache(self._last)
        self.worth = cache(_worth)  # near the end, few sets of replies occur

    def solved(self, position: Position, left: int, kinds: Kinds) -> RegretNode:
        root = self._node(position, left, kinds)
        for node in post_order([root] if root.value is None else [], self._unsolved):
            costs = sorted(node.costs, key=lambda cost: (id(cost[0]), cost[1]))
            node.value = (self.worth if node.standing[1] == 2 else _worth)(tuple(costs))
        return root

    def _node(self, position: Position, left: int, kinds: Kinds) -> RegretNode:
        if left == 1:
            leaders, predictions = position.standings[0][1], self.game.successors(position)
            return self.last(tuple([y for y, members in predictions.items() if members & leaders]))
        if left == 0 or self.shortcuts.is_over(kept := self.shortcuts.contenders(position, left)):
            return self.last(())
        if (node := self.nodes.get((kept, left))) is None:
            self.room -= len(self.game.answers) + len(kept.standings)
            if self.room < 0:
                raise TooLarge("the game has too many positions to keep in memory")
            node = self.nodes[kept, left] = RegretNode((kept, left, kinds))
        return node

    def _last(self, predictions: tuple[State, ...]) -> RegretNode:
        self.room -= 1 + len(predictions) // 64
        return RegretNode((predictions, 1, ()), 1 - Fraction(1, len(predictions) or 1))

    def _replies(self, node: RegretNode) -> Iterator[tuple[State, bool, Standing]]:
        position, left, kinds = node.standing
        turn = self.game.round(position)
        for y, after in turn.after.items():
            yield y, y in turn.refunds, (after, left - 1, kinds and parted(kinds, y))

    def _unsolved(self, node: RegretNode) -> list[RegretNode]:
        alike: dict[object, RegretNode] = {}
        for y, refunded, after in self._replies(node):
            if (orbit := orbit_of(node.standing[2], y)) not in alike:
                alike[orbit] = self._node(*after)
            node.costs.append((alike[orbit], refunded))
        return [child for child in alike.values() if child.value is None]

    def attack(self, node: RegretNode) -> Rows[RegretNode]:
        """The adversary draws among the replies that the learner's best move makes level."""
        if node.standing[1] == 1:
            return [(y, Fraction(1, len(node.standing[0])), None) for y in node.standing[0]]
        level, drawn = (node.value or 0) - 1, {}
        for (y, refunded, after), (alike, _) in zip(self._replies(node), node.costs, strict=True):
            if _cost(alike, refunded) > level:
                drawn[y] = self.solved(*after) if alike.value else None
        return [(y, Fraction(1, len(drawn)), child) for y, child in drawn.items()]


def _cost(child: RegretNode, refunded: bool) -> Value:
    return (child.value or 0) - 1 if refunded else child.value or 0


def _worth(replies: tuple[tuple[RegretNode, bool], ...]) -> Value:
    return round_value(_cost(child, refunded) for child, refunded in replies)


def solve(bounds: Bounds, run: Run) -> None:
    game, horizon = bounds.problem.game(run.poll), bounds.problem.horizon or 0
    induction, alike = Induction(game), all_alike(game.cls)
    cut_unguided(bounds, induction.shortcuts)
    try:
        # Each shorter game costs little beside the next, and is a lower bound if time runs out.
        for rounds in (horizon >> halvings for halvings in reversed(range(horizon.bit_length()))):
            openings = {
                x: induction.solved(game.opening(x), rounds, alike and parted(alike, x))
                for x in induction.shortcuts.starts()
            }
            start, node = max(openings.items(), key=lambda opening: opening[1].value or 0)
            value, affordable = Fraction(node.value or 0), len(induction.nodes) <= run.proof_limit
            if rounds == horizon:
                bounds.cut_upper(value, {"kind": "induction"} if affordable else None)
            if value > bounds.lower:
                proof = strategy_proof({start: node}, induction.attack, run.poll)
                bounds.raise_lower(value, proof)
    finally:
        run.positions += len(induction.nodes)
