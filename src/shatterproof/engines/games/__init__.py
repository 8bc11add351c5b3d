"""The value of any game, from its rules: one solver for each kind of learner."""
