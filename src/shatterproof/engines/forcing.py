"""The plain solver for a deterministic learner. It asks whether the adversary can force a loss k.

Going round a loop for free forces nothing. So a question that is met again while it is open counts
as failed, and the failures that rest on it are kept only if it does fail. Where rounds can be
left out of a play, the learner forgets those that cost it nothing, so they are never searched.
"""

import itertools
import math
import operator
from collections.abc import Generator
from dataclasses import dataclass
from functools import lru_cache

from shatterproof.engines import games
from shatterproof.engines.strategies import Attack, Rows, cut_unguided, strategy_proof
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.game import Choose, Guess, Label, Position, Round
from shatterproof_model.problem import Problem

MANY_PAIRS, MAX_PAIRS = 1 << 12, 1 << 20


@dataclass(eq=False, slots=True)
class Spot:
    """A position with a choice. `attack` forces `least`, and `move` holds the loss to `most`."""

    turn: Round
    left: int | None  # after this round
    most: float
    least: int = 0
    attack: Attack | None = None
    move: tuple[Label] | None = None  # None while `most` needs no advice


END = Spot(Guess({}), 0, 0)

# A round asks about replies, is told the spot if the loss can be forced there, and ends with the
# replies that force it or else the learner's move.
Outcome = dict[Label, Spot] | tuple[Label]
Inquiry = Generator[tuple[Label, int], Spot | None, Outcome]


@lru_cache(1 << 16)
def _volume_bound(spares: tuple[int, ...]) -> int:
    """Berlekamp's volume bound on the mistakes, which docs/reference/measures.md proves."""
    balls = [1] * len(spares)  # the ways to pick at most k of q rounds
    for q in itertools.count():
        if sum(map(operator.mul, spares, balls)) < 1 << q:
            break
        balls = [1, *map(operator.add, balls, balls[1:])]
    return q - 1


