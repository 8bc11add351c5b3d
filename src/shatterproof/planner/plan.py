"""The work on one problem. `solve`, `hunt`, `check` and `audit` differ in when they are content."""

import contextlib
import itertools
import logging
import math
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from dataclasses import replace

from shatterproof.engines.evolution import lemmas, linear
from shatterproof.engines.games.shortcuts import is_harder_than_plain
from shatterproof.engines.hunting import constructions
from shatterproof.inputs.adversary import Maker
from shatterproof.planner import carrying, hunts
from shatterproof.planner.judging import Judge
from shatterproof.planner.methods import Method, choose, settle
from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import POLL_SECONDS, Run, Stop
from shatterproof_model.errors import InputError

DEFAULT_BUDGET = 400  # steps of a hunt
SEARCHED_NODES = 3  # up to here another game's own proof is quick, and needs no lemma on trust
FEW_NODES = 6  # past this, a harder game seldom gets as far as the plain game's constructions
POLLS_PER_STEP = 250  # where an exact method stands in for a hunt
DEFAULT_REACH = 100  # past this many mistakes, a short search does not improve on a construction
# The exact method has this share of a timeout to itself. Then the hunt takes turns with it, at a
# pace that gives the hunt over half of the whole.
HEAD_START, HUNT_PACE = 0.3, 0.8


