"""The four kinds of round."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from shatterproof_model.games.rules import Rules
from shatterproof_model.terms import Function, Label, State, Value


class Example(NamedTuple):
    """What one round tells the learner: the answer, or else a signal about its move."""

    shown: Label  # None if the state is hidden
    answer: Label  # None after a signal, and in a gap
    signal: tuple[Label, Label] | None = None  # the move, and its feedback
    chosen: bool = False  # a player chose `shown`; otherwise it is the start or the last answer


class Round(ABC):
    """The learner makes one of the `moves` as the adversary makes one of the `choices`.

    Together they fix the loss, and the reply that the learner hears. `after` has the position that
    follows each reply. The game is over at a round with none.
    """

    timed = True  # it uses up a round of the horizon
    after: Mapping[Label, Any]
    moves: Collection[Label]
    choices: Collection[Label]
    refunds: Mapping[Label, Value] = {}  # by reply: how far the best member's loss rises

    @abstractmethod
    def outcome(self, move: Label, choice: Label) -> tuple[Label, Value]:
        """The reply, and the loss less any refund."""

    def replies(self, move: Label) -> dict[Label, Value]:
        """Those that can follow the move, each with its loss."""
        return dict([self.outcome(move, choice) for choice in self.choices])

    def example(self, shown: Label, reply: Label) -> Example:
        return Example(shown, reply)


class Pick(Round):
    """The adversary alone chooses, at no cost."""

    timed = False

    def __init__(self, after: Mapping[Label, Any]) -> None:
        self.after, self.moves, self.choices = after, [None], after.keys()

    def outcome(self, move: Label, choice: Label) -> tuple[Label, Value]:
        return choice, 0


class Choose(Round):
    """The learner alone chooses, at no cost. The reply repeats its move."""

    timed = False

    def __init__(self, after: Mapping[Label, Any]) -> None:
        self.after, self.moves, self.choices = after, after.keys(), [None]

    def outcome(self, move: Label, choice: Label) -> tuple[Label, Value]:
        return move, 0


class Guess(Round):
    """The adversary chooses an answer, or None for a gap.

    The reply is that answer or, under feedback, the pair of the move and its signal.
    """

    def __init__(
        self,
        rules: Rules,
        moves: Collection[Label],
        answers: Collection[Label],
        after: Mapping[Label, Any],
        refunds: Mapping[Label, Value] = {},
    ) -> None:
        self.rules, self.moves, self.choices = rules, moves, answers
        self.after, self.refunds = after, refunds

    def outcome(self, move: Label, choice: Label) -> tuple[Label, Value]:
        if choice is None:
            return None, 0
        loss, feedback = self.rules.loss(move, choice), self.rules.feedback
        if feedback:
            return (move, feedback(move, choice)), loss
        return choice, loss - self.refunds.get(choice, 0)

    def example(self, shown: Label, reply: Label) -> Example:
        return Example(shown, None, reply) if self.rules.feedback else Example(shown, reply)


class ProperGuess(Round):
    """A move is a member. Choices and replies are those of a guess, each with its point."""

    def __init__(
        self, guesses: Mapping[State, Round], labels: Mapping[Function, Mapping[State, State]]
    ) -> None:
        self.guesses, self.labels, self.moves = guesses, labels, labels.keys()
        at = guesses.items()
        self.choices = {(x, answer): None for x, guess in at for answer in guess.choices}.keys()
        self.after = {(x, reply): p for x, guess in at for reply, p in guess.after.items()}
        self.refunds = {(x, reply): r for x, guess in at for reply, r in guess.refunds.items()}

    def outcome(self, move: Label, choice: Label) -> tuple[Label, Value]:
        x, answer = choice
        reply, loss = self.guesses[x].outcome(self.labels[move][x], answer)
        return (x, reply), loss

    def example(self, shown: Label, reply: Label) -> Example:
        return self.guesses[reply[0]].example(*reply)
