"""A dask.distributed cluster as a `concurrent.futures` executor."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import Executor

from shatterproof.runtime.run import Run
from shatterproof_model.errors import InputError

CONNECT_SECONDS = 10


@contextlib.contextmanager
def cluster_executor(address: str, run: Run) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'a scheduler needs the cluster extra: pip install ".[cluster]" in a clone'
        ) from None
    try:
        wait = max(1.0, min(CONNECT_SECONDS, run.seconds_left))
        client = Client(address, timeout=wait, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot reach the scheduler at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)
