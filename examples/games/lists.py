# List learning: the learner names two answers, and pays only if both are wrong.
from itertools import combinations

import shatterproof

pairs = shatterproof.Game(
    moves=lambda answers: combinations(answers, 2),
    loss=lambda move, answer: int(answer not in move),
)
