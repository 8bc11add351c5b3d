"""The parts of a game that a certificate holds as tables, with none of their author's code."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.games.tree import GameTree
from shatterproof_model.keys import Key, with_defaults
from shatterproof_model.spelling import read_label, read_value
from shatterproof_model.terms import Json, Label, State

MAX_CELLS = 1 << 20  # pairs of a move and an answer
NAME = Key(str, default="")  # a label, which no proof reads and nothing vouches for
OWN_NESTING = 2  # a strategy wraps a move in two more lists


class MoveTable:
    """A function of a move and an answer."""

    def __init__(
        self, moves: Sequence[Label], answers: Sequence[Label], rows: Sequence[Sequence[Any]]
    ) -> None:
        self.rows = dict(zip(moves, rows, strict=True))
        self.column = {answer: place for place, answer in enumerate(answers)}

    def __call__(self, move: Label, answer: Label) -> Any:
        return self.rows[move][self.column[answer]]


class Tabulated:
    """An option's value that is data. Two are equal if they differ only in name."""

    source: str | None = None  # how the user named it, where that is known to be true

    def __init__(self, raw: Json) -> None:
        self.raw: dict[str, Json] = raw

    @cached_property
    def digest(self) -> str:
        kept = {key: part for key, part in self.raw.items() if key != "name" and part is not None}
        spelled = json.dumps(kept, sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(spelled.encode()).hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tabulated) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __str__(self) -> str:
        return self.source or self.digest[:8]


class ViewTable(Tabulated):
    """What the learner sees of each state, in the order of their numbers."""

    def __init__(self, raw: Json, cls: FunctionClass) -> None:
        super().__init__(raw)
        seen = with_defaults("a view", {"seen": Key(list, required=True), "name": NAME}, raw)[
            "seen"
        ]
        if len(seen) != cls.state_count or None in seen:
            raise InputError("a view must say what is seen of each state")
        self.seen = dict(zip(cls.states(), _labels(seen), strict=True))

    def __call__(self, state: State) -> Label:
        return self.seen[state]


class ScoreTables(Tabulated):
    """The answers, and any of: the learner's moves, their loss, and their feedback."""

    def __init__(self, raw: Json) -> None:
        super().__init__(raw)
        keys = dict.fromkeys(("moves", "loss", "feedback"), Key(list))
        given = with_defaults("a game", {"answers": Key(list, True), **keys, "name": NAME}, raw)
        self.answers = _labels(given["answers"])
        moves = self.answers if given["moves"] is None else _labels(given["moves"])
        if not moves or len(set(moves)) != len(moves):
            raise InputError("a game's moves must be distinct, and there must be at least one")
        limit_cells(len(moves), len(self.answers))
        self.parts: dict[str, Any] = {}
        if given["moves"] is not None:
            if given["loss"] is None:
                raise InputError("a game with moves of its own needs a loss")
            self.parts["moves"] = moves
        for part, read in (("loss", _losses), ("feedback", _labels)):
            if (rows := given[part]) is not None:
                shape = [len(row) if type(row) is list else None for row in rows]
                if shape != [len(self.answers)] * len(moves):
                    raise InputError(f"the {part} needs a row per move, and an entry per answer")
                self.parts[part] = MoveTable(moves, self.answers, list(map(read, rows)))


def _labels(row: list[Json]) -> list[Label]:
    return [read_label(raw, OWN_NESTING) for raw in row]


def _losses(row: list[Json]) -> list[Any]:
    losses = list(map(read_value, row))
    if min(losses, default=0) < 0:
        raise InputError(f"a loss must be at least 0, not {min(losses)}")
    return [int(loss) if loss.denominator == 1 else loss for loss in losses]


def limit_cells(moves: int, answers: int) -> None:
    if moves * answers > MAX_CELLS:
        raise TooLarge(f"a game's moves times its answers are past the limit of {MAX_CELLS}")


def validate(game: GameTree) -> None:
    """Refuse tables that do not fit the class, or each other."""
    rules = game.rules
    for table in (rules.loss, rules.feedback):
        if isinstance(table, MoveTable) and list(table.column) != game.answers:
            raise InputError(f"the game's answers must be {brief(game.answers)}")
    members_play = isinstance(rules.loss, MoveTable) and (rules.proper or rules.regret)
    if members_play and any(rules.loss(answer, answer) for answer in game.answers):
        raise InputError("the members play their answers, so a right answer must cost nothing")
    if rules.feedback is None or rules.feedback is rules.loss:
        return
    limit_cells(len(game.moves), len(game.answers))
    for move in game.moves:
        losses: dict[Label, Any] = {}
        for answer in game.answers:
            loss, signal = rules.loss(move, answer), rules.feedback(move, answer)
            if losses.setdefault(signal, loss) != loss:
                raise InputError(
                    f"the feedback hides the loss: the move {brief(move)} may cost "
                    f"{losses[signal]} or {loss}, with the feedback {brief(signal)} either way"
                )
