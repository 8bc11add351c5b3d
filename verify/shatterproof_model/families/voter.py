"""Each of n voters holds one of q opinions, and always adopts that of one fixed voter."""

from shatterproof_model.classes.network import Network
from shatterproof_model.keys import NODES, Key
from shatterproof_model.spaces import Factor

KEYS = {"n": NODES, "q": Key(default=3, least=2)}


def build(n: int, q: int) -> Network:
    voter = Factor(rules=range(n), step=lambda leader, x: x[leader], inputs=range(n), values=q)
    network = Network([voter] * n)
    network.interchangeable_nodes = True
    return network
