"""The top of the game tree, cut into subgames small enough to share out and to checkpoint.

Outcomes are consumed in one fixed order and budgets count work, not time. So the value and the
proofs are the same for any number of workers, and after any resume.
"""

from collections.abc import Iterator

from shatterproof.engines.evolution.search.outcomes import Outcome, Subgame, joined
from shatterproof.engines.evolution.search.workers import Job, SubgameWorkers
from shatterproof.engines.forks import ForkSearch

# By level: 0 is a block of starts, 1 is a start, 2 a start and an answer, and so on. The last,
# which serves all deeper levels, is under a minute of work. Checkpoints record these numbers.
BUDGETS = (1 << 22, 1 << 24, 1 << 29, 5 << 29)

Place = tuple[int, int, tuple[int, ...]]  # a subgame without its need


class _TooCoarse(Exception):
    """A subgame overran a budget before the last."""


class Splitter:
    def __init__(self, workers: SubgameWorkers) -> None:
        self.workers, self.arena = workers, workers.arena
        self.level = 0
        self.lost: dict[Place, tuple[int, Outcome]] = {}
        self.won: set[Subgame] = set()
        # Subgames that are cut although their level is not, at first those that a checkpoint cut.
        self.large: set[Place] = {
            (first, last, answers[:depth])
            for (first, last, answers, _), budget in workers.outcomes
            if budget == BUDGETS[-1]
            for depth in range(max(len(BUDGETS) - 2, 0), len(answers))
        }
        self.answers: dict[Place, list[tuple[int, int]]] = {}

    def forces(self, need: int) -> Outcome:
        """Decide the whole game. While a piece is too large, cut them all a level deeper, but from
        the last budget on cut only that piece: the next level would have millions of small ones."""
        while True:
            self.won.clear()
            plan = (task for block in self._blocks(need) for task in self._plan(block))
            try:
                with self.workers.expecting(plan):
                    return self._any_start(self._blocks(need))
            except _TooCoarse:
                self.level += 1
            finally:
                self.workers.drop(lambda task: True)

    def _blocks(self, need: int) -> Iterator[Subgame]:
        return (Subgame(first, last, (), need) for first, last in self.arena.blocks())

    def _any_start(self, subgames: Iterator[Subgame]) -> Outcome:
        losses = []
        for subgame in subgames:
            if (outcome := self._decide(subgame, ())).won:
                return outcome
            losses.append(outcome)
        return _combined(False, losses)

    def _decide(self, subgame: Subgame, forks: tuple[int, ...]) -> Outcome:
        """`forks` holds the answers so far in the rounds that had several."""
        if known := self._known_loss(subgame):
            return known
        if self._is_task(subgame):
            outcome = self.workers.outcome(self._task(subgame))
            if outcome.won is None:
                return self._cut(subgame, forks)
        elif subgame.first < subgame.last:
            outcome = self._any_start(self._parts(subgame))
        else:
            outcome = self._decide_round(subgame, forks)
        if not outcome.won:
            self.lost[subgame[:3]] = subgame.need, outcome
        return outcome

    def _cut(self, subgame: Subgame, forks: tuple[int, ...]) -> Outcome:
        if self.level < len(BUDGETS) - 1:
            raise _TooCoarse
        self.large.add(subgame[:3])
        with self.workers.expecting(self._plan(subgame)):
            return self._decide(subgame, forks)

    def _decide_round(self, subgame: Subgame, forks: tuple[int, ...]) -> Outcome:
        *others, favourite = self._answers(subgame)

        def decide(answer: int, need: int, planned: bool) -> Outcome:
            child = subgame._replace(answers=(*subgame.answers, answer), need=need)
            with self.workers.expecting(iter(()) if planned else self._plan(child)):
                return self._decide(child, (*forks, answer) if others else forks)

        fork: ForkSearch[tuple[int, int], Outcome] = ForkSearch(others, favourite)
        losses = []
        for y, mirror in fork:
            outcome = decide(y, subgame.need - 1, planned=y != favourite[0])
            if not outcome.won:
                losses.append(outcome)
                continue
            fork.wins.append(((y, mirror), outcome))
            if mirror and not fork.forks:
                mirrored = outcome.proof and self.arena.mirrored(outcome.proof, mirror)
                fork.wins.append(((y, mirror), Outcome(True, 0, mirrored)))
        if fork.forks:
            return self._win(subgame, [outcome for _, outcome in fork.wins])
        hard, _ = fork.prediction or favourite
        if fork.wins:  # the learner needs advice here
            losses.append(Outcome(False, 0, [[subgame.first, *forks, hard]]))
        outcome = decide(hard, subgame.need, planned=not fork.wins)
        return outcome if outcome.won else _combined(False, [*losses, outcome])

    def _win(self, subgame: Subgame, wins: list[Outcome]) -> Outcome:
        self.won.add(subgame)
        depth, place = len(subgame.answers), (subgame.first, subgame.answers)
        self.workers.drop(lambda task: (task[0].first, task[0].answers[:depth]) == place)
        return _combined(True, wins)

    def _plan(self, subgame: Subgame) -> Iterator[Job]:
        """The tasks that deciding the subgame takes if, as is usual, all of them are lost."""
        if self._known_loss(subgame):
            return
        if self._is_task(subgame):
            yield self._task(subgame)
            return
        for part in self._parts(subgame):
            for task in self._plan(part):
                if subgame in self.won:
                    return
                yield task

    def _parts(self, subgame: Subgame) -> Iterator[Subgame]:
        first, last, history, need = subgame
        if first < last:
            return (Subgame(x, x, (), need) for x in self.arena.starts_of(subgame))
        answers = self._answers(subgame)
        return (
            Subgame(first, last, (*history, y), need - (y != answers[-1][0])) for y, _ in answers
        )

    def _answers(self, subgame: Subgame) -> list[tuple[int, int]]:
        if subgame[:3] not in self.answers:
            self.answers[subgame[:3]] = self.workers.call(self.arena.answers, subgame)
        return self.answers[subgame[:3]]

    def _is_task(self, subgame: Subgame) -> bool:
        """The kernel settles at once a subgame that has ended, so none of those is split."""
        stream, horizon = (subgame.first, *subgame.answers), self.arena.problem.horizon
        late = horizon is not None and horizon - len(subgame.answers) < subgame.need
        if subgame.first < subgame.last:
            return self.level == 0
        ceilings = self.arena.layout.ceilings
        capped = len(ceilings) > 0 and ceilings[stream[-1]] < subgame.need
        ended = late or capped or subgame.need == 0 or stream[-1] in stream[:-1]
        return bool(ended or (len(stream) >= self.level and subgame[:3] not in self.large))

    def _task(self, subgame: Subgame) -> Job:
        return subgame, BUDGETS[self.level]

    def _known_loss(self, subgame: Subgame) -> Outcome | None:
        need, outcome = self.lost.get(subgame[:3], (0, None))
        return outcome if need <= subgame.need else None


def _combined(won: bool, outcomes: list[Outcome]) -> Outcome:
    positions = sum(outcome.positions for outcome in outcomes)
    return Outcome(won, positions, joined(outcome.proof for outcome in outcomes))
