"""A game that a user wrote in Python, and how it becomes tables. The checker never runs this."""

import contextlib
import itertools
import numbers
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypedDict

from shatterproof_model.captions import text
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, brief
from shatterproof_model.games.options import OPTIONS, Options, in_order, rules_of
from shatterproof_model.games.rules import zero_one
from shatterproof_model.games.tables import MAX_CELLS, OWN_NESTING, Tabulated, limit_cells
from shatterproof_model.games.tree import GameTree
from shatterproof_model.terms import Json, Label, Poll

RETRIED_CALLS = 64  # to catch a function that depends on more than its arguments


@dataclass(frozen=True)
class Game:
    """What the learner may play, what it pays, and what it is told, in the user's own values.

    `moves` is a list, or a function of the list of answers; by default they are the answers.
    `loss(move, answer)` is an int or a Fraction, at least 0; by default 1 unless the two are equal.
    `feedback(move, answer)` is all that the learner hears; by default it hears the answer.
    """

    moves: Iterable[Any] | Callable[[list[Any]], Iterable[Any]] | None = None
    loss: Callable[[Any, Any], int | Fraction] | None = None
    feedback: Callable[[Any, Any], Hashable] | None = None
    name: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.moves, set | frozenset):  # a set's order differs from run to run
            object.__setattr__(self, "moves", tuple(sorted(self.moves, key=text)))
        elif isinstance(self.moves, Iterable):  # an iterator could serve only one class
            object.__setattr__(self, "moves", tuple(itertools.islice(self.moves, MAX_CELLS + 1)))
        for part in (self.loss, self.feedback):
            if part is not None and not callable(part):
                raise InputError(f"a game's loss and feedback are functions, unlike {brief(part)}")


class GameOptions(TypedDict, total=False):
    """The keywords that change a game. A number may also be a range, or a list."""

    resets: int | str | Sequence[int] | None
    errors: int | str | Sequence[int] | None
    observe: str | Sequence[int | str] | Callable[[Any], Hashable] | None
    loss: str | Callable[[Any, Any], int | Fraction] | None
    bandit: bool | None
    proper: bool | None
    game: Game | str | None
    gamma: str | int | float | Fraction | None


def _differences(move: Any, answer: Any) -> list[Fraction]:
    pairs = zip(move, answer, strict=True) if isinstance(answer, tuple) else [(move, answer)]
    return [_number(a) - _number(b) for a, b in pairs]


def _number(value: Any) -> Fraction:
    """A table that was read from a file has its numbers as text. A float counts as it prints."""
    spelled = str(int(value) if isinstance(value, bool) else value)
    with contextlib.suppress(ValueError, ZeroDivisionError):
        if len(spelled.lower().partition("e")[2]) <= 4:
            return Fraction(spelled)
    raise InputError(f"this loss needs numbers or tuples of numbers, not {brief(value)}")


NAMED_LOSSES: dict[str, Callable[[Any, Any], Any]] = {
    "absolute": lambda move, answer: sum(map(abs, _differences(move, answer))),
    "squared": lambda move, answer: sum(d * d for d in _differences(move, answer)),
}


def names_code(value: object) -> bool:
    return isinstance(value, str) and ".py:" in value


def tabulated_options(
    cls: FunctionClass,
    measure: str,
    given: Mapping[str, Any],
    load: Callable[[str], Any],
    poll: Poll = lambda: None,
) -> Options:
    """Read a user's options, of which some may be code. `load` finds what FILE.py:NAME names."""
    options: list[tuple[str, Any]] = []
    views: dict[Label, Any] = {}  # the user's own values, if the view is theirs
    for name in in_order(given):
        raw, source = given[name], None
        if names_code(raw):
            raw, source = load(raw), raw.rpartition(":")[2].strip()
        if name == "loss" and isinstance(raw, str) and raw in NAMED_LOSSES:
            raw, source = NAMED_LOSSES[raw], raw
        if name == "observe" and callable(raw):
            source = source or _name_of(raw)
            seen = _called("view", raw, [(cls.captions.own(x),) for x in cls.states()], poll)
            labels = _labelled(seen, without_none=True)
            views = {label: view for view, label in labels.items()}
            raw = {"name": source, "seen": [labels[view] for view in seen]}
        elif (name == "loss" and callable(raw)) or (name == "game" and isinstance(raw, Game)):
            game = raw if isinstance(raw, Game) else Game(loss=raw, name=_name_of(raw))
            source = source or game.name or "own"
            tree = GameTree(cls, rules_of(cls, measure, tuple(options)), None)
            own = [views[y] if views else own_answer(tree, y) for y in tree.answers]
            raw = {"name": source, "answers": tree.answers, **_score_tables(game, own, poll)}
        if (value := OPTIONS[name].read(raw, cls)) is not None:
            options.append((name, value))
        if isinstance(value, Tabulated):
            value.source = source
    return tuple(options)


