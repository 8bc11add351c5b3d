"""The questions that the search hands out, and their answers. Both cross machines and files."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from shatterproof_model.terms import Json, State

Records = list[list[int]]


class Subgame(NamedTuple):
    """From a start between `first` and `last`, and then `answers`, can `need` be forced?"""

    first: int
    last: int
    answers: tuple[int, ...]
    need: int


class Outcome(NamedTuple):
    """`proof` holds a win's streams or a loss's advice, or is None if they were too many."""

    won: bool | None  # None if the budget ran out
    positions: int
    proof: Records | None


def joined(proofs: Iterable[Records | None]) -> Records | None:
    parts = list(proofs)
    return None if None in parts else [record for part in parts for record in part or ()]


def learner_proof(advice: Records, ceilings: Sequence[tuple[State, int]] = ()) -> Json:
    """Each record is a start, the answers at forks, and then what to predict at the next fork."""
    predictions = {tuple(record[:-1]): record[-1] for record in advice}

    def rows() -> Iterator[list[int | None]]:
        previous: tuple[int, ...] = ()
        for history in sorted(predictions):
            shared = 0
            while shared < len(previous) and history[shared] == previous[shared]:
                shared += 1
            for depth in range(shared, len(history)):
                yield [depth, history[depth], predictions.get(history[: depth + 1])]
            previous = history

    return {"kind": "learner", "ceilings": ceilings, "advice": list(rows())}
