"""One player's strategy in any game. The checker works out the other's best reply.

A node lists [label, probability, the node to use after that reply]. The probabilities are of the
adversary's replies in a lower bound, and of the learner's moves in an upper bound.
"""

from collections.abc import Iterable
from functools import partial

from shatterproof_model.errors import brief
from shatterproof_model.game import Guess, Label, Round
from shatterproof_model.games import MEASURES as ALL_MEASURES
from shatterproof_model.problem import Problem, read_value
from shatterproof_model.terms import Json, Poll, Value
from shatterproof_verify.endings import Choice, ceiling, next_choice, packing, starts_to_try
from shatterproof_verify.rules import fields, items, require, whole

MEASURES = None  # any that is a game's value
UNGUIDED = {"kind": "strategy", "starts": [], "nodes": []}
MAX_NESTING = 4

Worth = Value | float  # infinite where a learner has neither advice nor a ceiling
Odds = dict[Label, Value]
Visit = tuple[int | None, Choice] | None  # a node and where it is used; None if play has ended


class Strategy:
    """An adversary's node leads only to nodes before it. A link of None says no more."""

    def __init__(self, problem: Problem, side: str, proof: Json, poll: Poll) -> None:
        _, starts, nodes = fields(proof, "a strategy", "kind", "starts", "nodes")
        self.game, self.horizon, self.attacks = problem.game(poll), problem.horizon, side == "lower"
        self.randomized = ALL_MEASURES[problem.measure].randomized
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

    def worth(self, place: Visit) -> Worth:
        if place is None or place[0] is not None:
            return self.values.get(place, 0)
        game, (position, left) = self.game, place[1]
        most = ceiling(game, game.suspects(position), left)
        if game.spares and game.stake:
            return min(most, game.stake * packing(game.spares(position)))
        return most

    def value(self, starts: Iterable[Label], bound: Worth) -> Worth:
        """The worth of the worst start, or less if that is already above `bound`."""
        game, rounds, reached, worth = self.game, self.rounds, self.reached, self.worth
        choice_at, pending = partial(next_choice, game, {}, {}), list[tuple[int, Choice]]()

        def visit(node: int | None, position: object, left: int | None) -> Visit:
            if (node is None and self.attacks) or not (found := choice_at(position, left)):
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

        # The worths start at 0 and only rise. Without a loop, one pass in order settles them.
        while True:
            risen = False
            for node, choices in enumerate(reached):
                for choice, after in choices.items():
                    game.poll()
                    rest = {y: worth(place) for y, place in after.items()}
                    value = self._best_reply(self.odds[node], rounds[choice], rest)
                    if value > worth((node, choice)):
                        self.values[node, choice], risen = value, True
            if (value := max(map(worth, self.openings))) > bound or not (risen and self.loops):
                return value

    def _replies(self, node: int, turn: Round) -> Iterable[Label]:
        """The replies that can occur, once the node is seen to be legal in this round."""
        odds, drawn_from = self.odds[node], turn.after if self.attacks else turn.moves
        legal = all(y in (drawn_from if p else turn.after) for y, p in odds.items())
        require(legal, "realizable", f"node {node} leaves the class")
        if self.randomized and isinstance(turn, Guess):
            return odds if self.attacks else turn.after
        hidden = self.randomized and len(turn.moves) > 1
        require(not hidden, "proof kind", "a randomized learner may only guess")
        if self.attacks:
            return odds
        require(1 in odds.values(), "distribution", f"node {node} must make one move for certain")
        move = max(odds, key=odds.__getitem__)
        forgets = self.game.skippable and turn.timed  # the rounds in which it loses nothing
        return [y for y, loss in turn.replies(move) if loss or not forgets]

    def _best_reply(self, odds: Odds, turn: Round, rest: dict[Label, Worth]) -> Worth:
        if self.randomized and isinstance(turn, Guess):
            costs = {y: later - 1 if y in turn.refunded else later for y, later in rest.items()}
            if self.attacks:  # the learner guesses the likeliest reply
                return 1 - max(odds.values()) + sum(p * costs[y] for y, p in odds.items())
            return 1 + max(cost - odds.get(y, 0) for y, cost in costs.items())

        def cost(move: Label) -> Worth:
            """A deterministic learner's move is known to the adversary."""
            self.game.poll()
            losses = ((turn.loss(move, y), later) for y, later in rest.items())
            return max((loss + later for loss, later in losses if loss is not None), default=0)

        return min(map(cost, turn.moves)) if self.attacks else cost(max(odds, key=odds.__getitem__))


def label(raw: Json, nesting: int = MAX_NESTING) -> Label:
    if type(raw) is list and nesting:
        return tuple([label(part, nesting - 1) for part in raw])
    require(raw is None or type(raw) in (int, str), "format", f"{brief(raw)} is not a label")
    return raw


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
    outright = ceiling(strategy.game, strategy.game.most_suspects, problem.horizon)
    if proof == UNGUIDED and bound >= outright:
        return
    value = strategy.value(starts_to_try(strategy.game), bound)
    require(value <= bound, "best reply", "an adversary forces more than the bound")
