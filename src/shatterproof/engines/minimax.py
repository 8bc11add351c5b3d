"""The plain solver for a randomized learner, which plays any game to its end.

If a guess's replies leave a randomized learner r_1 >= r_2 >= ... still to pay, the round is worth
the largest (r_1 + ... + r_m + m - 1) / m. docs/reference/measures.md proves it, and each shortcut.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from shatterproof.engines import games
from shatterproof.engines.strategies import Attack, Rows, cut_unguided, post_order, strategy_proof
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.game import Guess, Label, Position, Round
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Value

WARM_UP_HORIZONS = (1, 2)  # cheap lower bounds, in case the time runs out

Odds = dict[Label, Value]


@dataclass(eq=False, slots=True)
class Node:
    """A position with a choice. Its value starts at 0, and rises until it is final."""

    turn: Round
    left: int | None
    after: dict[Label, "Node"] = field(default_factory=dict)
    value: Value = 0
    attack: Attack | None = None  # made as the value last rose, so that it never loops
    final: bool = False


END = Node(Guess({}), 0, final=True)


def round_value(costs: Iterable[Value]) -> Value:
    first, *others = sorted(costs, reverse=True)
    value, total = first, first
    for m, cost in enumerate(others, 2):
        if cost + 1 <= value:
            break
        total += cost + 1
        value = Fraction(total, m)
    return value


def best_guess(turn: Guess, later: dict[Label, Value]) -> tuple[Value, Odds]:
    """The learner levels the costliest replies, and the adversary draws among those."""
    costs = later | {y: later[y] - 1 for y in turn.refunded}
    level = round_value(costs.values()) - 1
    return level + 1, {y: cost - level for y, cost in costs.items() if cost > level}


class Minimax(games.Positions[Node]):
    """Each round is a guess, or the adversary's pick."""

    end = END

    def make(self, position: Position, turn: Round, left: int | None) -> Node:
        return Node(turn, left)

    def solved(self, position: Position, left: int | None) -> Node:
        root, looping = self.at(position, left), []
        for node in post_order([] if root.final else [root], self._unsettled):
            self._rise(node)
            idle = None if isinstance(node.turn, Guess) else node  # a pick that changes nothing
            node.final = all(child.final or child is idle for child in node.after.values())
            looping += [] if node.final else [node]
        while sum(map(self._rise, looping)):
            pass
        for node in looping:
            node.final = True
        return root

    def _unsettled(self, node: Node) -> list[Node]:
        if not node.after:
            left = node.left and node.left - node.turn.timed
            node.after = {y: self.at(after, left) for y, after in node.turn.after.items()}
        return [child for child in node.after.values() if not child.final]

    def _rise(self, node: Node) -> bool:
        self.game.poll()
        value, replies, _ = self._play(node)
        if value <= node.value:
            return False
        node.value, node.attack = value, Attack({y: node.after[y].attack for y in replies})
        return True

    def _play(self, node: Node) -> tuple[Value, Iterable[Label], Odds]:
        """The round's value, the adversary's replies that force it, and the learner's best move."""
        turn, costs = node.turn, {y: child.value for y, child in node.after.items()}
        if not isinstance(turn, Guess):
            [move], worst = turn.moves, max(costs, key=costs.__getitem__)
            return costs[worst], [worst], {move: 1}
        value, odds = best_guess(turn, costs)
        return value, odds, odds

    def moves(self, node: Node) -> Odds:
        """The best learner's distribution at a solved node."""
        return self._play(node)[2]

    def defence(self, node: Node) -> Rows[Node]:
        odds = self.moves(node)
        links = {y: child for y, child in node.after.items() if child is not END}
        return [(y, odds.get(y, 0), links.get(y)) for y in links | odds]


def obstacle(problem: Problem) -> str | None:
    return games.obstacle(problem, randomized=True)


def solve(bounds: Bounds, run: Run) -> None:
    game, horizon = bounds.problem.game(run.poll), bounds.problem.horizon
    minimax = Minimax(game)
    cut_unguided(bounds, game, Fraction)

    def play(rounds: int | None) -> dict[Label, Node | None]:
        openings: dict[Label, Node | None] = {}
        for start in games.starts(game):
            run.poll()
            node = minimax.solved(game.opening(start), rounds)
            openings[start] = None if node is END else node
            if node.value > bounds.lower:
                proof = strategy_proof({start: node.attack}, Attack.rows, run.poll)
                bounds.raise_lower(Fraction(node.value), proof)
        return openings

    try:
        for rounds in WARM_UP_HORIZONS:
            if horizon is None or 2 * rounds < horizon:
                play(rounds)
        openings = play(horizon)
        bounds.cut_upper(Fraction(bounds.lower))
        if len(minimax.nodes) <= run.proof_limit:
            proof = strategy_proof(openings, minimax.defence, run.poll)
            bounds.cut_upper(Fraction(bounds.lower), proof)
    finally:
        run.positions += len(minimax.nodes)
