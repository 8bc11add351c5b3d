"""Learners, adversaries, and the games and streams between them."""
