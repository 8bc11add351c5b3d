"""A dask.distributed cluster as a `concurrent.futures` executor."""

import contextlib
import functools
import hashlib
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import shatterproof
import shatterproof_model
from shatterproof.runtime.run import Run
from shatterproof_model.errors import InputError

CONNECT_SECONDS = 10


@contextlib.contextmanager
def on_cluster(run: Run, address: str | None) -> Iterator[None]:
    """Within the block, the scheduler at that address, if any, is the run's executor."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'a scheduler needs the cluster extra: pip install ".[cluster]" in a clone'
        ) from None
    wait = max(1.0, min(CONNECT_SECONDS, run.seconds_left))
    with _without_tracebacks():
        try:
            client = Client(address, timeout=wait, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"cannot reach the scheduler at {address}: {error}") from None
        with client:
            _check_workers(client)
            run.executor = client.get_executor(pure=False)
            yield


@functools.cache
def release() -> str:
    """A digest of the code that a worker runs. Two commits can share a version number."""
    folders = [Path(shatterproof.__path__[0], "engines"), Path(shatterproof_model.__path__[0])]
    sources = [source for folder in folders for source in sorted(folder.rglob("*.py"))]
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


def require_release(theirs: object, worker: str = "a worker") -> None:
    if theirs != release():
        raise InputError(f"{worker} does not run this copy of shatterproof; install the same there")


def _check_workers(client: Any) -> None:
    """A worker that joins later is checked by each task."""
    try:
        releases = client.run(release, on_error="return")
    except OSError as error:
        raise InputError(f"cannot reach the cluster's workers: {error}") from None
    for worker, theirs in releases.items():
        require_release(theirs, f"the worker at {worker}")


@contextlib.contextmanager
def _without_tracebacks() -> Iterator[None]:
    """The search reports a lost scheduler in one line. dask would log each try to reconnect."""

    def is_plain(record: logging.LogRecord) -> bool:
        return not record.exc_info

    loggers = [logging.getLogger(f"distributed.{part}") for part in ("client", "batched")]
    for logger in loggers:
        logger.addFilter(is_plain)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(is_plain)
