"""The learner for linear classes."""

import math
from typing import cast

from shatterproof.play.learners.base import Bound, BuiltIn, on_trajectory, within_horizon
from shatterproof_model.classes.linear import Matrices
from shatterproof_model.errors import InputError
from shatterproof_model.problem import Problem
from shatterproof_model.terms import State
from shatterproof_verify.proofs.lemma import span

Row = dict[int, int]  # the non-zero entries of (x, Wx), with x in columns 0 to n - 1
SCALE = -1  # a column that records the factor by which elimination has multiplied a row


class Span(BuiltIn):
    """A state in the span of those seen has a known image. For any other it predicts 0."""

    def __init__(self, problem: Problem) -> None:
        if not isinstance(problem.cls, Matrices):
            raise InputError("span learns only the linear classes, gf and intmat")
        self.cls = problem.cls
        self.echelon: dict[int, Row] = {}  # by pivot; no row has an earlier row's pivot

    def predict(self, state: State) -> State:
        n, q = self.cls.n, self.cls.base
        rest = self._eliminate({SCALE: 1} | _sparse(state))
        scale = rest.pop(SCALE)
        if not rest or min(rest) < n:
            return (0,) * n
        image = [-rest.get(n + i, 0) for i in range(n)]
        return tuple(entry * pow(scale, -1, q) % q if q else entry // scale for entry in image)

    def update(self, state: State, next_state: State) -> None:
        rest = self._eliminate(_sparse((*state, *next_state)))
        if rest and min(rest) < self.cls.n:
            self.echelon[min(rest)] = rest

    def _eliminate(self, vector: Row) -> Row:
        for pivot, row in self.echelon.items():
            if factor := vector.get(pivot):
                columns, reduce = sorted(vector.keys() | row.keys()), self.cls.reduce
                entries = [
                    reduce(vector.get(j, 0) * row[pivot] - row.get(j, 0) * factor) for j in columns
                ]
                divisor = math.gcd(*entries)
                vector = {j: e // divisor for j, e in zip(columns, entries, strict=True) if e}
        return vector

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """min(n, rank + 1) on a trajectory, and n on chosen inputs."""
        matrices = cast(Matrices, problem.cls)
        mistakes = span(problem) if on_trajectory(problem) else matrices.rank and matrices.n
        return within_horizon(problem, mistakes)


def _sparse(vector: State) -> Row:
    return {i: entry for i, entry in enumerate(vector) if entry}
