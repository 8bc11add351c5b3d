"""A template as the hunt builds it."""

from typing import NamedTuple

from shatterproof.runtime.bounds import Bounds


class Draft(NamedTuple):
    on: list[int]  # the nodes that are on at the start
    fixed: list[list[int]]  # (row, column, weight)
    free: list[list[int]]  # (round, row, column, weight)

    def report(self, bounds: Bounds, n: int) -> None:
        """Offer it as a lower bound for networks of n nodes. Spare nodes stay off."""
        if len(self.free) > bounds.proved.get("lower", 0):
            start = [int(i in self.on) for i in range(n)]
            proof = {"start": start, "fixed": sorted(self.fixed), "free": self.free}
            bounds.raise_lower(len(self.free), {"kind": "template", **proof})
