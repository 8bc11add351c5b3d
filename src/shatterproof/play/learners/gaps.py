"""The learner whose flow regret is at most G + sqrt(T G ln(eT/G)/2). See docs/proofs/regret.md.

There is an expert for each set of at most G rounds. It keeps a set of flows, which it narrows in
those rounds alone, and predicts the state whose flows leave the deepest gapped tree.
"""

import functools
import math
from collections import defaultdict

from shatterproof.engines import symmetry
from shatterproof.play.learners.base import Bound, Randomized, need_trajectory, poll_of
from shatterproof.play.learners.experts import MAX_EXPERTS, flows, trajectories
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import State

Expert = tuple[int, int]  # a mask of flows, and how many more times it may narrow them


class GappedTrees:
    """The flows from one start, and the depths of the gapped trees of any set of them."""

    def __init__(self, problem: Problem, start: State) -> None:
        self.problem, self.start, self.horizon = problem, start, problem.horizon or 0
        self.groups = functools.cache(self._groups)
        self.reaches = functools.lru_cache(MAX_EXPERTS)(self._reaches)
        self.everything = (1 << len(trajectories(problem, start))) - 1
        self.dimension = self.depth(self.everything, after=0)

    def _groups(self, t: int) -> dict[State, int]:
        """The flows that are in each state at time t."""
        advice, masks = flows(self.problem, self.start, t), defaultdict[int, int](int)
        for flow, number in enumerate(advice.choices.tolist()):
            masks[number] |= 1 << flow
        return {state: masks[number] for state, number in advice.numbers.items()}

    def _reaches(self, alive: int, after: int, depth: int) -> bool:
        poll_of(self.problem)()
        if depth == 0 or alive.bit_count() < 1 << depth:
            return depth == 0 and alive != 0
        for t in range(after + 1, self.horizon - depth + 2):
            parts = [alive & group for group in self.groups(t).values() if alive & group]
            if len(parts) > 1 and sum(self.reaches(part, t, depth - 1) for part in parts) > 1:
                return True
        return False

    def depth(self, alive: int, after: int) -> int:
        """Of the deepest tree whose times all come later; -1 for no flows."""
        depth = -1
        while self.reaches(alive, after, depth + 1):
            depth += 1
        return depth

    def deepest(self, alive: int, t: int) -> State:
        groups = self.groups(t)
        return max(groups, key=lambda state: self.depth(alive & groups[state], t))

    def schedules(self, spare: int, after: int) -> int:
        """The sets of at most `spare` later rounds."""
        return sum(math.comb(max(self.horizon - after, 0), size) for size in range(spare + 1))


gapped_trees = functools.lru_cache(64)(GappedTrees)


class GapWeights(Randomized):
    """Exponential weights over experts that each learn from at most G rounds.

    Experts that will act alike are kept as one, with their total weight.
    """

    def __init__(self, problem: Problem) -> None:
        need_trajectory(problem)
        if problem.horizon is None:
            raise InputError("exp-weights-gaps needs a horizon, as the flow dimension does")
        self.problem, self.played = problem, 0
        self.start: State | None = None
        self.weights: dict[Expert, float] = {}

    def _trees(self, state: State) -> GappedTrees:
        self.start = state if self.start is None else self.start
        trees = gapped_trees(self.problem, self.start)
        self.weights = self.weights or {(trees.everything, trees.dimension): 1.0}
        return trees

    def distribution(self, state: State) -> dict[State, float]:
        trees, votes = self._trees(state), defaultdict[State, float](float)
        for (alive, spare), weight in self.weights.items():
            experts = trees.schedules(spare, self.played)
            votes[trees.deepest(alive, self.played + 1)] += weight * experts
        total = sum(votes.values())
        return {answer: vote / total for answer, vote in votes.items()}

    def update(self, state: State, next_state: State) -> None:
        trees, weights = self._trees(state), defaultdict[Expert, float](float)
        self.played += 1
        experts = trees.schedules(trees.dimension, after=0)
        penalty = math.exp(-math.sqrt(8 * math.log(experts) / max(trees.horizon, 1)))
        right = trees.groups(self.played).get(next_state, 0)
        for (alive, spare), weight in self.weights.items():
            kept = weight if trees.deepest(alive, self.played) == next_state else weight * penalty
            weights[alive, spare] += kept
            if spare:
                weights[alive & right or alive, spare - 1] += kept
        if len(weights) > MAX_EXPERTS:
            raise TooLarge(f"{self.problem.cls.name} has more than {MAX_EXPERTS} experts to weigh")
        most = max(weights.values())
        self.weights = {expert: weights[expert] / most for expert in sorted(weights)}

    @classmethod
    def bound(cls, problem: Problem) -> Bound:
        """G + sqrt(T G ln(eT/G)/2), which also bounds the expected flow regret on any stream."""
        if (horizon := problem.horizon) is None:
            return math.inf
        g = max(gapped_trees(problem, start).dimension for start in symmetry.starts(problem))
        return g and g + math.sqrt(horizon * g * math.log(math.e * horizon / g) / 2)
