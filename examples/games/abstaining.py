# The learner may pass, for a quarter of a mistake.
from fractions import Fraction

import shatterproof

abstaining = shatterproof.Game(
    moves=lambda answers: [*answers, "pass"],
    loss=lambda move, answer: Fraction(1, 4) if move == "pass" else int(move != answer),
)
