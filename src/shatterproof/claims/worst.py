"""A learner's worst case as a quantity, such as `L[learner=halving]`."""

import contextlib
from fractions import Fraction

from shatterproof.claims.quantities import Count, Limits, Trust
from shatterproof.play.learners import LEARNERS
from shatterproof.runtime.run import Progress, Run, Stop
from shatterproof_model.errors import InputError, brief
from shatterproof_model.problem import Problem

ROUNDING = Fraction(1, 10**9)  # allowed for, when a learner's probabilities are floats


class Worst(Count):
    """Like a count, it is computed directly. No checker sees it, so it certifies nothing."""

    def __init__(self, learner: str, problem: Problem) -> None:
        super().__init__(learner, problem.cls)
        if learner not in LEARNERS:  # a claim never runs code, so it names no file
            raise InputError(
                f"a claim's learner is one of {', '.join(LEARNERS)}; not {brief(learner)}"
            )
        if not problem.is_game:
            raise InputError(f"{problem.symbol} is not the value of a game, so it takes no learner")
        self.problem = problem
        self._limits: Limits = (0, None)

    def limits(self, trust: Trust = "found") -> Limits:
        return (0, None) if trust == "verified" else self._limits

    def narrow(self, run: Run, seconds: float, watch: Progress, exactly: bool) -> None:
        from shatterproof.play.learners.base import Task
        from shatterproof.play.worst_cases import search_task  # loads numpy

        if self.finished:
            return
        p, part = self.problem, run.part(seconds)
        task = Task(p.cls, p.measure, p.horizon, p.start, p.options, poll=part.poll)
        try:
            with contextlib.suppress(Stop):
                worst = search_task(task, self.name)
                if not worst.exact and part.seconds_left > 0:
                    self.obstacle = worst.cut_short
                self._enclose(worst.mistakes, worst.exact)
        except InputError as error:
            self.obstacle = f"{self.name}: {error}"

    def _enclose(self, loss: float | Fraction, exact: bool) -> None:
        lower = upper = loss
        if isinstance(loss, float) and loss < float("inf"):
            lower, upper = Fraction(loss) - ROUNDING, Fraction(loss) + ROUNDING
            if exact:
                self.obstacle = f"{self.name} plays in floating point, which cannot settle a tie"
        self._limits = max(lower, self._limits[0]), upper if exact else None
        self.value = float(loss) if exact else None
