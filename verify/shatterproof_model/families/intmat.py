"""Linear maps x -> Wx on Z^n, of bounded rank. The class is infinite, so it has no circuit."""

from shatterproof_model.keys import NODES, Key

KEYS = {"n": NODES, "rank": Key()}
