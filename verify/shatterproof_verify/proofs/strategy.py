"""One player's strategy in any game. The checker works out the other's best reply.

A node lists [label, probability, the node to use after that reply]. The probabilities are of the
adversary's choices in a lower bound, and of the learner's moves in an upper bound.
"""

import itertools
import math
from collections.abc import Collection, Iterable
from operator import itemgetter

from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.games.rounds import Choose, Round
from shatterproof_model.games.tree import Position
from shatterproof_model.problem import Problem
from shatterproof_model.spelling import read_label, read_value
from shatterproof_model.terms import Json, Label, Poll, Value
from shatterproof_verify.pruning import Choice, Pruning, Worth
from shatterproof_verify.rejection import Rejected, fields, items, require, whole

MEASURES = None  # any that is a game's value
UNGUIDED = {"kind": "strategy", "starts": [], "nodes": []}
SPARE_SWEEPS = 256  # beyond one for each node, where chance may keep a worth rising for ever

Odds = dict[Label, Value]
Visit = tuple[int | None, Choice] | None  # a node and where it is used; None if play has ended


class Strategy:
    """An adversary's node leads only to nodes before it. A link of None says no more."""

    def __init__(self, problem: Problem, side: str, proof: Json, poll: Poll) -> None:
        _, starts, nodes = fields(proof, "a strategy", "kind", "starts", "nodes")
        self.game, self.horizon, self.attacks = problem.game(poll), problem.horizon, side == "lower"
        self.pruning, self.randomized = Pruning(self.game), self.game.rules.randomized
        self.loops = False
        self.odds: list[Odds] = []
        self.links: list[dict[Label, int | None]] = []
        for number, node in enumerate(items(nodes, "the nodes")):
            poll()
            place, below = f"node {number}", number if self.attacks else len(nodes)
            rows = [items(row, f"a move of {place}", 3) for row in items(node, place)]
            odds = {label(y): read_value(p) for y, p, _ in rows}
            require(len(odds) == len(rows), "format", f"{place} repeats a state")
            valid = sum(odds.values()) == 1 and min(odds.values()) >= 0
            require(valid, "distribution", f"the probabilities of {place} are not a distribution")
            links = [link(to, f"a link of {place}", below) for _, _, to in rows]
            self.loops |= any(to is not None and to >= number for to in links)
            self.odds.append(odds)
            self.links.append(dict(zip(odds, links, strict=True)))
        pairs = [items(pair, "a start", 2) for pair in items(starts, "the starts")]
        self.starts = {label(x): link(to, "a start", len(nodes)) for x, to in pairs}
        require(len(self.starts) == len(pairs), "format", "a start is repeated")
        self.rounds: dict[Choice, Round] = {}
        self.reached: list[dict[Choice, dict[Label, Visit]]] = [{} for _ in self.odds]
        self.openings: list[Visit] = []
        self.values: dict[Visit, Worth] = {}

    def is_mixed(self, turn: Round) -> bool:
        """Whether the probabilities count. A point is picked in the open, so there they do not."""
        return self.randomized and turn.timed

    def worth(self, place: Visit) -> Worth:
        if place is None or place[0] is not None:
            return self.values.get(place, 0)
        return self.pruning.ceiling(*place[1])

    def step(self, node: int, choice: Choice) -> tuple[Odds, dict[Label, Visit]]:
        """What a node that has been reached does there, and where each reply leads."""
        return self.odds[node], self.reached[node][choice]

    def opening(self) -> tuple[Label, Visit]:
        """An adversary's start, and its first node."""
        [start] = self.starts
        self.value([start], math.inf)
        return start, self.openings[0]

    def value(self, starts: Iterable[Label], bound: Worth) -> Worth:
        """The worth of the worst start, or less if that is already above `bound`."""
        self._follow(starts)
        best_reply = self._best_move if self.attacks else self._best_choice
        # The worths start at 0 and only rise. Without a loop, one pass in order settles them.
        for sweep in itertools.count():
            risen = False
            for node, choices in enumerate(self.reached):
                for choice, after in choices.items():
                    self.game.poll()
                    rest = {y: self.worth(place) for y, place in after.items()}
                    value = best_reply(self.odds[node], choice, rest)
                    if value > self.worth((node, choice)):
                        self.values[node, choice], risen = value, True
            value = max(map(self.worth, self.openings))
            if value > bound or not (risen and self.loops):
                break
            by_chance = self.randomized and self.game.rules.feedback
            if by_chance and sweep > len(self.odds) + SPARE_SWEEPS:
                raise TooLarge("the strategy's worth does not settle")
        return value

    def _follow(self, starts: Iterable[Label]) -> None:
        """Find every position at which each node can be used."""
        game, rounds, reached = self.game, self.rounds, self.reached
        pending: list[tuple[int, Choice]] = []

        def visit(node: int | None, position: Position, left: int | None) -> Visit:
            if node is None and self.attacks:
                return None
            if not (found := self.pruning.next_choice(position, left)):
                return None
            choice, rounds[choice] = found
            if node is not None and choice not in reached[node]:
                reached[node][choice] = {}
                pending.append((node, choice))
            return node, choice

        self.openings = [visit(self.starts.get(x), game.opening(x), self.horizon) for x in starts]
        while pending:
            node, choice = pending.pop()
            turn, links = rounds[choice], self.links[node]
            left = choice.left and choice.left - turn.timed
            replies = self._replies(node, turn)
            reached[node][choice] = {y: visit(links.get(y), turn.after[y], left) for y in replies}

    def _replies(self, node: int, turn: Round) -> Iterable[Label]:
        """The replies to follow, once the node is seen to be legal in this round."""
        odds, mixed = self.odds[node], self.is_mixed(turn)
        drawn_from: Collection[Label] = turn.moves
        if self.attacks:
            drawn_from = turn.choices if mixed else turn.after
        legal = all(y in (drawn_from if p else turn.after) for y, p in odds.items())
        require(legal, "realizable", f"node {node} leaves the class")
        if self.attacks:
            return [y for y in odds if y in turn.after]
        if mixed and not self.game.rules.feedback:
            return turn.after
        certain = mixed or 1 in odds.values()
        require(certain, "distribution", f"node {node} must make one move for certain")
        forgets = self.pruning.forgets and turn.timed  # the rounds in which it loses nothing
        replies = (turn.replies(move) for move, p in odds.items() if p)
        return [y for losses in replies for y, loss in losses.items() if loss or not forgets]

    def _best_move(self, odds: Odds, choice: Choice, rest: dict[Label, Worth]) -> Worth:
        """What the learner must pay against the adversary's node."""
        turn = self.rounds[choice]
        moves = rest if self.pruning.is_plain_guess(turn) else turn.moves
        if not self.is_mixed(turn):
            least: Worth = math.inf
            costliest = dict(sorted(rest.items(), key=itemgetter(1), reverse=True))
            for move in moves:
                least = self._worst_reply(turn, move, costliest, least)
            return least
        if waits := self.pruning.waits(choice, turn):
            moves = [m for m in turn.moves if not any(turn.outcome(m, c)[1] for c in waits)]
        elif moves is rest:
            moves = [max(odds, key=odds.__getitem__)]  # the likeliest answer is the best guess
        drawn = [(c, p) for c, p in odds.items() if p]
        costs = (sum(p * self._cost(turn, move, c, rest) for c, p in drawn) for move in moves)
        return min(costs, default=math.inf)

    def _best_choice(self, odds: Odds, choice: Choice, rest: dict[Label, Worth]) -> Worth:
        """What the adversary can make the learner's node pay."""
        turn, drawn = self.rounds[choice], [(move, p) for move, p in odds.items() if p]
        if not self.is_mixed(turn):
            return self._worst_reply(turn, drawn[0][0], rest, math.inf)
        if self.pruning.is_plain_guess(turn):
            return max(1 - odds.get(y, 0) - turn.refunds.get(y, 0) + rest[y] for y in rest)
        return max(sum(p * self._cost(turn, m, c, rest) for m, p in drawn) for c in turn.choices)

    def _cost(self, turn: Round, move: Label, choice: Label, rest: dict[Label, Worth]) -> Worth:
        self.game.poll()
        reply, loss = turn.outcome(move, choice)
        return loss + rest.get(reply, 0)

    def _worst_reply(self, turn: Round, move: Label, rest: dict[Label, Worth], cap: Worth) -> Worth:
        """What a deterministic learner pays, since its move is known; or `cap` if that is less."""
        self.game.poll()
        told = not (isinstance(turn, Choose) or self.game.rules.feedback)  # a reply is a choice
        worst: Worth = 0
        for choice in rest if told else turn.choices:
            reply, loss = turn.outcome(move, choice)
            if reply in rest and (worst := max(worst, loss + rest[reply])) >= cap:
                return cap
        return worst


def label(raw: Json) -> Label:
    try:
        return read_label(raw)
    except InputError as error:
        raise Rejected("format", str(error)) from None


def link(raw: Json, place: str, below: int) -> int | None:
    return None if raw is None else whole(raw, place, below)


def lower(problem: Problem, bound: Value, proof: Json, poll: Poll) -> None:
    strategy = Strategy(problem, "lower", proof, poll)
    require(len(strategy.starts) == 1, "start", "an adversary has exactly one start")
    [start] = strategy.starts
    require(start in strategy.game.starts(), "start", "the adversary begins at another state")
    value = strategy.value([start], bound)
    require(value >= bound, "best reply", "a learner does better than the bound")


def upper(problem: Problem, bound: Value, proof: Json, poll: Poll) -> None:
    strategy = Strategy(problem, "upper", proof, poll)
    if proof == UNGUIDED and bound >= strategy.pruning.outright_ceiling(problem.horizon):
        return
    value = strategy.value(strategy.pruning.starts(), bound)
    require(value <= bound, "best reply", "an adversary forces more than the bound")
