"""The solver for a randomized learner, which plays any game to its end.

A round is a matrix game. A guess whose replies leave r_1 >= r_2 >= ... still to pay is
worth the largest (r_1 + ... + r_m + m - 1) / m. docs/proofs/checker.md proves each shortcut.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from shatterproof.engines.games import positions
from shatterproof.engines.games.matrix import solve_matrix
from shatterproof.engines.games.strategies import Attack, Rows, cut_unguided, strategy_proof
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.games.rounds import Pick, Round
from shatterproof_model.games.tree import Position
from shatterproof_model.terms import Label, Value

WARM_UP_HORIZONS = (1, 2)  # cheap lower bounds, in case the time runs out
SPARE_SWEEPS = 32  # a value that rises for longer is taken to be a limit, which may be irrational
MAX_DENOMINATOR = 10**1900  # a certificate cannot spell a much longer fraction
GRID = 10**9  # from then on, values are rounded down to so many parts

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
    moves: Collection[Label] | None = None  # the learner's, if the adversary's waiting bars some


class Solution(NamedTuple):
    value: Value
    moves: Odds
    choices: Odds


END = Node(Pick({}), 0, final=True)


def round_value(costs: Iterable[Value]) -> Value:
    first, *others = sorted(costs, reverse=True)
    value, total = first, first
    for m, cost in enumerate(others, 2):
        if cost + 1 <= value:
            break
        total += cost + 1
        value = Fraction(total, m)
    return value


def _rounded_down(value: Value) -> Value:
    return Fraction(value * GRID // 1, GRID)


def best_guess(turn: Round, later: dict[Label, Value]) -> Solution:
    """The learner levels the costliest replies, and the adversary draws among those."""
    costs = later | {y: later[y] - refund for y, refund in turn.refunds.items()}
    level = round_value(costs.values()) - 1
    moves = {y: cost - level for y, cost in costs.items() if cost > level}
    return Solution(level + 1, moves, dict.fromkeys(moves, Fraction(1, len(moves))))


class RandomizedSolver(positions.Positions[Node]):
    end = END
    is_exact = True  # otherwise the values are only lower bounds

    def make(self, position: Position, turn: Round, left: int | None) -> Node:
        return Node(turn, left)

    def solved(self, position: Position, left: int | None) -> Node:
        root = self.at(position, left)
        for loop in self._loops(root):
            self._settle(loop)
        return root

    def _loops(self, root: Node) -> Iterator[list[Node]]:
        """The sets of open nodes that lead to each other, each after all that it leads to."""
        places: dict[Node, int] = {}  # in `waiting`
        waiting: list[Node] = []
        heads: list[int] = []  # where each set that is not yet known to be part of another begins
        path: list[tuple[Node, Iterator[Node]]] = [(END, iter([root]))]
        while path:
            node, children = path[-1]
            if (child := next((c for c in children if not c.final), None)) is None:
                path.pop()
                if path and heads[-1] == places[node]:
                    first = heads.pop()
                    loop, waiting[first:] = waiting[first:], []
                    yield loop[::-1]
            elif child in places:
                while heads[-1] > places[child]:
                    heads.pop()
            else:
                heads.append(places.setdefault(child, len(waiting)))
                waiting.append(child)
                left = child.left and child.left - child.turn.timed
                child.after = {y: self.at(after, left) for y, after in child.turn.after.items()}
                path.append((child, iter(child.after.values())))

    def _settle(self, loop: list[Node]) -> None:
        if len(loop) == 1 and loop[0] not in loop[0].after.values():
            self._rise(loop[0])
        else:
            self._bar_risky_moves(loop)
            rises = (sum(map(self._rise, loop)) for _ in range(len(loop) + SPARE_SWEEPS))
            if all(rises):
                self.is_exact = False
        for node in loop:
            node.final = True

    def _bar_risky_moves(self, loop: list[Node]) -> None:
        """A move that costs anything while the adversary can go round would cost it for ever."""
        if not (self.game.rules.errors or self.game.rules.proper):
            return
        steady = {node: self._steady_choices(node) for node in loop}
        for node in (node for node in loop if node.turn.timed):
            turn, waits = node.turn, []
            for choice, first in steady[node].items():
                reached, seen = [first], {first}
                for other in reached:
                    fresh = set() if node in seen else set(steady[other].values()) - seen
                    reached += fresh
                    seen |= fresh
                waits += [choice] * (node in seen)
            if waits:
                node.moves = [
                    m for m in turn.moves if not any(turn.outcome(m, c)[1] for c in waits)
                ]

    def _steady_choices(self, node: Node) -> dict[Label, Node]:
        """Those that lead to one open node, whatever the learner does."""
        turn, steady = node.turn, {}
        for choice in turn.choices:
            replies = [choice]
            if self.game.rules.feedback:
                replies = [turn.outcome(move, choice)[0] for move in turn.moves]
            then, *others = {turn.after[reply]: node.after[reply] for reply in replies}.values()
            if not (others or then.final):
                steady[choice] = then
        return steady

    def _rise(self, node: Node) -> bool:
        self.game.poll()
        turn, (value, moves, choices) = node.turn, self.play(node)
        if (
            max(p.denominator for p in (value, *moves.values(), *choices.values()))
            > MAX_DENOMINATOR
        ):
            self.is_exact = False
            for child in node.after.values():
                child.value = _rounded_down(child.value)
            value, _, choices = self.play(node)
        value = value if self.is_exact else _rounded_down(value)
        if value <= node.value:
            return False
        replies: Iterable[Label] = choices
        if self.game.rules.feedback:
            replies = [turn.outcome(move, choice)[0] for move in turn.moves for choice in choices]
        node.value, node.attack = value, Attack({y: node.after[y].attack for y in replies}, choices)
        return True

    def play(self, node: Node) -> Solution:
        """Both players' best mixtures, given the values that follow."""
        turn, later = node.turn, {y: child.value for y, child in node.after.items()}
        if not turn.timed:
            worst = max(later, key=later.__getitem__)
            return Solution(later[worst], {None: 1}, {worst: 1})
        if node.moves is None and self.shortcuts.is_guess(turn):
            return best_guess(turn, later)
        rows: dict[tuple[Value, ...], Label] = {}  # of the moves that cost alike, the first
        choices = list(turn.choices)
        for move in node.moves or turn.moves:
            self.game.poll()
            outcomes = (turn.outcome(move, choice) for choice in choices)
            rows.setdefault(tuple([loss + later[reply] for reply, loss in outcomes]), move)
        value, row_odds, column_odds = solve_matrix(list(rows), self.game.poll)
        moves = list(rows.values())
        return Solution(
            value,
            {moves[row]: p for row, p in row_odds.items()},
            {choices[column]: p for column, p in column_odds.items()},
        )

    def defence(self, node: Node) -> Rows[Node]:
        odds = self.play(node).moves
        links = {y: child for y, child in node.after.items() if child is not END}
        return [(y, odds.get(y, 0), links.get(y)) for y in links | odds]


def solve(bounds: Bounds, run: Run) -> None:
    game, horizon = bounds.problem.game(run.poll), bounds.problem.horizon
    solver = RandomizedSolver(game)
    cut_unguided(bounds, solver.shortcuts)

    def play(rounds: int | None) -> dict[Label, Node | None]:
        openings: dict[Label, Node | None] = {}
        for start in solver.shortcuts.starts():
            run.poll()
            node = solver.solved(game.opening(start), rounds)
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
        if not solver.is_exact:
            raise TooLarge(
                "the value is a limit, which may be irrational; give a horizon"
                if horizon is None
                else "the value has too many digits to write; give a shorter horizon"
            )
        bounds.cut_upper(Fraction(bounds.lower))
        if len(solver.nodes) <= run.proof_limit:
            proof = strategy_proof(openings, solver.defence, run.poll)
            bounds.cut_upper(Fraction(bounds.lower), proof)
    finally:
        run.positions += len(solver.nodes)
