"""The plain solver for a randomized learner, which plays any game to its end.

If a guess's replies leave a randomized learner r_1 >= r_2 >= ... still to pay, the round is worth
the largest (r_1 + ... + r_m + m - 1) / m. docs/reference/measures.md proves it, and each shortcut.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Generic, TypeVar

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


class Positions(ABC, Generic[N]):
    """Remembers every position that it has met."""

    end: N

    def __init__(self, game: Game) -> None:
        self.game, self.room = game, 1.0
        masks = MASKS_PER_POSITION if isinstance(game, Regret) else 1
        if game.hidden:
            masks = (game.cls.state_count or 1) // len(game.answers)
        # The share of memory that a reply takes. One that only picks makes no new version space.
        self.share = {
            True: masks / max(1, capacity(game.spaces.everything)),
            False: 1 / capacity(0),
        }
        self.nodes: dict[tuple[Position, int | None], N] = {}
        self.leaps: dict[Position, tuple[Position, int]] = {}  # over so many forced rounds

    @abstractmethod
    def make(self, position: Position, turn: Round, left: int | None) -> N: ...

    def at(self, position: Position, left: int | None) -> N:
        """The next choice. Rounds with one free answer are passed, and end play if they repeat."""
        passed: dict[Position, int | None] = {}
        node: N | None = None
        while position is not None and (left is None or left > 0):
            if isinstance(self.game, Regret):
                position = contenders(position, left)
            if node := self.nodes.get((position, left)):
                break
            self.game.poll()
            if position in passed or self.game.suspects(position) == 1:
                break
            passed[position] = left
            if left and position in self.leaps:
                position, rounds = self.leaps[position]
                left -= rounds
                continue
            turn = self.game.round(position)
            self.room -= len(turn.after) * self.share[turn.timed]
            if self.room < 0:
                raise TooLarge("the game has too many positions to keep in memory")
            if not (isinstance(turn, Guess) and len(turn.after) == 1 and not turn.refunded):
                node = self.make(position, turn, left)
                break
            [position], left = turn.after.values(), left and left - 1
        if left is not None and not isinstance(self.game, Regret):
            self.leaps |= {p: (position, n - left) for p, n in passed.items() if n and n > left}
        self.nodes.update(dict.fromkeys(passed.items(), node or self.end))
        return node or self.end


class Minimax(Positions[Node]):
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
        for y in turn.refunded:
            costs[y] -= 1
        # The learner levels the costliest replies, and the adversary draws among those.
        level = round_value(costs.values()) - 1
        odds = {y: cost - level for y, cost in costs.items() if cost > level}
        return level + 1, odds, odds

    def moves(self, node: Node) -> Odds:
        """The best learner's distribution at a solved node."""
        return self._play(node)[2]

    def defence(self, node: Node) -> Rows[Node]:
        odds = self.moves(node)
        links = {y: child for y, child in node.after.items() if child is not END}
        return [(y, odds.get(y, 0), links.get(y)) for y in links | odds]


def contenders(position: Position, left: int | None) -> Position:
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


def obstacle(problem: Problem, randomized: bool = True) -> str | None:
    if MEASURES[problem.measure].randomized != randomized:
        return "it plays another kind of learner"
    try:
        game = problem.game()
        game.cls.states(), game.opening(next(iter(game.starts())))
    except TooLarge as error:
        return str(error)
    return None


def cut_unguided(bounds: Bounds, game: Game, number: Callable[[int], Value]) -> None:
    """The upper bounds that need no advice: by the horizon, and by halving."""
    horizon, unguided = bounds.problem.horizon, strategy_proof({}, Attack.rows, game.poll)
    if horizon is not None and game.stake is not None:
        bounds.cut_upper(number(horizon * game.stake), unguided)
    if game.most_suspects is not None and game.realizable:
        bounds.cut_upper(number(game.most_suspects.bit_length() - 1), unguided)


def solve(bounds: Bounds, run: Run) -> None:
    game, horizon = bounds.problem.game(run.poll), bounds.problem.horizon
    minimax = Minimax(game)
    cut_unguided(bounds, game, Fraction)

    def play(rounds: int | None) -> dict[Label, Node | None]:
        openings: dict[Label, Node | None] = {}
        for start in starts(game):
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
