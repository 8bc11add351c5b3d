"""One player's mixed strategy, in exact fractions. The checker works out the other's best reply.

A node lists moves [state, probability, the node to use after that answer]. The probabilities are of
the adversary's answers in a lower bound, and of the learner's predictions in an upper bound.
"""

from collections.abc import Callable
from fractions import Fraction

from shatterproof_model.problem import Problem, read_value
from shatterproof_model.terms import Json, Poll, State, Value
from shatterproof_verify.games import Answers, Game, Position, game_of, outright_ceiling, starts_of
from shatterproof_verify.rules import fields, items, require, whole

MEASURES = {"randomized", "markov-regret", "flow-regret"}
UNGUIDED = {"kind": "strategy", "starts": [], "nodes": []}


class Strategy:
    """Node i may lead only to nodes before it, or to None, where the strategy says no more."""

    def __init__(self, problem: Problem, proof: Json, poll: Poll) -> None:
        _, starts, nodes = fields(proof, "a strategy", "kind", "starts", "nodes")
        self.game: Game = game_of(problem, poll)
        self.odds: list[dict[State, Value]] = []
        self.after: list[dict[State, int | None]] = []
        for number, node in enumerate(items(nodes, "the nodes")):
            poll()
            place = f"node {number}"
            moves = [items(move, f"a move of {place}", 3) for move in items(node, place)]
            odds = {problem.cls.state(y): read_value(p) for y, p, _ in moves}
            require(len(odds) == len(moves), "format", f"{place} repeats a state")
            valid = sum(odds.values()) == 1 and min(odds.values()) >= 0
            require(valid, "distribution", f"the probabilities of {place} are not a distribution")
            links = (link(to, f"a link of {place}", number) for _, _, to in moves)
            self.odds.append(odds)
            self.after.append(dict(zip(odds, links, strict=True)))
        pairs = [items(pair, "a start", 2) for pair in items(starts, "the starts")]
        self.starts = {problem.cls.state(x): link(to, "a start", len(nodes)) for x, to in pairs}
        require(len(self.starts) == len(pairs), "format", "a start is repeated")

    def value(
        self,
        openings: list[tuple[int | None, Position]],
        best_reply: Callable[[dict[State, Value], dict[State, Value]], Value],
        unguided: Callable[[Position], Value],
    ) -> Value:
        """The largest value of the openings, each a node and the position where it is used."""
        reached: list[dict[Position, Answers]] = [{} for _ in self.odds]
        pending = list(openings)
        while pending:
            node, position = pending.pop()
            if node is not None and position is not None and position not in reached[node]:
                answers = reached[node][position] = self.game.answers(position)
                pending += [(self.after[node].get(y), to) for y, (_, to) in answers.items()]

        values: dict[tuple[int, Position], Value] = {}

        def worth(node: int | None, position: Position) -> Value:
            if position is None:
                return 0
            return unguided(position) if node is None else values[node, position]

        for node, (odds, after) in enumerate(zip(self.odds, self.after, strict=True)):
            for position, answers in reached[node].items():
                self.game.poll()
                require(
                    odds.keys() <= answers.keys(), "realizable", f"node {node} leaves the class"
                )
                rest = {y: worth(after.get(y), to) - refund for y, (refund, to) in answers.items()}
                values[node, position] = best_reply(odds, rest)
        return max(worth(*opening) for opening in openings)


def link(raw: Json, place: str, below: int) -> int | None:
    return None if raw is None else whole(raw, place, below)


def lower(problem: Problem, bound: Value, proof: Json, poll: Poll) -> None:
    """The learner's best reply predicts the likeliest answer."""
    strategy = Strategy(problem, proof, poll)
    require(len(strategy.starts) == 1, "start", "an adversary has exactly one start")
    [(start, node)] = strategy.starts.items()
    require(problem.start in (None, start), "start", "the adversary begins at another state")
    value = strategy.value(
        [(node, strategy.game.opening(start, problem.horizon))],
        lambda odds, rest: 1 - max(odds.values()) + sum(p * rest[y] for y, p in odds.items()),
        lambda position: Fraction(0),
    )
    require(value >= bound, "best reply", "a learner does better than the bound")


def upper(problem: Problem, bound: Value, proof: Json, poll: Poll) -> None:
    """The adversary's best reply is the answer that costs the learner most, now and later."""
    if proof == UNGUIDED and bound >= outright_ceiling(problem):
        return
    strategy = Strategy(problem, proof, poll)
    openings = []
    for start in starts_of(problem):
        poll()
        openings.append((strategy.starts.get(start), strategy.game.opening(start, problem.horizon)))
    value = strategy.value(
        openings,
        lambda odds, rest: 1 + max(later - odds.get(y, 0) for y, later in rest.items()),
        strategy.game.ceiling,
    )
    require(value <= bound, "best reply", "an adversary forces more than the bound")
