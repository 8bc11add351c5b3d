"""The learner picks the order of the points, and must label them all."""

from shatterproof_model.game import Choose, Guess, Measure, Position, Round
from shatterproof_model.games.littlestone import Littlestone


class SelfDirected(Littlestone):
    """A point is settled once all the members left agree on it, as they do on those labelled."""

    skippable = False

    def round(self, position: Position) -> Round:
        space, point = position
        if point is not None:
            return super().round(position)
        unsettled = [x for x in self.points if next(self.spaces.successors(space, x))[1] != space]
        return Choose({x: (space, x) for x in unsettled}) if unsettled else Guess({None: None})


MEASURES = {
    "self-directed": Measure(
        "self-directed complexity", "SD", SelfDirected, dynamical=False, timed=False
    )
}
