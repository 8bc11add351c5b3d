"""The threshold networks made of any subset of a diagram's weighted edges."""

from shatterproof_encodings.keys import Key

# An edge is [source, target, weight]: two node names, and a decimal number as text.
KEYS = {"nodes": Key(list, required=True), "edges": Key(list, required=True)}