def own_answer(game: GameTree, answer: Label) -> Any:
    """An answer as the user wrote it."""
    captions, places = game.cls.captions, getattr(game.rules.view, "places", None)
    if places and captions.values:
        return tuple([captions.values[i][x] for i, x in zip(places, answer, strict=True)])
    return answer if game.rules.view else captions.own(answer, answer=True)


def _name_of(function: object) -> str:
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else "own"


def _score_tables(game: Game, answers: list[Any], poll: Poll) -> dict[str, Json]:
    tables: dict[str, Json] = {}
    moves, loss = answers, game.loss
    if game.moves is not None:
        moves, loss = _own_moves(game, answers), loss or zero_one
        labels = _labelled(moves)
        if len(labels) < len(moves):
            raise InputError("two of the game's moves are equal")
        tables["moves"] = list(labels.values())
    limit_cells(len(moves), len(answers))
    pairs = list(itertools.product(moves, answers))

    def rows(cells: list[Json]) -> list[list[Json]]:
        return [cells[at : at + len(answers)] for at in range(0, len(cells), len(answers))]

    if loss:
        tables["loss"] = rows(list(map(_spelled_loss, _called("loss", loss, pairs, poll))))
    if game.feedback:
        signals = _called("feedback", game.feedback, pairs, poll)
        labels = _labelled(signals)
        tables["feedback"] = rows([labels[signal] for signal in signals])
    return tables


def _own_moves(game: Game, answers: list[Any]) -> list[Any]:
    def listed(answers: tuple[Any, ...]) -> list[Any]:
        moves: Any = game.moves(list(answers)) if callable(game.moves) else game.moves
        if isinstance(moves, set | frozenset):
            moves = sorted(moves, key=text)
        return list(itertools.islice(moves, MAX_CELLS // len(answers) + 1))

    [moves] = _called("list of moves", listed, [(tuple(answers),)], lambda: None)
    return list(moves)


def _called(
    part: str, function: Callable[..., Any], calls: Sequence[tuple[Any, ...]], poll: Poll
) -> list[Any]:
    def call(arguments: tuple[Any, ...]) -> Any:
        poll()
        try:
            return function(*arguments)
        except (InputError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise InputError(
                f"at {brief(arguments)}, the {part} raised {type(error).__name__}: {error}"
            ) from error

    results = list(map(call, calls))
    for at in reversed(range(0, len(calls), 1 + len(calls) // RETRIED_CALLS)):
        same = call(calls[at]) == results[at]
        if not isinstance(same, bool) and getattr(same, "shape", None) != ():
            raise InputError(f"the {part} must give single values, not {brief(results[at])}")
        if not same:
            raise InputError(f"at {brief(calls[at])}, the {part} gave two different results")
    return results


def _spelled_loss(loss: Any) -> int | str:
    if getattr(loss, "dtype", None) == "bool":  # numpy's is no number
        return int(loss)
    if isinstance(loss, numbers.Rational):
        exact = Fraction(int(loss.numerator), int(loss.denominator))
        return int(exact) if exact.denominator == 1 else str(exact)
    raise InputError(f"a loss must be an int or a Fraction, so as to be exact; not {brief(loss)}")


def _labelled(values: Iterable[Any], without_none: bool = False) -> dict[Any, Label]:
    """A label for each distinct value: the value if a certificate can hold it, or else its text."""
    try:
        distinct = list(dict.fromkeys(values))
    except TypeError as error:
        raise InputError(f"moves, views and feedback must be hashable: {error}") from None
    labels = {}
    for value in distinct:
        with contextlib.suppress(TypeError):
            if value is not None or not without_none:
                labels[value] = _as_label(value, OWN_NESTING)
    taken = set(labels.values())
    for number, value in enumerate(distinct):
        if value not in labels:
            name = text(value)
            while name in taken:
                name += f" #{number}"
            labels[value] = name
            taken.add(name)
    return {value: labels[value] for value in distinct}


def _as_label(value: Any, nesting: int) -> Label:
    if isinstance(value, tuple) and nesting:
        return tuple([_as_label(part, nesting - 1) for part in value])
    if isinstance(value, numbers.Integral):
        return int(value)
    if value is None or type(value) is str:
        return value
    raise TypeError
