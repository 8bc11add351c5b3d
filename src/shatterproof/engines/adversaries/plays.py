"""Play some paths of a construction side by side, and find the round in which two of them part."""

import copy
import itertools
from collections.abc import Hashable, Sequence
from typing import NoReturn

from shatterproof.engines.adversaries import Construction, Flaw, Path, spelled
from shatterproof.engines.adversaries.members import Members
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.problem import MAX_HORIZON, Problem
from shatterproof_model.terms import Poll, State

MAX_BYTES = 1 << 28  # of the states that are kept
SHOWN_ROUNDS = 12  # in a message


class Plays:
    """Rounds are numbered from 1. Without a script, they are played as they are asked for."""

    def __init__(
        self,
        problem: Problem,
        construction: Construction,
        members: Members,
        paths: Sequence[Path],
        poll: Poll,
    ) -> None:
        self.problem, self.construction, self.paths, self.poll = problem, construction, paths, poll
        self.scripts, self.members = [], copy.copy(members)
        for path in paths:
            poll()
            self.scripts.append(construction.script(path))
        if (outsider := self.members.load([s.witness for s in self.scripts])) is not None:
            raise Flaw(
                f"the witness of path {spelled(paths[outsider])} is not in the class: "
                "its parameters break a requirement"
            )
        start = None if construction.start is None else members.pack(construction.start)
        # By round and path. None follows the end of a script.
        self.points: list[list[Hashable]] = [[]]
        self.answers: list[list[Hashable]] = [[start] * len(paths)]
        if construction.is_scripted:
            self._follow_scripts()

    def examples(self, a: int, rounds: range) -> list[tuple[State, State]]:
        unpack = self.members.unpack
        return [(unpack(self.points[t][a]), unpack(self.answers[t][a], True)) for t in rounds]

    def parting(self, a: int, b: int) -> int:
        """The round in which two paths give one point different answers, or a Flaw."""
        problem, scripted, marked = self.problem, self.construction.is_scripted, None
        for t in itertools.count(1):
            if problem.horizon is not None and t > problem.horizon:
                self.refute(a, b, t - 1, f"must part, but agree up to the horizon, round {t - 1}")
            if t == len(self.answers) and not scripted and not self._play_on():
                return self._apart(a, b).parting(0, 1)
            if t == len(self.answers) or None in (self.answers[t][a], self.answers[t][b]):
                self.refute(a, b, t - 1, f"must part, but agree until one ends, in round {t - 1}")
            answer = self.answers[t][a]
            if self.points[t][a] != self.points[t][b]:
                self.refute(a, b, t, f"ask different points in round {t}, before an answer differs")
            if answer != self.answers[t][b]:
                break
            # Two linear maps that agree on n steps of a stream agree on the span of all of it.
            for_ever = answer == marked or (problem.cls.linear and t > problem.cls.n)
            if for_ever and not scripted:
                self.refute(a, b, t, f"must part, but never do: by round {t} they agree for ever")
            if t & (t - 1) == 0:  # Brent's test for a cycle
                marked = answer
        return t

    def refute(self, a: int, b: int, t: int, fault: str) -> NoReturn:
        lines = [f"paths {spelled(self.paths[a])} and {spelled(self.paths[b])} {fault}"]
        raise Flaw("\n".join([*lines, self._stream(a, t), self._stream(b, t)]))

    def _stream(self, a: int, t: int) -> str:
        first, show = max(1, t + 1 - SHOWN_ROUNDS), self.problem.cls.show
        words, last = list[str](), None
        for x, y in self.examples(a, range(first, t + 1)):
            words.append((f"{'; ' * bool(words)}{show(x)}" if x != last else "") + f" -> {show(y)}")
            last = y if self.problem.rules.on_trajectory else None
        return (
            f"  {spelled(self.paths[a])}{f', from round {first}' * (first > 1)}: {''.join(words)}"
        )

    def _play_on(self) -> bool:
        """One more round, if there is room for it."""
        self.poll()
        size = len(self.answers) * len(self.paths) * (64 + self.problem.cls.n)
        if size > MAX_BYTES or len(self.answers) > MAX_HORIZON:
            return False
        self.points.append(self.answers[-1])
        self.answers.append(self.members.step(self.answers[-1]))
        return True

    def _apart(self, a: int, b: int) -> "Plays":
        """Just two paths, which leaves room for more rounds."""
        pair = [self.paths[a], self.paths[b]]
        if len(self.paths) == 2:
            names, rounds = " and ".join(map(spelled, pair)), len(self.answers) - 1
            raise TooLarge(f"paths {names} have not parted after {rounds} rounds")
        return Plays(self.problem, self.construction, self.members, pair, self.poll)

    def _follow_scripts(self) -> None:
        cls, rules, pack = self.problem.cls, self.problem.rules, self.members.pack
        lengths = [len(script.points or script.answers or ()) for script in self.scripts]
        errors, jumps = ([list[int]() for _ in self.paths] for _ in range(2))
        idle = pack((0,) * cls.n if cls.n else next(cls.states()))  # asked after a script's end
        for t in range(1, max(lengths) + 1):
            self.poll()
            playing = [a for a, length in enumerate(lengths) if t <= length]
            points: list[Hashable] = [idle] * len(lengths)
            for a in playing:
                given, last = self.scripts[a].points, self.answers[-1][a]
                point = given[t - 1] if given else None
                if point is None and (last is None or not (cls.dynamical or t == 1)):
                    raise InputError(f"path {spelled(self.paths[a])} has no point for round {t}")
                points[a] = last if point is None else pack(point)
                if last not in (None, points[a]):
                    jumps[a].append(t)
            images = self.members.step(points)
            answers: list[Hashable] = [None] * len(lengths)
            self.points.append(points)
            self.answers.append(answers)
            for a in playing:
                said = self.scripts[a].answers
                answers[a] = pack(said[t - 1]) if said else images[a]
                if answers[a] != images[a]:
                    errors[a].append(t)
                    self._allow_error(a, t)
                    self._limit(a, errors[a], rules.errors, "its witness is wrong", "errors")
                if rules.on_trajectory:
                    self._limit(a, jumps[a], rules.resets, "it leaves its trajectory", "resets")

    def _allow_error(self, a: int, t: int) -> None:
        cls, [(x, y)] = self.problem.cls, self.examples(a, range(t, t + 1))
        any_state = self.problem.rules.on_trajectory or len(cls.labels) < 2
        if not (cls.may_follow(x, y) and (y in cls.labels or (cls.dynamical and any_state))):
            fault = f"not even an error can give the answer of round {t}"
            raise Flaw(f"on path {spelled(self.paths[a])} {fault}\n{self._stream(a, t)}")

    def _limit(self, a: int, rounds: list[int], most: int, what: str, option: str) -> None:
        if len(rounds) > most:
            when = f"round{'s' * (len(rounds) > 1)} {', '.join(map(str, rounds))}"
            fault = f"{what} in {when}, and the game has {option}={most}"
            path, stream = spelled(self.paths[a]), self._stream(a, rounds[-1])
            raise Flaw(f"on path {path} {fault}\n{stream}")
