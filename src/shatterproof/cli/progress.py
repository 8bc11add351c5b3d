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
        if not latest:
            return ""
        bounds, checking = latest[0], latest[0].checking
        known = printable(statement(bounds.problem, bounds.lower, bounds.upper))
        return f"{known}; checking the {checking[0]} bound" if checking else known

    def detail() -> str:
        checking = latest[0].checking
        return checking[1]() if checking else ""

    with showing(status, detail):
        yield remember
