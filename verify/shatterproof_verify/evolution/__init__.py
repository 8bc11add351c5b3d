"""Playing a learner of the plain game against every answer.

`walk.py` follows the lines of play, and `rules.py` ends them early. A version space is held by
`masks.py`, or for the 0/1 threshold networks by `thresholds.py`. Those are loops as `flat.py`
describes them. `walker.py` lays out their arrays, and calls them.
"""
