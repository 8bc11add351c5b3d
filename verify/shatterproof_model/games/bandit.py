"""`--bandit`: the learner is told only whether it was right."""

from collections.abc import Iterable

from shatterproof_model.game import Example, Game, Guess, Label, Option, Position, Round, Variant
from shatterproof_model.games.littlestone import switch


class Verdict(Round):
    """A reply is the learner's guess, and 1 if it is wrong or else 0."""

    def __init__(self, labels: list[Label], parts: dict[Label, int]) -> None:
        after = {(y, 0): (part, None) for y, part in parts.items()}
        for guess in labels:
            others = 0
            for y, part in parts.items():
                others |= part if y != guess else 0
            after |= {(guess, 1): (others, None)} if others else {}
        super().__init__(after, labels, lambda move, reply: reply[1] if reply[0] == move else None)

    def replies(self, move: Label) -> Iterable[tuple[Label, int]]:
        return [((move, wrong), wrong) for wrong in (1, 0) if (move, wrong) in self.after]

    def example(self, shown: Label, reply: Label) -> Example:
        return Example(shown, reply[0], denied=bool(reply[1]))


class Bandit(Variant):
    stake = 1

    def __init__(self, game: Game, on: bool) -> None:
        super().__init__(game)
        game.masked = True

    def round(self, position: Position) -> Round:
        plain = self.game.round(position)
        if not isinstance(plain, Guess):
            return plain
        return Verdict(self.answers, {y: part for y, (part, _) in plain.after.items()})


HELP = "The learner is told only whether it was right."
OPTIONS = {"bandit": Option(HELP, None, ("littlestone",), switch, Bandit, order=4)}