class Forcing(games.Positions[Spot]):
    end = END

    def make(self, position: Position, turn: Round, left: int | None) -> Spot:
        return Spot(turn, left and left - turn.timed, self.ceiling(position, left))

    def ceiling(self, position: Position, left: int | None) -> float:
        """What a learner guarantees by halving, by volumes, or by following any one suspect."""
        game = self.game
        if position is None:
            return 0
        rounds = math.inf if left is None else left
        if (suspects := game.suspects(position)) and game.eliminating:
            rounds = min(rounds, suspects.bit_length() - 1 if game.realizable else suspects - 1)
        if game.spares:
            rounds = min(rounds, _volume_bound(game.spares(position)))
        return math.inf if game.stake is None else rounds * game.stake

    def forces(self, position: Position, left: int | None, loss: int) -> Spot | None:
        """The spot, with its attack, if the adversary can force that loss."""
        failed: dict[tuple[Spot, int], int] = {}  # open or resting on one that is: its place here
        moves: dict[tuple[Spot, int], tuple[Label]] = {}
        stack: list[tuple[Spot, int, Inquiry]] = []
        rests_on = [0]  # for each open question, the earliest that its answer assumes to fail
        while True:
            answer: Spot | None = None
            spot = self.nodes.get((position, left)) if loss > 0 else END
            if spot is None and loss <= self.ceiling(position, left):
                spot = self.at(position, left)
            if spot is None or loss > spot.most:
                pass
            elif loss <= spot.least:
                answer = spot
            elif (spot, loss) in failed:
                rests_on[-1] = min(rests_on[-1], failed[spot, loss])
            else:
                self.game.poll()
                rests_on.append(failed.setdefault((spot, loss), len(failed)))
                ask = self._guess if isinstance(spot.turn, Guess) else self._round
                stack.append((spot, loss, ask(spot.turn, loss)))
            while stack:
                spot, loss, inquiry = stack[-1]
                try:
                    reply, loss = inquiry.send(answer)
                    position, left = spot.turn.after[reply], spot.left
                    break
                except StopIteration as ended:
                    outcome: Outcome = ended.value
                stack.pop()
                place, assumed = failed[spot, loss], rests_on.pop()
                if isinstance(outcome, dict):
                    attack = Attack({y: then.attack for y, then in outcome.items()})
                    spot.least, spot.attack, answer = loss, attack, spot
                else:
                    moves[spot, loss], answer = outcome, None
                    if assumed < place:
                        rests_on[-1] = min(rests_on[-1], assumed)
                        continue
                while len(failed) > place:
                    (safe, limit), _ = failed.popitem()
                    move = moves.pop((safe, limit), None)
                    if answer is None and limit <= safe.most:
                        safe.most, safe.move = limit - 1, move
            else:
                return answer

    def _sizes(self, turn: Round) -> dict[Label, int]:
        """How hard each reply looks: its suspects, or those that a chosen point can split off."""
        if isinstance(turn, Choose):
            splits = {x: self._sizes(self.game.round(p)).values() for x, p in turn.after.items()}
            return {x: sum(sizes) - max(sizes) for x, sizes in splits.items()}
        suspects = self.game.suspects
        return {y: 0 if p is None else suspects(p) or 1 for y, p in turn.after.items()}

    def _guess(self, turn: Round, loss: int) -> Inquiry:
        """It takes two replies that force one less, or one that forces it all."""
        largest, *others = sorted(turn.after, key=self._sizes(turn).__getitem__, reverse=True)
        found: dict[Label, Spot] = {}
        for y in others:
            if spot := (yield y, loss - 1):
                found[y] = spot
                if len(found) == 1 and (spot := (yield largest, loss - 1)):
                    found[largest] = spot
                if len(found) == 2:
                    return found
        guess = next(iter(found), largest)
        spot = None if self.game.skippable else (yield guess, loss)
        return {guess: spot} if spot else (guess,)

    def _replies(self, turn: Round, move: Label) -> list[tuple[Label, int]]:
        if self.game.skippable and turn.timed:
            return [reply for reply in turn.replies(move) if reply[1]]
        return list(turn.replies(move))

    def _round(self, turn: Round, loss: int) -> Inquiry:
        """Every move needs a reply. The likeliest moves go first.

        The replies that leave least go first: they fail soonest, and one of them meets most moves.
        """
        replies, pairs = {}, 0
        for move in turn.moves:
            replies[move] = self._replies(turn, move)
            if (pairs := pairs + len(replies[move])) > MANY_PAIRS:
                self.game.poll()
            if pairs > MAX_PAIRS:
                raise TooLarge(f"a round has more than {MAX_PAIRS} pairs of a move and a reply")
        sizes, found = self._sizes(turn), dict[Label, Spot]()

        def threat(reply: tuple[Label, int]) -> int:
            return sizes[reply[0]] << reply[1]

        for move in sorted(replies, key=lambda move: max(map(threat, replies[move]), default=0)):
            if any(y in found and found[y].least + paid >= loss for y, paid in replies[move]):
                continue
            for y, paid in sorted(replies[move], key=threat):
                if spot := (yield y, loss - paid):
                    found[y] = spot if y not in found or spot is not END else found[y]
                    break
            else:
                return (move,)
        return found

    def advised(self, position: Position, left: int | None) -> Spot | None:
        spot = self.nodes.get((position, left))
        return spot if spot and spot.move else None

    def defence(self, spot: Spot) -> Rows[Spot]:
        [move], after = spot.move or (None,), spot.turn.after
        links = {y: self.advised(after[y], spot.left) for y, _ in self._replies(spot.turn, move)}
        rows = {move: None} | {y: link for y, link in links.items() if link}
        return [(y, int(y == move), link) for y, link in rows.items()]


def obstacle(problem: Problem) -> str | None:
    return games.obstacle(problem, randomized=False)


def solve(bounds: Bounds, run: Run) -> None:
    game, horizon = bounds.problem.game(run.poll), bounds.problem.horizon
    cut_unguided(bounds, game, int)
    search, openings = Forcing(game), {}
    if game.spares:  # every start has the same ceiling
        most = search.ceiling(game.opening(next(iter(game.starts()))), horizon)
        bounds.cut_upper(int(most), strategy_proof({}, Attack.rows, run.poll))
    try:
        for start in games.starts(game):
            run.poll()
            openings[start] = opening = game.opening(start)
            while not bounds.exact and (
                spot := search.forces(opening, horizon, int(bounds.lower) + 1)
            ):
                proof = strategy_proof({start: spot.attack}, Attack.rows, run.poll)
                bounds.raise_lower(spot.least, proof)
            if bounds.exact:
                return
        bounds.cut_upper(bounds.lower)
        if sum(spot.move is not None for spot in search.nodes.values()) <= run.proof_limit:
            links = {start: search.advised(p, horizon) for start, p in openings.items()}
            bounds.cut_upper(bounds.lower, strategy_proof(links, search.defence, run.poll))
    finally:
        run.positions += len(search.nodes)
