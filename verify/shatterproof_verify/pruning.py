"""What the checker may skip in a game. It works each rule's conditions out from the game's data.

docs/proofs/checker.md proves the rules.
"""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from shatterproof_model.games.lies import Lies
from shatterproof_model.games.rounds import Guess, Round
from shatterproof_model.games.rules import Rules, hamming, zero_one
from shatterproof_model.games.tables import MoveTable
from shatterproof_model.games.tree import GameTree, Position
from shatterproof_model.terms import Label, Value
from shatterproof_verify.flat import Words, helper


class Choice(NamedTuple):
    """A position where something is at stake, with the rounds left or None."""

    position: Position
    left: int | None


Found = tuple[Choice, Round] | None  # None if the learner has nothing more to lose
Worth = Value | float  # infinite where nothing bounds it


def plain_adversary_serves(rules: Rules) -> bool:
    """Whether a fork of the plain game is legal here too, and costs the learner at least 1."""
    plain = Rules(rules.picker, rules.resets, errors=rules.errors, loss=rules.loss)
    return rules == plain and rules.picker != "learner" and rules.loss in (zero_one, hamming)


class Pruning:
    def __init__(self, game: GameTree) -> None:
        self.game, self.rules = game, (rules := game.rules)
        self.stake: Value = game.cls.n if rules.loss is hamming else 1  # the most a round costs
        self.can_follow = True  # a learner that knows the answer pays nothing
        if isinstance(rules.loss, MoveTable):
            columns = list(zip(*rules.loss.rows.values(), strict=True))
            self.stake, self.can_follow = max(map(max, columns)), not any(map(min, columns))
        # Where the adversary picks every point, a play less some of its rounds is still a play.
        self.forgets = rules.picker == "adversary" and not (rules.regret or rules.randomized)
        tabled = isinstance(rules.loss, MoveTable) or isinstance(rules.feedback, MoveTable)
        self.symmetric = rules.on_trajectory and not (tabled or rules.view)
        self._known: dict[tuple[Position, int | None], Found] = {}
        self._leaps: dict[Position, tuple[Position, int]] = {}  # over so many forced rounds

    def starts(self) -> Iterable[Label]:
        """If the nodes are interchangeable, a start is as hard as its entries in rising order."""
        game = self.game
        if game.start is None and self.symmetric and game.cls.interchangeable_nodes:
            return (x for x in game.starts() if list(x) == sorted(x))
        return game.starts()

    def is_plain_guess(self, turn: Round) -> bool:
        """The learner hears the answer, and pays 1 unless it named it."""
        plain = self.rules.loss is zero_one and not (self.rules.feedback or self.rules.gaps)
        return plain and isinstance(turn, Guess)

    def is_forced(self, turn: Round) -> bool:
        """The answer is certain, is told, and need cost nothing. Such a round uses no node."""
        if not isinstance(turn, Guess) or self.rules.feedback or len(turn.choices) > 1:
            return False
        return not turn.refunds and (self.can_follow or self.game.is_free(*turn.choices))

    def suspects(self, position: Position) -> int | None:
        """The ways, each a member with its state and its spare errors, to explain the play.

        None if their number may yet rise, since a jump may leave a member in any of many states.
        """
        rules, count = self.rules, self.game.spaces.count
        if rules.view and position.resets:
            return None
        if rules.errors and rules.hides_states and any(self._spares(position)[1:]):
            return None
        return sum([count(space) for _, space in position.worlds])

    def _spares(self, position: Position) -> tuple[int, ...]:
        """How many members have at least 0, 1, 2, ... errors left to make."""
        assert isinstance(self.game.spaces, Lies)
        return tuple([level.bit_count() for level in self.game.spaces.levels(position.alive)])

    def ceiling(self, position: Position, left: int | None) -> Worth:
        """What a learner can guarantee with no advice."""
        if not (suspects := self.suspects(position)):
            return self._ceiling(None, left)
        known_errors = self.rules.errors and not self.rules.hides_states
        return self._ceiling(self._spares(position) if known_errors else (suspects,), left)

    def outright_ceiling(self, horizon: int | None) -> Worth:
        """The same at every start, without listing anything."""
        size = None if self.rules.errors or self.rules.view else self.game.cls.size_bound
        return self._ceiling((size,) if size else None, horizon)

    def _ceiling(self, spares: tuple[int, ...] | None, left: int | None) -> Worth:
        rules, costly_rounds = self.rules, math.inf if left is None else left
        if spares and self.can_follow and not rules.regret:
            if rules.feedback or rules.proper:  # it follows one suspect, which a loss clears
                costly_rounds = min(costly_rounds, sum(spares) - 1)
            else:
                costly_rounds = min(costly_rounds, packing(spares))
        return self.stake and costly_rounds * self.stake

    def next_choice(self, position: Position, left: int | None) -> Found:
        """Pass the forced rounds. If they meet a position again, they go on for ever."""
        game, known, leaps = self.game, self._known, self._leaps
        passed: dict[Position, int | None] = {}
        found: Found = None
        while (left is None or left > 0) and position not in passed:
            if (position, left) in known:
                found = known[position, left]
                break
            game.poll()
            passed[position] = left
            if left and position in leaps:
                position, rounds = leaps[position]
                left -= rounds
                continue
            if left and self.rules.regret:
                position = contenders(position, left * self.stake)
            if self.can_follow and self.suspects(position) == 1:
                break
            turn = game.round(position)
            if not self.is_forced(turn):
                found = (Choice(position, left), turn) if turn.after else None
                break
            [position], left = turn.after.values(), left and left - 1
        if left is not None and not self.rules.regret:
            leaps |= {p: (position, had - left) for p, had in passed.items() if had and had > left}
        # With a horizon, a round is seldom met again with as many left, so only the first is kept.
        kept = list(passed.items())[: None if left is None else 1]
        known.update(dict.fromkeys(kept, found))
        return found

    def waits(self, choice: Choice, turn: Round) -> dict[Label, Sequence[Label]]:
        """The adversary's ways to come back here whatever the learner does, by their first choices.

        It can go round nearly for ever, so a learner must never risk a loss on any of them.
        """
        here = choice.position
        if choice.left is not None or not (self.rules.errors or self.rules.proper):
            return {}
        routes: dict[Label, Sequence[Label]] = {}
        for first, then in self._idle_choices(here, turn):
            trails, pending = {then: [first]}, deque([then])
            while pending and here not in trails:
                self.game.poll()
                position = pending.popleft()
                for step, further in self._idle_choices(position, self.game.round(position)):
                    if further not in trails:
                        trails[further] = [*trails[position], step]
                        pending.append(further)
            if here in trails:
                routes[first] = trails[here]
        return routes

    def _idle_choices(self, position: Position, turn: Round) -> Iterable[tuple[Label, Position]]:
        """Those that spend nothing, and lead to one position under every move."""
        for choice in turn.choices:
            moves = turn.moves if self.rules.feedback else [next(iter(turn.moves))]
            then, *others = {turn.after[turn.outcome(move, choice)[0]] for move in moves}
            if not others and (then.alive, then.resets) == (position.alive, position.resets):
                yield choice, then


def contenders(position: Position, reach: Value) -> Position:
    """A member that trails by all that the leaders can still lose will never pass them."""
    standings = tuple([level for level in position.standings if level[0] < reach or not level[0]])
    running = sum([members for _, members in standings])
    worlds = tuple([(x, members & running) for x, members in position.worlds if members & running])
    return position._replace(worlds=worlds, standings=standings)


@helper
def is_outgrown(members: Words, first: int, levels: int, rounds: int) -> bool:
    """Whether so many wrong guesses are too many: they need 2^rounds ways to place some errors.

    members[first + k] counts those that may still err at least k times.
    """
    volume, ways = 0, 1
    for errors in range(min(levels, rounds + 1)):
        volume += members[first + errors] * ways
        ways = ways * (rounds - errors) // (errors + 1)
    return volume >> rounds == 0


@lru_cache(1 << 16)
def packing(members: tuple[int, ...]) -> int:
    """The most wrong guesses, with members counted as above."""
    if len(members) == 1:
        return members[0].bit_length() - 1
    too_many = partial(is_outgrown, list(members), 0, len(members))
    enough = 1
    while not too_many(enough):
        enough *= 2
    return bisect_left(range(enough), True, key=too_many) - 1
