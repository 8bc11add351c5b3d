"""Run a solver's work in a child process.

CaDiCaL cannot be interrupted, and neither can Z3's parser. A process can be killed at any moment,
and gives all its memory back. The child watches its standard input, and ends with its parent.
"""

import contextlib
import gc
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

from shatterproof.runtime.bounds import Bounds, EngineFault
from shatterproof.runtime.run import POLL_SECONDS, Run
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json

CHILD = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as worker; worker.serve()"


class SolverBound(NamedTuple):
    side: str
    bound: int
    proof: Json = None


# Takes the problem, the bounds so far and the proof limit. TooLarge ends it, and loses nothing.
Work = Callable[[Problem, int, int, int], Iterator[SolverBound]]


def improve(bounds: Bounds, run: Run, work: Work) -> None:
    """Report each finding of `work`, a module-level function, until it ends or `run` stops."""
    run.poll()
    assert bounds.upper is not None
    problem, lower, upper = bounds.problem.to_json(), int(bounds.lower), int(bounds.upper)
    task = work, problem, lower, upper, run.proof_conflicts
    messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
    command = [sys.executable, "-c", CHILD, *map(str, sys.path)]
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(command, bufsize=-1, stdin=pipe, stdout=pipe, stderr=quiet) as child:
        relay = threading.Thread(target=_relay, args=(task, child, messages), daemon=True)
        try:
            relay.start()
            while isinstance(message := _next(messages, run), SolverBound):
                report = bounds.raise_lower if message.side == "lower" else bounds.cut_upper
                report(message.bound, message.proof)
        finally:
            child.kill()
            relay.join()
    if isinstance(message, EngineFault):
        raise message
    if message is not None:
        logging.getLogger(__name__).warning("stopped early: %s", message)


def _next(messages: "queue.SimpleQueue[Any]", run: Run) -> Any:
    while True:
        with contextlib.suppress(queue.Empty):
            return messages.get(timeout=POLL_SECONDS)
        run.poll()


def _relay(task: Any, child: "subprocess.Popen[bytes]", messages: "queue.SimpleQueue[Any]") -> None:
    assert child.stdin
    assert child.stdout
    try:
        _send(task, child.stdin)
        while True:
            messages.put(pickle.load(child.stdout))
    except (EOFError, OSError, pickle.UnpicklingError):
        messages.put("the solver's process ended, perhaps for lack of memory")
        with contextlib.suppress(OSError):
            child.stdin.close()


def _send(message: Any, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    """The child. Off the main thread, the solvers leave the signal handlers alone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # a formula is many small lists, and has no cycles
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a solver may print
    work, problem, *limits = pickle.load(sys.stdin.buffer)

    def reply() -> None:
        last: str | EngineFault | None = None
        try:
            for finding in work(Problem.from_json(problem), *limits):
                _send(finding, replies)
        except (TooLarge, MemoryError, OSError) as error:
            last = str(error) or "out of memory"
        except Exception:
            last = EngineFault(traceback.format_exc())
        _send(last, replies)

    threading.Thread(target=reply, daemon=True).start()
    sys.stdin.buffer.read()
    os._exit(0)
