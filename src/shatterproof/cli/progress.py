"""Progress on standard error, for work that takes more than a moment."""

import contextlib
from collections.abc import Iterator

from shatterproof.runtime.bounds import Bounds
from shatterproof.runtime.run import Progress
from shatterproof_model.errors import printable
from shatterproof_model.problem import statement
from shatterproof_verify.shell.clock import showing


@contextlib.contextmanager
def showing_progress() -> Iterator[Progress]:
    """Yield a callback for the bounds so far. The latest are shown, with the time spent."""
    latest: list[Bounds] = []

    def remember(bounds: Bounds) -> None:
        latest[:] = [bounds]

    def status() -> str:
        return "".join(printable(statement(b.problem, b.lower, b.upper)) for b in latest)

    with showing(status):
        yield remember
