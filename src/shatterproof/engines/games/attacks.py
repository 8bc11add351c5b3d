"""The adversary's strategy, read off the kernel's answers, and the exact value of a randomized one.

Where the kernel's bounds have not met, each option and reply that they leave in doubt is valued in
fractions.
"""

import math
from collections.abc import Callable, Generator
from fractions import Fraction
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from shatterproof.engines.games.kernels.layout import ANY, ENDLESS, NONE, UNUSED, NextRound, Reply
from shatterproof.engines.games.randomized import MAX_DENOMINATOR, round_value
from shatterproof.engines.games.searcher import Answer, Question, Searcher
from shatterproof.engines.games.strategies import Attack
from shatterproof.engines.games.tabulating import GameTables
from shatterproof_model.errors import TooLarge
from shatterproof_model.terms import Label, Value


class Variation(NamedTuple):
    value: Value  # in the board's units
    attack: Attack | None


NOTHING = Variation(0, None)

# It asks for the lines that follow, each by its space and its question.
Walk = Generator[tuple[int, Question], Variation, Variation]
Wanted = list[tuple[Reply, int]]  # each with its need


class TooManyLines(Exception):
    pass


class Attacker:
    def __init__(self, tables: GameTables, searcher: Searcher) -> None:
        self.tables, self.board, self.searcher = tables, tables.board, searcher
        self.lines: dict[tuple[int, ...], Variation] = {}
        self.valued: dict[tuple[int, ...], Variation] = {}
        self.draws = True
        self.level_bits = 64 * self.board.gives.shape[2]
        self.right = cache(self._right)

    def line(self, opening: Question, limit: float) -> Variation:
        """A line that forces the need. Against coins it forces the exact value."""
        self.lines, self.draws = {}, True
        return self._follow(opening, self.lines, limit)

    def value(self, opening: Question) -> Value:
        """The exact value against coins. It follows only positions whose bounds have not met."""
        self.draws = False
        return self._follow(opening, self.valued, math.inf).value

    def _follow(
        self, opening: Question, lines: dict[tuple[int, ...], Variation], limit: float
    ) -> Variation:
        walks: list[tuple[tuple[int, ...], Walk]] = []
        space, question = int.from_bytes(self.tables.everything.tobytes(), "little"), opening
        while True:
            key = space, *question[: 3 if self.board.randomized else 4]
            if (line := NOTHING if question.need <= 0 else lines.get(key)) is None:
                if len(lines) > limit:
                    raise TooManyLines
                self.searcher.poll()
                walks.append((key, self._walk(len(walks), space, question)))
            while walks:
                try:
                    space, question = walks[-1][1].send(line)  # type: ignore[arg-type]
                    break
                except StopIteration as ended:
                    line = lines[walks.pop()[0]] = ended.value
            else:
                return line or NOTHING

    def _walk(self, depth: int, space: int, question: Question) -> Walk:
        searcher = self.searcher
        answer = searcher.ask(depth, question)
        least, most, best, _ = answer
        if self.board.randomized:
            question = question._replace(need=max(least, 1))
            if least < most:
                return (yield from self._settle(depth, space, question))
        if best == NONE or not self.draws:
            return Variation(least, None)
        options = searcher.options(depth)
        if options[best].point == ANY:
            return (yield space, _reset(question))
        if not self.board.randomized:
            wanted = [(r, r.used) for r in searcher.replies(depth) if r.used != UNUSED]
        elif len(options) > 1 and searcher.ask(depth, question, best).least < least:
            return (yield from self._settle(depth, space, question))  # it was rounded another way
        else:
            wanted = self._drawn(depth, answer, attrgetter("least"))
        lines = yield from self._replies(space, question, options[best], wanted)
        return Variation(least, self._attack(lines, space, question, options, best))

    def _settle(self, depth: int, space: int, question: Question) -> Walk:
        options, best = self.searcher.options(depth), NOTHING
        for place, option in enumerate(options):
            answer = self.searcher.ask(depth, question, place)
            if answer.most < max(question.need, best.value):
                continue
            if option.point == ANY:
                line = yield space, _reset(question)
            else:
                waits = answer.waits and any(r.stays for r in self.searcher.replies(depth))
                wanted = self._drawn(depth, answer, attrgetter("most"))
                lines = yield from self._replies(space, question, option, wanted)
                value, lines = _best_draw(lines, self.board.stake, waits)
                line = Variation(value, self._attack(lines, space, question, options, place))
            best = line if line.value > best.value else best
        if best.value.denominator > MAX_DENOMINATOR:
            raise TooLarge("the value has too many digits to write")
        return best

    def _drawn(self, depth: int, answer: Answer, worth: Callable[[Reply], int]) -> Wanted:
        """The last option's replies that pass the level; or its best lies, after a wait."""
        replies, level = self.searcher.replies(depth), answer.least - self.board.stake
        if answer.waits and any(reply.stays for reply in replies):
            drawn = [reply for reply in replies if not reply.stays and worth(reply) >= level]
        else:
            drawn = [reply for reply in replies if worth(reply) > level]
        return [(reply, max(reply.least, min(worth(reply), 1))) for reply in drawn]

    def _replies(
        self, space: int, question: Question, option: NextRound, wanted: Wanted
    ) -> Generator[tuple[int, Question], Variation, dict[Label, Variation]]:
        left = question.left - (option.delay + 1) * (question.left != ENDLESS)
        lines: dict[Label, Variation] = {}
        for (shown, label, _, most, _, _), need in wanted:
            part = space & self.right(shown, label) | space >> self.level_bits
            then = label if self.board.on_trajectory else ANY
            line = yield part, Question(then, question.resets, left, need, shown, label, most)
            reply = self.tables.labels[label]
            lines[(self.tables.points[shown], reply) if self.board.proper else reply] = line
        return lines

    def _attack(
        self,
        lines: dict[Label, Variation],
        space: int,
        question: Question,
        options: list[NextRound],
        place: int,
    ) -> Attack:
        """It starts with the pick of the point, or with the rounds of agreement and no reset."""
        attack = Attack({reply: line.attack for reply, line in lines.items()})
        points, (point, delay, _) = self.tables.points, options[place]
        if question.point == ANY:
            return attack if self.board.proper else Attack({points[point]: attack})
        may_lie = space >> self.level_bits > 0  # then each state on the way is an option
        for step in range(delay if may_lie or question.resets else 0, 0, -1):
            attack = Attack({None: attack}) if question.resets else attack
            attack = Attack({points[options[step].point]: attack}) if may_lie else attack
        return Attack({None: attack}) if question.resets else attack

    def _right(self, point: int, label: int) -> int:
        """The bits of the rules that fit an example."""
        board = self.board
        spans = zip(board.digits[label], board.firsts, board.firsts[1:], strict=False)
        level = b"".join(board.gives[point, value, a:b].tobytes() for value, a, b in spans)
        return int.from_bytes(level * board.levels, "little")


def _reset(question: Question) -> Question:
    return question._replace(point=ANY, resets=question.resets - 1, shown=NONE, label=NONE)


def _best_draw(
    lines: dict[Label, Variation], one: int, waits: bool
) -> tuple[Value, dict[Label, Variation]]:
    if waits:
        lie = max(lines, key=lambda reply: lines[reply].value)
        return lines[lie].value + one, {lie: lines[lie]}
    worth = round_value(Fraction(line.value, one) for line in lines.values()) * one
    return worth, {reply: line for reply, line in lines.items() if line.value > worth - one}
