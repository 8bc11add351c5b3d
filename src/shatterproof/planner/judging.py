"""Have the checker accept each bound as it is found, so that time cannot run out on the last."""

import contextlib
import functools
import json
from collections.abc import Iterator

from shatterproof.runtime.bounds import Bounds, EngineFault
from shatterproof.runtime.run import GRACE_SECONDS, Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Value
from shatterproof_verify.proofs import check_side
from shatterproof_verify.rejection import Rejected


class Judge:
    """The checker sees the problem and each proof as it would read them from a file."""

    def __init__(self, bounds: Bounds) -> None:
        self.bounds = bounds

    @contextlib.contextmanager
    def watching(self, run: Run) -> Iterator[None]:
        """Within the block, a proof that the checker cannot finish raises Stop, and is dropped."""
        outer = self.bounds.judge
        self.bounds.judge = functools.partial(self._check, Run(run.deadline + GRACE_SECONDS))
        try:
            yield
        finally:
            self.bounds.judge = outer

    @functools.cached_property
    def _problem(self) -> Problem:
        return Problem.from_json(json.loads(json.dumps(self.bounds.problem.to_json())))

    def _check(self, run: Run, side: str, bound: Value, proof: Json) -> None:
        with faulting(), contextlib.suppress(TooLarge):
            check_side(self._problem, side, bound, json.loads(json.dumps(proof)), run.poll)
            self.bounds.accepted[side] = bound


@contextlib.contextmanager
def faulting() -> Iterator[None]:
    try:
        yield
    except Rejected as rejection:
        raise EngineFault(f"the checker rejected an engine's proof: {rejection}") from None
