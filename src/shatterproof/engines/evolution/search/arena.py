"""A problem made ready for the compiled kernels. Any number of threads may call one arena."""

import copy
import dataclasses
import functools
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any, Self

import numpy as np

from shatterproof.engines.evolution.search import recursion
from shatterproof.engines.evolution.search.board import Board
from shatterproof.engines.evolution.search.layouts import layout_of
from shatterproof.engines.evolution.search.outcomes import Outcome, Records, Subgame
from shatterproof.engines.evolution.search.play import (
    ADVICE_END,
    POSITIONS,
    PROOF_CAPACITY,
    STREAMS_END,
    Play,
    new_play,
    swapped,
)
from shatterproof.engines.evolution.trees import tree_from_streams
from shatterproof.engines.symmetry import starts
from shatterproof.runtime.compiling import prepare
from shatterproof.runtime.workers import Flag
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll

NO_LIMIT = 1 << 62
STARTS_PER_BLOCK = 1024
MAX_SPLIT_ANSWERS = 1 << 20


class Arena:
    def __init__(self, problem: Problem, poll: Poll = lambda: None) -> None:
        self.problem, self.layout = problem, layout_of(problem, poll)
        self.scratch = threading.local()
        cls = problem.cls
        few = problem.start is not None or cls.interchangeable_nodes or cls.symmetries
        self.starts = (
            [cls.index(x) for x in starts(problem)] if few else range(cls.state_count or 0)
        )

    def within(self, horizon: int | None) -> Self:
        """The same under another horizon. The starts' ceilings must not have been found."""
        other = copy.copy(self)
        other.problem = dataclasses.replace(self.problem, horizon=horizon)
        other.scratch = threading.local()
        return other

    def compiled(self) -> Future[None]:
        """Done once the kernels are on disk. Those that are missing start to compile."""
        board, play = self.layout.new_board(), new_play(0)
        row, table = np.zeros(1, np.int64), np.zeros((1, 1), np.int64)
        return prepare(
            (recursion.search, board, play, row, 0, 0),
            (recursion.find_witnesses, board, play, row, table),
            (recursion.list_answers, board, play, 0, row, row),
        )

    def blocks(self) -> Iterator[tuple[int, int]]:
        """The starts in order, as the first and last of each block."""
        for at in range(0, len(self.starts), STARTS_PER_BLOCK):
            block = self.starts[at : at + STARTS_PER_BLOCK]
            yield block[0], block[-1]

    def starts_of(self, subgame: Subgame) -> list[int]:
        """A single start is played even if symmetry leaves it out of the whole game."""
        if subgame.first == subgame.last or isinstance(self.starts, range):
            return list(range(subgame.first, subgame.last + 1))
        return [x for x in self.starts if subgame.first <= x <= subgame.last]

    def search(
        self, subgame: Subgame, budget: int, stop: Flag, with_streams: bool = True
    ) -> Outcome:
        board, play = self._set_up(subgame)
        play = play._replace(budget=budget, stop=np.frombuffer(stop, np.uint8))
        first_states = np.array(self.starts_of(subgame))
        result = recursion.search(board, play, first_states, len(subgame.answers), subgame.need)
        positions = int(play.counts[POSITIONS])
        if result == recursion.TOO_LONG:
            raise TooLarge(f"a trajectory runs past {self.layout.rounds} rounds; give a horizon")
        if result == recursion.UNFINISHED:
            return Outcome(None, positions, None)
        won = result == recursion.WON
        if won and not with_streams:
            return Outcome(won, positions, None)
        buffer, end = (play.streams, STREAMS_END) if won else (play.advice, ADVICE_END)
        size = play.counts[end]
        if len(buffer) < size <= PROOF_CAPACITY:  # rare, so no thread reserves this much at first
            larger: dict[str, Any] = {"streams" if won else "advice": np.zeros(size, np.int64)}
            self.scratch.play = self.scratch.play._replace(**larger)
            return self.search(subgame, budget, stop)
        proof = _records(buffer[:size].tolist()) if size <= len(buffer) else None
        return Outcome(won, positions, proof)

    def answers(self, subgame: Subgame) -> list[tuple[int, int]]:
        """(successor, mirror) for each answer up to symmetry. The favourite is last."""
        board, play = self._set_up(subgame)
        states, mirrors = np.empty((2, MAX_SPLIT_ANSWERS), np.int64)
        count = recursion.list_answers(board, play, len(subgame.answers), states, mirrors)
        if count > MAX_SPLIT_ANSWERS:
            raise TooLarge(f"a state has more than {MAX_SPLIT_ANSWERS} successors")
        return list(zip(states[:count].tolist(), mirrors[:count].tolist(), strict=True))

    def mirrored(self, streams: Records, pair: int) -> Records:
        base = self.problem.cls.base or 0
        return [[swapped(x, pair, base) for x in stream] for stream in streams]

    def tree(self, streams: Records) -> Json:
        board, play = self._set_up(Subgame(0, 0, (), 0))
        flat = np.array([number for stream in streams for number in (len(stream), *stream)])
        witnesses = np.zeros((len(streams), self.layout.witness_size), np.int64)
        recursion.find_witnesses(board, play, flat, witnesses)
        state, functions = functools.cache(self.layout.state), witnesses.tolist()
        return tree_from_streams(
            (map(state, stream), self.layout.function(witness))
            for stream, witness in zip(streams, functions, strict=True)
        )[1]

    def _set_up(self, subgame: Subgame) -> tuple[Board, Play]:
        scratch = self.scratch
        if not hasattr(scratch, "board"):
            horizon = NO_LIMIT if self.problem.horizon is None else self.problem.horizon
            base = self.problem.cls.base or 0
            scratch.play = new_play(self.layout.rounds)._replace(horizon=horizon, base=base)
            scratch.board = self.layout.new_board()
        scratch.play.counts[:] = 0
        scratch.play.stream[: 1 + len(subgame.answers)] = subgame.first, *subgame.answers
        return scratch.board, scratch.play


def _records(flat: list[int]) -> Records:
    records, at = [], 0
    while at < len(flat):
        records.append(flat[at + 1 : at + 1 + flat[at]])
        at += 1 + flat[at]
    return records
