"""The learner predicts each next state of a stream that some member of the class produces."""

from shatterproof_model.game import Game, Guess, Label, Measure, Position, Round


class Evolution(Game):
    """A position is the version space and the current state."""

    symmetric, realizable, eliminating, stake = True, True, True, 1

    def opening(self, start: Label) -> Position:
        return self.spaces.everything, start

    def round(self, position: Position) -> Round:
        return Guess({y: (part, y) for y, part in self.spaces.successors(*position)})

    def suspects(self, position: Position) -> int:
        return self.spaces.count(position[0])


MEASURES = {
    "evolution": Measure("Evolution complexity", "C", Evolution),
    "randomized": Measure("optimal expected mistakes", "M", Evolution, randomized=True),
}
