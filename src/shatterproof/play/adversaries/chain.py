"""The adversary of a chain, in the letters of `shatterproof_verify.proofs.chain`.

Write u_t for x_t / scale. The witness sends b_0 to u_1, and b_t to u_(t+1) - s_t u_1.
"""

from dataclasses import dataclass
from typing import cast

from shatterproof_model.classes.shapes import Linear
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, State

Sparse = list[tuple[int, int]]  # (coordinate, entry); entries at one coordinate add up


@dataclass(frozen=True)
class ChainPosition:
    maps: Linear
    proof: Json
    path: str = ""

    def _unscaled(self, t: int) -> Sparse:
        basis = self.proof["basis"]
        bit = t > 0 and self.path[t - 1] == "1"
        if t == len(basis):
            return self._unscaled(t - 1) if bit else []
        return [*basis[t], *basis[0]] if bit else basis[t]

    @property
    def state(self) -> State:
        state = [0] * self.maps.n
        for i, entry in self._unscaled(len(self.path)):
            state[i] = self.maps.ring.dot((state[i], entry), (1, self.proof["scale"]))
        return tuple(state)

    def children(self) -> tuple["ChainPosition", ...]:
        if len(self.path) == len(self.proof["basis"]):
            return ()
        return tuple(ChainPosition(self.maps, self.proof, self.path + bit) for bit in "01")

    def witness(self) -> Function:
        matrix = [[0] * self.maps.n for _ in range(self.maps.n)]
        minus_first = [(i, -entry) for i, entry in self._unscaled(1)]
        for t, dual in enumerate(self.proof["duals"]):
            correction = minus_first if t > 0 and self.path[t - 1] == "1" else []
            for i, entry in self._unscaled(t + 1) + correction:
                for j, weight in dual:
                    matrix[i][j] = self.maps.ring.dot((matrix[i][j], entry), (1, weight))
        return tuple(map(tuple, matrix))


def root(problem: Problem, proof: Json) -> ChainPosition:
    return ChainPosition(cast(Linear, problem.cls.linear), proof)
