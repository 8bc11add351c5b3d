"""The solver for a deterministic learner. It asks whether the adversary can force a loss k.

Going round a loop for free forces nothing. So a question that is met again while it is open counts
as failed, and the failures that rest on it are kept only if it does fail. Where rounds can be
left out of a play, the learner forgets those that cost it nothing, so they are never searched.
"""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from fractions import Fraction

from shatterproof.engines.forks import ForkSearch
from shatterproof.engines.games import positions
from shatterproof.engines.games.strategies import Attack, Rows, cut_unguided, strategy_proof
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.games.rounds import Choose, Pick, Round
from shatterproof_model.games.tree import Position
from shatterproof_model.terms import Label, Value

MANY_PAIRS, MAX_PAIRS = 1 << 12, 1 << 20


@dataclass(eq=False, slots=True)
class Spot:
    """A position with a choice. `attack` forces `least`, and `move` holds the loss to `most`."""

    turn: Round
    left: int | None  # after this round
    most: Value | float
    least: Value = 0
    attack: Attack | None = None
    move: tuple[Label] | None = None  # None while `most` needs no advice


END = Spot(Pick({}), 0, 0)

# A round asks about replies, is told the spot if the loss can be forced there, and ends with the
# replies that force it or else the learner's move.
Outcome = dict[Label, Spot] | tuple[Label]
Inquiry = Generator[tuple[Label, Value], Spot | None, Outcome]
Question = tuple[Spot, Value]


class DeterministicSolver(positions.Positions[Spot]):
    end = END

    def make(self, position: Position, turn: Round, left: int | None) -> Spot:
        return Spot(turn, left and left - turn.timed, self.shortcuts.ceiling(position, left))

    def attacks(self, position: Position, left: int | None, above: Value) -> Iterator[Spot]:
        """The position's spot, each time that it is seen to force more."""
        while spot := self.forces(position, left, above + self.shortcuts.step):
            above = spot.least
            yield spot

    def forces(self, position: Position, left: int | None, loss: Value) -> Spot | None:
        """The spot, with its attack, if the adversary can force that loss."""
        failed: dict[Question, int] = {}  # open or resting on one that is: its place here
        moves: dict[Question, tuple[Label]] = {}
        stack: list[tuple[Spot, Value, Inquiry]] = []
        rests_on = [0]  # for each open question, the earliest that its answer assumes to fail
        while True:
            answer: Spot | None = None
            spot = self.nodes.get((position, left)) if loss > 0 else END
            if spot is None and loss <= self.shortcuts.ceiling(position, left):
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
                ask = self._guess if self.shortcuts.is_guess(spot.turn) else self._round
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
                    spot.least, spot.attack = self._forced(spot.turn, outcome, loss), attack
                    answer = spot
                else:
                    moves[spot, loss], answer = outcome, None
                    if assumed < place:
                        rests_on[-1] = min(rests_on[-1], assumed)
                        continue
                while len(failed) > place:
                    (safe, limit), _ = failed.popitem()
                    move = moves.pop((safe, limit), None)
                    if answer is None and limit <= safe.most:
                        safe.most, safe.move = limit - self.shortcuts.step, move
            else:
                return answer

    def _sizes(self, turn: Round) -> dict[Label, int]:
        """How hard each reply looks: its suspects, or those that a chosen point can split off."""
        if isinstance(turn, Choose):
            splits = {x: self._sizes(self.game.round(p)).values() for x, p in turn.after.items()}
            return {x: sum(sizes) - max(sizes) for x, sizes in splits.items()}
        return {y: self.shortcuts.size(p) for y, p in turn.after.items()}

    def _forced(self, turn: Round, found: dict[Label, Spot], loss: Value) -> Value:
        """All that these replies force. Where losses are finely graded, that saves many steps."""
        if self.shortcuts.stake <= self.shortcuts.step:
            return loss
        costs = (
            max(paid + found[y].least for y, paid in turn.replies(move).items() if y in found)
            for move in turn.moves
        )
        return min(costs)

    def _guess(self, turn: Round, loss: Value) -> Inquiry:
        largest, *others = sorted(turn.after, key=self._sizes(turn).__getitem__, reverse=True)
        fork: ForkSearch[Label, Spot] = ForkSearch(others, largest)
        for y in fork:
            if spot := (yield y, loss - 1):
                fork.wins.append((y, spot))
        if fork.forks:
            return dict(fork.wins)
        guess = fork.prediction
        spot = None if self.shortcuts.skips_free_rounds else (yield guess, loss)
        return {guess: spot} if spot else (guess,)

    def _replies(self, turn: Round, move: Label) -> list[tuple[Label, Value]]:
        skips = self.shortcuts.skips_free_rounds and turn.timed
        return [(y, loss) for y, loss in turn.replies(move).items() if loss or not skips]

    def _round(self, turn: Round, loss: Value) -> Inquiry:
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

        def threat(reply: tuple[Label, Value]) -> float:
            """A reply's loss, and as much again as halving would pay after it."""
            return reply[1] + math.log2(1 + sizes[reply[0]])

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


def solve(bounds: Bounds, run: Run) -> None:
    game, horizon = bounds.problem.game(run.poll), bounds.problem.horizon
    search, openings = DeterministicSolver(game), {}
    number = Fraction if bounds.problem.is_fractional else int
    cut_unguided(bounds, search.shortcuts)
    try:
        for start in search.shortcuts.starts():
            run.poll()
            openings[start] = opening = game.opening(start)
            for spot in () if bounds.exact else search.attacks(opening, horizon, bounds.lower):
                proof = strategy_proof({start: spot.attack}, Attack.rows, run.poll)
                bounds.raise_lower(number(spot.least), proof)
                if bounds.exact:
                    break
            if bounds.exact:
                return
        bounds.cut_upper(bounds.lower)
        if sum(spot.move is not None for spot in search.nodes.values()) <= run.proof_limit:
            links = {start: search.advised(p, horizon) for start, p in openings.items()}
            bounds.cut_upper(bounds.lower, strategy_proof(links, search.defence, run.poll))
    finally:
        run.positions += len(search.nodes)
