"""Linear maps x -> Wx over GF(q), of bounded rank."""

from shatterproof_encodings.keys import NODES, Key

KEYS = {"n": NODES, "q": Key(default=2, least=2, most=2**32), "rank": Key()}
