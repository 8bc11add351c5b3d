# The learner is told only whether its guess was too high, too low or right.
import shatterproof

higher_or_lower = shatterproof.Game(feedback=lambda move, answer: (move > answer) - (move < answer))
