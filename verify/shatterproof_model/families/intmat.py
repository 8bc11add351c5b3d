"""Linear maps x -> Wx on Z^n, of bounded rank. The class is infinite, so it has no circuit."""

from collections.abc import Sequence

from shatterproof_model.classes.matrices import LinearMaps
from shatterproof_model.errors import TooLarge
from shatterproof_model.keys import NODES, Key
from shatterproof_model.terms import Function, Poll

KEYS = {"n": NODES, "rank": Key()}


class IntegerMatrices(LinearMaps):
    size_bound = None

    def members(self) -> Sequence[Function]:
        raise TooLarge(f"{self.name} is infinite, so its functions cannot be listed")

    def count(self, poll: Poll) -> int | None:
        return None if self.linear.rank else 1


build = IntegerMatrices
