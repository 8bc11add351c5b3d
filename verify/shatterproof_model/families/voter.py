"""Each of n voters holds one of q opinions, and always adopts that of one fixed voter."""

from shatterproof_model.classes.network import Network
from shatterproof_model.keys import NODES, Key
from shatterproof_model.spaces import Factor
from shatterproof_model.terms import Function
from shatterproof_model.words import Description, Line

KEYS = {"n": NODES, "q": Key(default=3, least=2)}


def build(n: int, q: int) -> Network:
    voter = Factor(rules=range(n), step=lambda leader, x: x[leader], inputs=range(n), values=q)
    network = Voters([voter] * n)
    network.interchangeable_nodes = True
    return network


class Voters(Network):
    def describe(self) -> Description:
        return Description(f"voter models with n = {self.n} and q = {self.base}", self.summary)

    def describe_member(self, function: Function) -> list[Line]:
        return [Line(f"voter {i} follows voter {leader}") for i, leader in enumerate(function)]
