"""The learner for linear classes."""

from typing import cast

from shatterproof.engines.evolution import lemmas
from shatterproof.play.learners.base import Bound, BuiltIn, on_trajectory, within_horizon
from shatterproof_model.classes.shapes import Linear
from shatterproof_model.errors import InputError
from shatterproof_model.problem import Problem
from shatterproof_model.terms import State, Vector, vector

Row = dict[int, int]  # the non-zero entries of (x, Wx), with x in columns 0 to n - 1
SCALE = -1  # a column that records the factor by which elimination has multiplied a row


class Span(BuiltIn):
    """A state in the span of those seen has a known image. For any other it predicts 0."""

    def __init__(self, problem: Problem) -> None:
        if problem.cls.linear is None:
            raise InputError("span learns only the linear classes, gf and intmat")
        self.maps = problem.cls.linear
        self.echelon: dict[int, Row] = {}  # by pivot; no row has an earlier row's pivot

    def predict(self, state: State) -> State:
        n = self.maps.n
        rest = self._eliminate({SCALE: 1} | _sparse(vector(state)))
        scale = rest.pop(SCALE)
        if not rest or min(rest) < n:
            return (0,) * n
        ring = self.maps.ring
        return tuple(ring.over(-rest[n + i], scale) if n + i in rest else 0 for i in range(n))

    def update(self, state: State, next_state: State) -> None:
        rest = self._eliminate(_sparse(vector(state) + vector(next_state)))
        if rest and min(rest) < self.maps.n:
            self.echelon[min(rest)] = rest

    def _eliminate(self, rest: Row) -> Row:
        for pivot, row in self.echelon.items():
            if factor := rest.get(pivot):
                columns = sorted(rest.keys() | row.keys())
                dense = ([sparse.get(j, 0) for j in columns] for sparse in (rest, row))
                entries = self.maps.ring.cleared(next(dense), next(dense), factor, row[pivot])
                rest = {j: entry for j, entry in zip(columns, entries, strict=True) if entry}
        return rest

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """min(n, rank + 1) on a trajectory, and n on chosen inputs."""
        matrices = cast(Linear, problem.cls.linear)
        along = dict(lemmas.ceilings(Problem(problem.cls, start=problem.start)))["span"]
        mistakes = along if on_trajectory(problem) else matrices.rank and matrices.n
        return within_horizon(problem, mistakes)


def _sparse(entries: Vector) -> Row:
    return {i: entry for i, entry in enumerate(entries) if entry}
