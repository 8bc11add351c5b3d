"""The plain game, whose value is the Evolution complexity."""
