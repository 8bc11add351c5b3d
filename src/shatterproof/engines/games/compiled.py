"""A game solved by the kernels, from its tables to its proofs."""

import contextlib
import math
from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, partial

from shatterproof.engines.games.attacks import Attacker, TooManyLines
from shatterproof.engines.games.kernels.layout import ANY, ENDLESS, NONE
from shatterproof.engines.games.searcher import Question, Searcher
from shatterproof.engines.games.sharing import Team
from shatterproof.engines.games.store import Store
from shatterproof.engines.games.strategies import INDUCTION, Attack, Covers, strategy_proof
from shatterproof.engines.games.tabulating import GameTables
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.compiling import prepare
from shatterproof.runtime.run import Run, after_polls, leaving_when
from shatterproof_model.terms import Json, Label, Value

# An adversary is written out if the checker can play it in about so many replies: a second.
# Each position costs some more, and fractions several times as much.
MANY_REPLIES, REPLIES_PER_LINE, FRACTION_COST = 100_000, 20, 4
TREE_DEPTH, SAVED_TREE_DEPTH = 13, 17  # of a Littlestone tree: a moment, and ten seconds
LEAST_PATIENCE, LINES_PER_POLL = 20, 8

Opening = tuple[Label, Question]  # a start, and a question about it


class CompiledGame:
    """Making one starts the compiler, if the kernel is not on disk. Raises TooLarge."""

    def __init__(self, bounds: Bounds, run: Run, covers: Covers) -> None:
        self.covers = cache(partial(covers, bounds.problem))
        self.bounds, self.run, self.game = bounds, run, bounds.problem.game(run.poll)
        self.tables = GameTables(self.game, bounds.problem.horizon)
        self.store = Store(len(self.tables.everything))
        self.searcher = Searcher(self.tables.board, self.tables.everything, self.store, run.poll)
        self.attacker = Attacker(self.tables, self.searcher)
        self.ready = prepare(self.searcher.sample_call)
        self.unproved: Opening | None = None  # the best attack that is not written
        self.forced: Value = 0
        self.writes_attacks = run.proof_limit > 0
        self.team: Team | None = None

    def solve(self) -> None:
        run, problem = self.run, self.bounds.problem
        with contextlib.ExitStack() as ending:
            if run.jobs > 1 or run.executor or run.checkpoint:
                self.team = Team(problem, self.tables, self.searcher, run)
                ending.callback(self.team.close)
            ending.callback(self._count_positions)
            run.wait(self.ready)
            self._value_starts() if self.game.rules.randomized else self._climb()
        value = max(self.forced, self.bounds.lower)
        for side, report in (("lower", self.bounds.raise_lower), ("upper", self.bounds.cut_upper)):
            is_wanted = run.proof_limit and self.bounds.proved.get(side) != value
            report(value, INDUCTION if is_wanted and self.covers(side) else None)

    def _count_positions(self) -> None:
        self.run.positions += self.store.positions

    def _openings(self) -> Iterator[Opening]:
        """One start from each orbit."""
        game, tables, horizon = self.game, self.tables, self.bounds.problem.horizon
        left = ENDLESS if horizon is None else horizon
        opening = Question(ANY, game.rules.resets, left, 0, NONE, NONE, tables.ceiling)
        if not game.rules.on_trajectory:
            yield None, opening
            return
        least_images = tables.board.point_images.min(axis=1).tolist()
        for point, start in enumerate(tables.points):
            if least_images[point] == point if game.start is None else start == game.start:
                yield start, opening._replace(point=point)

    def _number(self, units: Value) -> Value:
        value = units * self.tables.unit
        return Fraction(value) if self.bounds.problem.is_fractional else int(value)

    def _raise_lower(self, start: Label, question: Question) -> None:
        """With the adversary's strategy, unless that is large and the checker needs none."""
        randomized, proof = self.game.rules.randomized, None
        value: Value = question.need
        if self.writes_attacks:
            with contextlib.suppress(TooManyLines):
                found, attack = self.attacker.line(question, self._most_lines(question))
                value = found if randomized else value
                proof = self._proof(start, attack)
        if proof is None:
            self.writes_attacks = False
            if randomized:  # the checker would weigh the whole game, so the induction waits
                value = self.attacker.value(question)
            elif self.run.proof_limit:
                proof = INDUCTION
        self.forced = max(self.forced, self._number(value))
        if proof or not self.bounds.judge:  # which lets only verified bounds count
            self.bounds.raise_lower(self._number(value), proof)

    def _most_lines(self, question: Question) -> float:
        if self.bounds.problem.question == "littlestone":  # its proof is a whole tree
            deepest = SAVED_TREE_DEPTH if self.run.repeatable else TREE_DEPTH
            return math.inf if question.need <= deepest else -1
        board = self.tables.board
        replies = len(board.digits) * (board.members.size if board.proper else 1)
        cost = (REPLIES_PER_LINE + replies) * (FRACTION_COST if board.randomized else 1)
        return MANY_REPLIES / cost if self.covers("lower") else math.inf

    def _proof(self, start: Label, attack: Attack | None) -> Json:
        if self.bounds.problem.question == "littlestone":
            return {"kind": "littlestone-tree", "nodes": list(_preorder(attack))}
        return strategy_proof({start: attack}, Attack.rows, self.run.poll)

    def _climb(self) -> None:
        """Ask for more until it cannot be forced. Finely graded losses are bisected."""
        bounds, unit = self.bounds, self.tables.unit
        forced, stride = int(bounds.lower / unit), 1 + self.tables.board.stake // 16
        openings = deque(self._openings())
        while openings:
            start, opening = openings.popleft()
            most = opening.most if bounds.upper is None else min(opening.most, bounds.upper // unit)
            while forced < most:
                question = opening._replace(need=forced + min(stride, (most - forced + 1) // 2))
                if self._ask_patiently(question, openings)[0] >= question.need:
                    forced, self.unproved = question.need, (start, question)
                else:
                    most = question.need - 1
        self._prove()

    def _ask(self, question: Question, later: Iterable[Opening]) -> tuple[int, int]:
        if self.team:
            return self.team.ask(question, (q._replace(need=question.need) for _, q in later))
        return self.searcher.ask(0, question)[:2]

    def _ask_patiently(self, question: Question, later: Iterable[Opening]) -> tuple[int, int]:
        """An attack is written out only before a search that takes longer than writing it."""
        is_long = after_polls(LEAST_PATIENCE + 1 + 2 * len(self.attacker.lines) // LINES_PER_POLL)
        try:
            with leaving_when(lambda: bool(self.unproved) and is_long(), self.run.poll) as poll:
                self.searcher.poll = poll
                return self._ask(question, later)
        finally:
            self.searcher.poll = self.run.poll
        self._prove()
        return self._ask(question, later)

    def _prove(self) -> None:
        if self.unproved:
            self._raise_lower(*self.unproved)
            self.unproved = None

    def _value_starts(self) -> None:
        """The hardest start is valued exactly, and so is any that rounding leaves in doubt."""
        bounds, unit = self.bounds, self.tables.unit
        floor, hopes = int(bounds.lower / unit), []
        openings = deque(self._openings())
        while openings:
            self.run.poll()
            start, opening = openings.popleft()
            least, most = self._ask_patiently(opening._replace(need=max(floor, 1)), openings)
            hopes.append((start, opening._replace(need=max(least, 1), most=most)))
            if least > floor:
                floor, self.unproved = least, hopes[-1]
        self._prove()
        for start, question in hopes:
            best = max(self.forced, bounds.lower)
            if question.most * unit > best and self.attacker.value(question) * unit > best:
                self._raise_lower(start, question)


def _preorder(attack: Attack | None) -> Iterator[Json]:
    """Against guesses, the adversary picks a point and keeps to two of its labels."""
    if attack:
        [(point, fork)] = attack.replies.items()
        assert fork
        yield point, *fork.replies
        for later in fork.replies.values():
            yield from _preorder(later)
