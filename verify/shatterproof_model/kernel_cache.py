"""Compiled kernels on disk, and the separate processes that make them.

They outlive a run that ends first, so no compilation is thrown away. Each kernel has one
file, with a checksum: numba's own cache would run damaged machine code.
"""

import contextlib
import faulthandler
import functools
import gc
import hashlib
import importlib
import itertools
import math
import os
import pickle
import secrets
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any, BinaryIO

from shatterproof_model.resources import job_count

MAX_COMPILER_SECONDS = 1800  # then the process ends, whatever it is doing
DIGEST_BYTES = 32
THREAD_BYTES = 256 << 20  # of address space: a stack, the allocator's arena, a board and its proofs
LEAST_BYTES = 1 << 30

Signature = tuple[Any, ...]  # the numba types of a kernel's arguments

_is_compiler = False
_compilations: dict[object, Future[None]] = {}


def _address_space() -> float:
    """The bytes that `ulimit -v` allows."""
    try:
        import resource
    except ImportError:  # Windows
        return math.inf
    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    return math.inf if limit == resource.RLIM_INFINITY else limit


def has_room_for_kernels() -> bool:
    """Ask before importing numba, which aborts the process if it cannot map memory."""
    return _address_space() >= LEAST_BYTES


def affordable_threads(jobs: int) -> int:
    """Under `ulimit -v`, threads may reserve half of the address space."""
    return max(1, int(min(jobs, _address_space() / 2 / THREAD_BYTES)))


def jit(function: Callable[..., Any], **options: Any) -> Any:
    """NUMBA_DISABLE_JIT does not apply, since kernels use operations that only numba has."""
    import numba

    disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, 0
    try:
        return numba.njit(**options)(function)
    finally:
        numba.config.DISABLE_JIT = disabled


class KernelCache:
    """Stands in for a numba dispatcher's cache.

    The kernel holds code from the `sources`. Its module names its dispatcher, or else a plain
    function that `wrap` turns into it.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        sources: tuple[Path, ...],
        wrap: Callable[[Any], Any] | None = None,
    ) -> None:
        self.module, self.name = function.__module__, function.__name__
        self.source = Path(function.__code__.co_filename).parent
        self.fingerprint = _fingerprint(sources)
        self.wrap = wrap
        self.cache_path = str(self.source)

    def load_overload(self, signature: Signature, context: Any) -> Any:
        """None makes numba compile in this process."""
        from numba.core.compiler import CompileResult
        from numba.core.runtime import rtsys

        data = self.read(signature, context)
        if data is None and not _is_compiler:
            compile_apart([(self, signature)]).result()
            data = self.read(signature, context)
        if data is None:
            return None
        rtsys.initialize(context)  # numba's own cache loads the whole compiler, for 0.3 s
        return CompileResult._rebuild(context, *pickle.loads(data))

    def save_overload(self, signature: Signature, compiled: Any) -> None:
        from numba.core.serialize import dumps

        data, name = dumps(compiled._reduce()), self.file(signature, compiled.target_context)
        for folder in self.folders():
            draft = folder / f"{name}.{secrets.token_hex(8)}.part"
            with contextlib.suppress(OSError):
                try:
                    draft.write_bytes(hashlib.sha256(data).digest() + data)
                    draft.replace(folder / name)
                    return
                finally:
                    draft.unlink(missing_ok=True)

    def read(self, signature: Signature, context: Any) -> bytes | None:
        name = self.file(signature, context)
        for folder in self.folders():
            with contextlib.suppress(OSError):
                saved = (folder / name).read_bytes()
                if hashlib.sha256(saved[DIGEST_BYTES:]).digest() == saved[:DIGEST_BYTES]:
                    return saved[DIGEST_BYTES:]
        return None

    def folders(self) -> Iterator[Path]:
        """Where kernels are looked for. They are saved in the first that takes them."""
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        first = Path(os.environ.get("NUMBA_CACHE_DIR") or self.source / "__pycache__")
        for folder in (first, Path(home, "shatterproof")):
            with contextlib.suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                yield folder
        with contextlib.suppress(OSError, AttributeError):  # Windows has no user ids
            folder = Path(tempfile.gettempdir(), f"shatterproof-{os.getuid()}")
            folder.mkdir(0o700, exist_ok=True)
            # Anyone can make this folder first, and what it holds gets run.
            if (found := folder.lstat()).st_uid == os.getuid() and not found.st_mode & 0o077:
                yield folder

    def file(self, signature: Signature, context: Any) -> str:
        import numba

        machine = context.codegen().magic_tuple()
        key = self.module, list(map(str, signature)), machine, numba.__version__, sys.hexversion
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:16]
        return f"{self.name}-{self.fingerprint}-{digest}.kernel"


@functools.cache
def _fingerprint(sources: tuple[Path, ...]) -> str:
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]


def compile_apart(kernels: list[tuple[KernelCache, Signature]]) -> Future[None]:
    """Start to compile into the cache, on a core for each kernel if there are so many.

    The future is done when that has ended, well or not.
    """
    order = tuple((cache.module, cache.name, cache.wrap, types) for cache, types in kernels)
    if order in _compilations and not _compilations[order].done():
        return _compilations[order]
    ended = _compilations[order] = Future()
    compilers = [_start(order, cache) for cache, _ in kernels[: job_count()]]

    def wait() -> None:
        for process in filter(None, compilers):
            process.wait()
        ended.set_result(None)

    if any(compilers):
        with contextlib.suppress(RuntimeError):  # no room for a thread
            threading.Thread(target=wait, daemon=True).start()
            return ended
    wait()
    return ended


def _start(order: object, cache: KernelCache) -> subprocess.Popen[bytes] | None:
    """A compiler, with its locks in the first folder that can be written."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "NUMBA_DISABLE_JIT": "0"}
    for folder in cache.folders():
        with contextlib.suppress(OSError), tempfile.TemporaryFile(dir=folder) as file:
            pickle.dump(order, file)
            file.seek(0)
            return subprocess.Popen(
                [sys.executable, "-P", "-c", f"import {__name__} as m; m.serve()", folder],
                stdin=file,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=environment,
                start_new_session=True,  # Ctrl-C is not for it
            )
    return None


def serve() -> None:
    """A compiler's process. It takes each kernel that no other has, then waits for the rest."""
    global _is_compiler
    _is_compiler = True
    faulthandler.dump_traceback_later(MAX_COMPILER_SECONDS, exit=True)
    gc.disable()
    order = pickle.load(sys.stdin.buffer)
    for patient, (module, name, wrap, signature) in itertools.product((False, True), order):
        found = getattr(importlib.import_module(module), name)
        kernel = wrap(found) if wrap else found
        lock = Path(sys.argv[1], kernel._cache.file(signature, kernel.targetctx) + ".lock")
        with lock.open("ab") as file:
            if _take(file, patient) and not kernel._cache.read(signature, kernel.targetctx):
                kernel.compile(signature)
    os._exit(0)  # a run is waiting, and tidying up after numba is slow


def _take(lock: BinaryIO, patient: bool) -> bool:
    with contextlib.suppress(OSError, ImportError):  # not every system has locks
        import fcntl

        try:
            fcntl.flock(lock, fcntl.LOCK_EX if patient else fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True
