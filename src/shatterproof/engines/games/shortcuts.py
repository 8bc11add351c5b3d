"""What a solver may skip in a game, worked out from its rules. The checker has its own code.

docs/proofs/checker.md proves each.
"""

import itertools
import math
import operator
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from shatterproof_model.games.lies import Lies
from shatterproof_model.games.rounds import Guess, Round
from shatterproof_model.games.rules import Rules, hamming, zero_one
from shatterproof_model.games.tables import MoveTable
from shatterproof_model.games.tree import GameTree, Position
from shatterproof_model.terms import Label, Value


def is_harder_than_plain(rules: Rules) -> bool:
    """Whether an adversary of the plain game forces as much in this one."""
    changed = rules.randomized or rules.regret or rules.view or rules.feedback or rules.gaps
    chooses = rules.proper or rules.picker == "learner" or rules.moves is not None
    return not (changed or chooses or isinstance(rules.loss, MoveTable))


class Shortcuts:
    def __init__(self, game: GameTree) -> None:
        self.game, self.rules = game, (rules := game.rules)
        losses: set[Value] = {1} if rules.loss is zero_one else {1, game.cls.n}
        self.costly: set[Label] = set()  # the answers that cost something whatever the move
        if rules.loss not in (zero_one, hamming):
            losses = {rules.loss(move, y) for move in game.moves for y in game.answers}
            self.costly = set(itertools.filterfalse(game.is_free, game.answers))
        self.stake = max(losses)
        unit = math.lcm(*(loss.denominator for loss in losses))
        self.step: Value = 1 if unit == 1 else Fraction(1, unit)  # every total is a multiple
        self.halves = not (rules.feedback or rules.proper)  # the replies divide the suspects
        self.skips_free_rounds = rules.picker == "adversary" and not rules.randomized

    def starts(self) -> Iterable[Label]:
        """One start from each orbit of the nodes' permutations: the one whose entries rise."""
        game, rules = self.game, self.rules
        alike = rules.loss in (zero_one, hamming) and rules.feedback in (None, zero_one)
        alike &= game.cls.interchangeable_nodes and rules.on_trajectory and rules.view is None
        return (x for x in game.starts() if not alike or game.start or x == tuple(sorted(x)))

    def is_guess(self, turn: Round) -> bool:
        """Whether the learner just guesses the reply."""
        rules = self.rules
        return type(turn) is Guess and rules.loss is zero_one and self.halves and not rules.gaps

    def is_forced(self, turn: Round) -> bool:
        """Whether its one answer is free. A strategy has no node for such a round."""
        single = type(turn) is Guess and len(turn.choices) == 1 and self.rules.feedback is None
        return single and not turn.refunds and self.costly.isdisjoint(turn.choices)

    def size(self, position: Position) -> int:
        """The suspects: members, each with its state and a number of spare errors."""
        count = self.game.spaces.count
        return sum([count(space) for _, space in position.worlds])

    def is_over(self, position: Position) -> bool:
        """One suspect is left, and the learner can follow it."""
        return not self.costly and self.size(position) == 1 and not self._may_grow(position)

    def _may_grow(self, position: Position) -> bool:
        rules, spaces = self.rules, self.game.spaces
        if isinstance(spaces, Lies) and rules.hides_states and position.alive >> spaces.size:
            return True
        return position.resets > 0 and rules.view is not None

    def ceiling(self, position: Position, left: int | None) -> Value | float:
        """What a learner guarantees by halving, by volumes, or by following any one suspect."""
        rounds, spaces = math.inf if left is None else left, self.game.spaces
        if self.costly or self.rules.regret or self._may_grow(position):
            pass
        elif not self.halves:
            rounds = min(rounds, self.size(position) - 1)
        elif isinstance(spaces, Lies) and not self.rules.hides_states:
            at_least = tuple(map(int.bit_count, spaces.levels(position.alive)))
            rounds = volume_bound(at_least, rounds)
        else:
            rounds = min(rounds, self.size(position).bit_length() - 1)
        return rounds * self.stake if self.stake else 0

    def opening_ceiling(self, horizon: int | None) -> Value | float:
        """The same for the whole game, where it needs no look at each start."""
        game, rules = self.game, self.rules
        rounds = math.inf if horizon is None else horizon
        if rules.errors and not rules.view:
            return self.ceiling(game.opening(next(iter(game.starts()))), horizon)
        size = game.cls.size_bound
        if size and self.halves and not (self.costly or rules.regret or rules.view):
            rounds = min(rounds, size.bit_length() - 1)
        return rounds * self.stake if self.stake else 0

    def contenders(self, position: Position, left: int) -> Position:
        """Only members that trail by less than the rounds left can cost may change the refunds."""
        leaders, *others = position.standings
        near = [(gap, members) for gap, members in others if gap < left * self.stake]
        if len(near) == len(others):
            return position
        running = leaders[1]
        for _, members in near:
            running |= members
        worlds = [(x, part) for x, members in position.worlds if (part := members & running)]
        return position._replace(worlds=tuple(worlds), standings=(leaders, *near))

    def loss_is_unbounded(self) -> bool:
        """Whether some member can show a costly answer in round after round."""
        game, rules = self.game, self.rules
        if not self.costly or rules.picker == "learner":
            return False
        start = None if rules.resets or rules.errors else game.start
        for function in game.listed.functions:
            game.poll()
            step = {x: game.cls.apply(function, x) for x in game.points}
            recurring = set(step.values()) if start is None else {start}
            for _ in range(len(step).bit_length() if rules.on_trajectory else 0):
                recurring |= {step[x] for x in recurring}  # all that are in reach
                step = {x: step[y] for x, y in step.items()}
            if rules.on_trajectory:  # `step` now leaps past every tail, onto the cycles
                recurring = {step[x] for x in recurring}
            if not self.costly.isdisjoint(map(game.seen, recurring)):
                return True
        return False


@lru_cache(1 << 16)
def volume_bound(at_least: tuple[int, ...], rounds: float) -> int:
    """Berlekamp's bound on the mistakes, given how many members may err k more times or more."""
    binomials, q = [1], 0  # the ways to pick k of q rounds
    while q <= rounds and sum(map(operator.mul, at_least, binomials)) >> q:
        binomials = [1, *map(operator.add, binomials, [*binomials[1:], 0])][: len(at_least)]
        q += 1
    return q - 1
