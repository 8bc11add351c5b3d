"""The plain solver, which plays any game to its end and leaves both players' strategies.

If a guess's replies leave a randomized learner r_1 >= r_2 >= ... still to pay, the round is worth
the largest (r_1 + ... + r_m + m - 1) / m. docs/measures.md proves it, and each shortcut.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeVar

from shatterproof.engines.limits import capacity
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.game import Game, Guess, Label, Position, Round
from shatterproof_model.games import MEASURES
from shatterproof_model.games.regret import Regret
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, Value

MASKS_PER_POSITION = 4  # in a game that keeps more than a version space
WARM_UP_HORIZONS = (1, 2)  # cheap lower bounds, in case the time runs out

N = TypeVar("N")
Odds = dict[Label, Value]
Rows = list[tuple[Label, Value, N | None]]  # a strategy's node: labels, probabilities and links


@dataclass(eq=False, slots=True)
class Attack:
    """The replies that the adversary keeps to, each with how it goes on."""

    replies: dict[Label, "Attack | None"]

    def rows(self) -> Rows["Attack"]:
        return [(y, Fraction(1, len(self.replies)), then) for y, then in self.replies.items()]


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


class Minimax:
    """Remembers every position that it has met."""

    def __init__(self, game: Game, randomized: bool) -> None:
        self.game, self.randomized = game, randomized
        self.room = capacity(game.cls.spaces.everything) // (game.realizable or MASKS_PER_POSITION)
        self.nodes: dict[tuple[Position, int | None], Node] = {}

    def solved(self, position: Position, left: int | None) -> Node:
        root, looping = self._node(position, left), []
        for node in post_order([] if root.final else [root], self._unsettled):
            self._rise(node)
            node.final = all(child.final for child in node.after.values())
            looping += [] if node.final else [node]
        while sum(map(self._rise, looping)):
            pass
        for node in looping:
            node.final = True
        return root

    def _node(self, position: Position, left: int | None) -> Node:
        """The next choice. Rounds with one free answer are passed, and end play if they repeat."""
        passed: dict[Position, int | None] = {}
        node: Node | None = END
        while position is not None and left != 0:
            if isinstance(self.game, Regret):
                position = _without_stragglers(position, left)
            if node := self.nodes.get((position, left)):
                break
            self.game.poll()
            if position in passed or self.game.suspects(position) == 1:
                break
            passed[position], turn = left, self.game.round(position)
            self.room -= len(turn.after)
            if self.room < 0:
                raise TooLarge("the game has too many positions to keep in memory")
            if not (isinstance(turn, Guess) and len(turn.after) == 1 and not turn.refunded):
                node = Node(turn, left)
                break
            [position], left = turn.after.values(), left and left - 1
        self.nodes.update(dict.fromkeys(passed.items(), node or END))
        return node or END

    def _unsettled(self, node: Node) -> list[Node]:
        if not node.after:
            left = node.left and node.left - node.turn.timed
            node.after = {y: self._node(after, left) for y, after in node.turn.after.items()}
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
            worst = {move: _worst_reply(turn, move, costs) for move in turn.moves}
            best = min(worst, key=lambda move: worst[move][0])
            return worst[best][0], dict.fromkeys(y for _, y in worst.values()), {best: 1}
        for y in turn.refunded:
            costs[y] -= 1
        if self.randomized:
            # The learner levels the costliest replies, and the adversary draws among those.
            level = round_value(costs.values()) - 1
            odds = {y: cost - level for y, cost in costs.items() if cost > level}
            return level + 1, odds, odds
        first, *others = sorted(costs, key=costs.__getitem__, reverse=True)
        if others and costs[others[0]] + 1 > costs[first]:
            return costs[others[0]] + 1, [first, others[0]], {first: 1}
        return costs[first], [first], {first: 1}

    def moves(self, node: Node) -> Odds:
        """The best learner's distribution at a solved node."""
        return self._play(node)[2]

    def defence(self, node: Node) -> Rows[Node]:
        odds, loss = self.moves(node), node.turn.loss
        move = next(iter(odds))
        links = {y: c for y, c in node.after.items() if c is not END and loss(move, y) is not None}
        return [(y, odds.get(y, 0), links.get(y)) for y in links | odds]


def _worst_reply(turn: Round, move: Label, costs: Odds) -> tuple[Value, Label]:
    losses = ((turn.loss(move, y), y) for y in costs)
    totals = ((loss + costs[y], y) for loss, y in losses if loss is not None)
    return max(totals, key=lambda total: total[0])


def _without_stragglers(position: Position, left: int | None) -> Position:
    """Only functions that trail by less than the rounds left can still change the refunds."""
    standings, running = list(position[0][:left]), 0
    while standings[-1] == 0:
        standings.pop()
    for functions in standings:
        running |= functions
    return tuple(standings), frozenset([(y, p) for y, fs in position[1] if (p := fs & running)])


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


def starts(game: Game) -> Iterable[Label]:
    """One start from each orbit of the nodes' permutations: the one whose entries rise."""
    few = game.start is None and game.symmetric and game.cls.interchangeable_nodes
    return (x for x in game.starts() if not few or x == tuple(sorted(x)))


def obstacle(problem: Problem) -> str | None:
    try:
        game = problem.game()
        game.cls.states(), game.opening(next(iter(game.starts())))
    except TooLarge as error:
        return str(error)
    return None


def solve(bounds: Bounds, run: Run) -> None:
    problem = bounds.problem
    game, horizon, size = problem.game(run.poll), problem.horizon, problem.cls.size_bound
    minimax = Minimax(game, randomized := MEASURES[problem.measure].randomized)
    number: Callable[[Any], Value] = Fraction if randomized else int
    if horizon is not None and game.stake is not None:
        bounds.cut_upper(number(horizon * game.stake), strategy_proof({}, Attack.rows, run.poll))
    if size is not None and game.realizable:
        bounds.cut_upper(number(size.bit_length() - 1), strategy_proof({}, Attack.rows, run.poll))

    def play(rounds: int | None) -> dict[Label, Node | None]:
        openings: dict[Label, Node | None] = {}
        for start in starts(game):
            run.poll()
            node = minimax.solved(game.opening(start), rounds)
            openings[start] = None if node is END else node
            if node.value > bounds.lower:
                proof = strategy_proof({start: node.attack}, Attack.rows, run.poll)
                bounds.raise_lower(number(node.value), proof)
        return openings

    try:
        for rounds in WARM_UP_HORIZONS:
            if horizon is None or 2 * rounds < horizon:
                play(rounds)
        openings = play(horizon)
        bounds.cut_upper(number(bounds.lower))
        if len(minimax.nodes) <= run.proof_limit:
            proof = strategy_proof(openings, minimax.defence, run.poll)
            bounds.cut_upper(number(bounds.lower), proof)
    finally:
        run.positions += len(minimax.nodes)
