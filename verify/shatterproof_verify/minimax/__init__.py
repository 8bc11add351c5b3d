"""The checker's own search of a game in which the learner hears every answer.

docs/proofs/checker.md proves its rules. The loops follow `flat.py`, so they can be compiled.
"""