class Plan:
    """Each call improves `bounds`, and a later call goes on from there."""

    def __init__(
        self,
        bounds: Bounds,
        seed: int = 0,
        adversary: Maker | None = None,
        extend: Bounds | None = None,
    ) -> None:
        self.extend = extend  # a result of the plain game for a hunt to begin from
        self.bounds, self.seed, self.adversary = bounds, seed, adversary
        self.engine = "hunt"  # until an exact method is chosen
        self.huntable = bounds.problem.question == "evolution"  # until the hunt can find no more
        self._steps: Iterator[object] | None = None
        self._judge = Judge(bounds)

    def open(self) -> None:
        """The bounds that need no search."""
        if self.huntable or self.bounds.problem.cls.n > SEARCHED_NODES:
            lemmas.solve(self.bounds)
        if self.huntable:
            constructions.opening(self.bounds)
        elif self._builds_on_plain and self.bounds.problem.cls.n > FEW_NODES:
            (plain := Plan(Bounds(self.bounds.problem.plain))).open()
            if linear.obstacle(plain.bounds.problem) is None:
                linear.solve(plain.bounds, Run())
            self._adopt(plain.bounds)

    def hear(self, run: Run, optional: bool = False) -> bool:
        """Judge the user's adversary, if any. If `optional`, it may be meant for another game."""
        if self.adversary is None:
            return False
        from shatterproof.planner.adversary import hear

        lemmas.solve(self.bounds)
        with self._certifying(run):
            return hear(self.adversary, self.bounds, run, self.seed, optional)

    @property
    def _builds_on_plain(self) -> bool:
        problem = self.bounds.problem
        is_other = problem.question != "evolution" and problem.is_game and problem.cls.dynamical
        return is_other and is_harder_than_plain(problem.rules)

    def _adopt(self, easier: Bounds) -> None:
        with self.bounds.reported_by(easier.methods["lower"]):
            self.bounds.raise_lower(easier.proved["lower"], easier.proofs["lower"])

    def settle(self, run: Run, engine: str = "auto") -> None:
        """Run the exact methods alone. Raises InputError if none takes the problem."""
        settle(self.bounds, run, self._choose(run, engine))

    def hunt(
        self,
        run: Run,
        enough: Callable[[], bool] = lambda: False,
        budget: int | None = None,
        patient: bool = True,
    ) -> None:
        """Take steps until `enough`, or until the budget or the time is spent.

        Unless it is `patient`, it does not wait for a kernel to compile.
        """
        if not self.huntable:
            return
        hurried = budget is None and run.deadline < math.inf
        # An exception ends the generator, so the next hunt must start afresh.
        steps, self._steps = self._steps or hunts.steps(self.bounds, run, self.seed, hurried), None
        spent = itertools.count()
        with self.bounds.reported_by("hunt"), self._certifying(run):
            for step in steps:
                done = step is None and next(spent) == budget
                if isinstance(step, Future):
                    done = not patient
                    wait([step], POLL_SECONDS * patient)
                if done or enough() or run.seconds_left < 0:
                    self._steps = steps
                    return
        self.huntable = False

    def hunt_case(self, run: Run, budget: int | None, last: Bounds | None, deadline: float) -> None:
        """Hunt on any question. `last` is the case before in a range that ends at `deadline`.

        A user's adversary takes the place of the search, unless there is a budget or a
        result to extend.
        """
        if self.hear(run) and budget is None and not self.extend:
            return
        if self.bounds.problem.question != "evolution":
            with self._certifying(run):
                self._hunt_game(run, budget)
            return
        if last is not None:
            with self._certifying(Run(deadline)):
                self.open()
                carrying.inherit(self.bounds, last, Run(deadline).poll)
        self._hunt_within(run, budget)

    def _hunt_within(self, run: Run, budget: int | None = None) -> None:
        """Hunt for a budget of steps. With none, use the run's time or else the default budget."""
        if self.extend:
            self._begin_from(self.extend, run)
        if budget is None and run.deadline == math.inf:
            self.hunt(run, budget=0)
            if self.bounds.lower >= DEFAULT_REACH:
                return
            budget = DEFAULT_BUDGET - 1
        self.hunt(run, budget=budget)

    def _begin_from(self, earlier: Bounds, run: Run) -> None:
        with self._certifying(run):
            self.open()
            if not carrying.inherit(self.bounds, earlier, run.poll):
                name = self.bounds.problem.cls.name
                warnings.warn(f"the adversary to extend was not found in {name}", stacklevel=1)

    def _certifying(self, run: Run) -> contextlib.AbstractContextManager[None]:
        """With a timeout, a bound found within this block counts only once it is verified."""
        return self._judge.watching(run) if run.deadline < math.inf else contextlib.nullcontext()

    def _hunt_game(self, run: Run, budget: int | None = None) -> None:
        """Any other question: start from the plain game's adversary if it serves, then search."""
        lemmas.solve(self.bounds)
        problem, methods = self.bounds.problem, list[Method]()
        try:
            methods = choose(problem)
        except InputError:
            if not (self._builds_on_plain or self.adversary or self.extend):
                raise
        # On few nodes, a search in which the adversary picks the points needs no head start.
        is_quick = methods and problem.cls.n <= FEW_NODES and budget != 0 and not self.extend
        if self._builds_on_plain and (problem.rules.on_trajectory or not is_quick):
            plain = Plan(Bounds(self.bounds.problem.plain), self.seed, extend=self.extend)
            with contextlib.suppress(Stop):
                plain._hunt_within(run.part(HEAD_START * run.seconds_left), budget)
            self._adopt(plain.bounds)
        elif self.extend:
            symbol = self.bounds.problem.symbol
            raise InputError(f"an adversary for C does not bound {symbol}, so none is extended")
        polls = itertools.count()
        steps = DEFAULT_BUDGET if budget is None and run.deadline == math.inf else budget

        def spend() -> None:
            if steps is not None and next(polls) >= steps * POLLS_PER_STEP:
                raise Stop

        settle(self.bounds, replace(run, meanwhile=spend), methods)

    def solve(self, run: Run, engine: str = "auto") -> None:
        """Close the gap. If time runs out, the hunt will have had half of it.

        An engine that the user has named works alone.
        """
        heard = self.hear(run)
        if heard and self.bounds.exact:
            return None
        if engine != "auto":
            return self.settle(run, engine)
        try:
            methods = self._choose(run, engine)
        except InputError as error:
            if heard and not run.checkpoint:
                return self.open()
            if not self.huntable or run.checkpoint:
                raise
            if self.bounds.problem.horizon is None and run.deadline == math.inf:
                raise InputError(f"{error}; hunt gives a lower bound") from None
            methods = []
        self.open()
        hunting, timed = replace(run, jobs=1, checkpoint=None), run.deadline < math.inf
        if not timed:
            settle(self.bounds, run, [method for method in methods if method.brief])
            methods = [method for method in methods if not method.brief]
        if not timed and not self.bounds.exact and (not methods or self._is_beyond_search()):
            self._hunt_within(hunting)
            if methods and not self.bounds.exact:
                logging.getLogger(__name__).warning(
                    "an exact search of %s may take hours or never end; --timeout or Ctrl-C keeps "
                    "the bounds so far, and hunt looks for the lower bound alone",
                    self.bounds.problem.cls.name,
                )
        run.meanwhile = self._taking_turns(hunting) if timed and self.huntable else None
        try:
            settle(self.bounds, run, methods)
        finally:
            run.meanwhile = None
        if timed and not self.bounds.exact:
            self.hunt(hunting)

    def _choose(self, run: Run, engine: str) -> list[Method]:
        methods = choose(self.bounds.problem, engine, resumable=run.checkpoint is not None)
        self.engine = methods[-1].engine
        return methods

    def _is_beyond_search(self) -> bool:
        """Whether an exact search is likely to take hours, so that a hunt is worth its seconds."""
        limits = self.bounds.problem.cls.weights
        if limits and not limits.complete:
            return limits.n > 16
        return bool(limits and limits.n >= (6 if limits.signed else 12))

    def _taking_turns(self, run: Run) -> Callable[[], None]:
        """The hunt's turns, which run when the exact method polls."""
        begins = turn_at = time.monotonic() + HEAD_START * run.seconds_left
        hunted = 0.0

        def take_turn() -> None:
            nonlocal turn_at, hunted
            if (now := time.monotonic()) < turn_at or not self.huntable or self.bounds.exact:
                return
            owed = HUNT_PACE * (now - begins) - hunted
            self.hunt(run, lambda: (time.monotonic() - now) * (1 - HUNT_PACE) > owed, patient=False)
            hunted += time.monotonic() - now
            turn_at = max(begins + hunted / HUNT_PACE, now + POLL_SECONDS)
            if self.bounds.exact:
                raise Stop

        return take_turn
