"""Judge a user's `Adversary`: by its whole tree, by a template, or else by tests."""

import contextlib
import sys
import warnings
from collections.abc import Iterator

from shatterproof.engines.adversaries import Flaw
from shatterproof.inputs.adversary import Adversary, Maker, OwnConstruction, adversary_for
from shatterproof.planner.templates import template_proof
from shatterproof.runtime.bounds import Bounds, Tested
from shatterproof.runtime.foreign import foreign_code
from shatterproof.runtime.run import Run, Stop
from shatterproof_model.classes.places import place_count
from shatterproof_model.errors import InputError, TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json
from shatterproof_verify.proofs.example_tree import covers
from shatterproof_verify.rejection import Rejected
from shatterproof_verify.templates.simulation import Broken

SMALL_TREE = 1 << 23  # the checker's steps; a larger tree gives way to a template, if there is one
BATCHES = 4  # of tests, for a construction that has no proof
ROUNDS_AT_ONCE = 64


def obstacle(adversary: Adversary, problem: Problem) -> str | None:
    """Why it is no adversary for this game."""
    if not covers(problem):
        return (
            f"an Adversary cannot bound {problem.symbol}; it serves C and L, with a horizon, "
            "errors, resets or the Hamming loss"
        )
    rules = problem.rules
    if not (rules.on_trajectory or adversary.points):
        return f"for {problem.symbol} the adversary picks the points, so give it points="
    if rules.on_trajectory and adversary.points and not rules.resets:
        return "an adversary that picks the points needs --measure L, or --resets"
    return None


@contextlib.contextmanager
def users_code(run: Run) -> Iterator[None]:
    """Raises Stop when the time is up."""
    try:
        with (
            foreign_code(run.deadline, "the adversary was being played"),
            contextlib.redirect_stdout(sys.stderr),  # standard output is for results
        ):
            yield
    except TimeoutError:
        raise Stop from None


def hear(maker: Maker, bounds: Bounds, run: Run, seed: int, optional: bool = False) -> bool:
    """Raise the lower bound, or set `bounds.tested`, or raise Rejected.

    If the adversary is `optional`, return False where it is meant for another game.
    """
    problem = bounds.problem
    try:
        with users_code(run):
            adversary = adversary_for(maker, problem)
        if adversary is None:
            warnings.warn(f"the function gave no adversary for {problem.cls.name}", stacklevel=1)
            return True
        if (reason := obstacle(adversary, problem)) and not optional:
            raise InputError(reason)
        if reason or (optional and adversary.answers and not problem.rules.errors):
            return False
        Hearing(adversary, bounds, run, seed).judge()
    except Flaw as flaw:
        raise Rejected(f"the adversary for {problem.cls.name} is wrong", str(flaw)) from None
    except Stop:
        if not bounds.tested and bounds.methods["lower"] != "adversary":
            warnings.warn("the time ran out before the adversary was judged", stacklevel=1)
        raise
    return True


class Hearing:
    def __init__(self, adversary: Adversary, bounds: Bounds, run: Run, seed: int) -> None:
        from shatterproof.engines.adversaries.trials import Trial

        self.bounds, self.run, self.problem = bounds, run, bounds.problem
        self.construction = OwnConstruction(adversary, self.problem)
        self.forks = self.construction.forks
        self.trial = Trial(self.problem, self.construction, run.poll, seed)

    def judge(self) -> None:
        proof = None
        if self.trial.fits_a_tree:
            with users_code(self.run):
                proof = self.trial.whole_tree()
            self._record()
        else:
            self._test()
        if not self.construction.is_scripted and not (proof and self._tree_is_small()):
            proof = self._template() or proof
        for _ in range(0 if proof else BATCHES - 1):
            self._test()
        if not proof and self.bounds.upper is not None and self.forks > self.bounds.upper:
            self.bounds.tested = None
            limit = f"{self.problem.symbol} is at most {self.bounds.upper}"
            raise Flaw(f"no path that was drawn fails, but some other must, since {limit}")
        if proof:
            with self.bounds.reported_by("adversary"):
                self.bounds.raise_lower(self.forks, proof)
            self.bounds.tested = None

    def _test(self) -> None:
        with users_code(self.run):
            self.trial.test_some()
        self._record()

    def _record(self) -> None:
        self.bounds.tested = Tested(self.forks, len(self.trial.tested))

    def _tree_is_small(self) -> bool:
        cls = self.problem.cls
        step = cls.n + len(cls.circuit.gates) if cls.circuit else self.trial.members.size // 4
        return self.forks * step << self.forks <= SMALL_TREE

    def _template(self) -> Json | None:
        from shatterproof.engines.adversaries.probing import Prober, enumerated

        cls, own, poll = self.problem.cls, self.construction, self.run.poll
        try:
            place_count(cls)
        except InputError:
            return None
        with users_code(self.run):
            if self.trial.fits_a_tree:
                choices = enumerated(own.filling, self.forks, poll)
            elif not (learnt := Prober(cls, own.filling, self.forks, poll).learn()):
                return None
            else:
                choices = learnt
        assert own.start is not None
        try:
            return template_proof(self.problem, choices, own.start, self.forks, self._rounds, poll)
        except Broken as broken:
            # The construction is wrong there too, unless its forks come in different rounds on
            # different paths, or the probing missed something.
            path = tuple([int(bit in broken.ones) for bit in range(self.forks)])
            near = {bit + step for bit in broken.bits for step in (-1, 0, 1)}
            self._rounds(path, sorted(near & set(range(self.forks))))
        except (Rejected, TooLarge):
            pass
        return None

    def _rounds(self, path: tuple[int, ...] = (), bits: list[int] | None = None) -> list[int]:
        """The rounds that show these bits on a path. By default all, on the path of zeros."""
        bits, rounds = list(range(self.forks)) if bits is None else bits, list[int]()
        with users_code(self.run):
            for first in range(0, max(1, len(bits) - 1), ROUNDS_AT_ONCE):
                some = bits[first : first + ROUNDS_AT_ONCE + 1]
                rounds[first:] = self.trial.test_near(path or (0,) * self.forks, some)
        return rounds
