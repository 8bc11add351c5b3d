"""The program of the checker that is proved in Lean: where it is, or how it gets built."""

import contextlib
import hashlib
import logging
import math
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from shatterproof_model.errors import InputError
from shatterproof_model.resources import Stop

PROGRAM = "shatterproof-check"
BIN = Path(".lake", "build", "bin")
PACKAGED = Path(__file__).parents[2] / "shatterproof_lean"  # from a wheel
SOURCES = PACKAGED if PACKAGED.is_dir() else Path(__file__).parents[3] / "lean"
PATTERNS = ("lakefile.toml", "lean-toolchain", "*.lean", "Checker/**/*.lean", "Shatterproof/*.lean")
GET_LEAN = 'One way to get it is `micromamba create -p ~/lean -c conda-forge "lean4=4.33"`'


def sources() -> list[Path]:
    return sorted(file for pattern in PATTERNS for file in SOURCES.glob(pattern))


def cache_folder() -> Path:
    """Each version of the sources has its own."""
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in sources())).hexdigest()
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(home, "shatterproof", f"lean-{digest[:16]}").absolute()


def built_program() -> str | None:
    """The program of these sources, if a clone or the cache has it."""
    in_clone = shutil.which(PROGRAM, path=SOURCES / BIN)
    if in_clone and all(os.path.getmtime(file) <= os.path.getmtime(in_clone) for file in sources()):
        return in_clone
    return shutil.which(PROGRAM, path=cache_folder())


def program(deadline: float = math.inf) -> str:
    """Its path, once it is built. Raises InputError if it cannot be, and Stop at the deadline."""
    if built := built_program():
        return built
    if lake := shutil.which("lake"):
        try:
            return _build(lake, cache_folder(), deadline)
        except OSError as error:
            raise InputError(f"cannot build the Lean checker: {error}") from None
    if other := shutil.which(PROGRAM, path=SOURCES / BIN) or shutil.which(PROGRAM):
        return other
    raise InputError(f"the Lean checker needs Lean 4.33, with its `lake` on the PATH. {GET_LEAN}")


def seconds_until(deadline: float) -> float | None:
    return None if deadline - time.monotonic() > 1e6 else max(deadline - time.monotonic(), 0)


def _build(lake: str, folder: Path, deadline: float) -> str:
    """The program appears whole or not at all, so two builds at once do no harm."""
    folder.mkdir(parents=True, exist_ok=True)
    logging.getLogger(__name__).warning("building the Lean checker, once, into %s", folder)
    with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as draft:
        for file in sources():
            copy = Path(draft, file.relative_to(SOURCES))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        output = _run_lake(lake, draft, deadline)
        if (built := shutil.which(PROGRAM, path=Path(draft, BIN))) is None:
            errors = [line for line in output.splitlines() if line.startswith("error")]
            reason = (errors or output.splitlines() or ["no output"])[0]
            raise InputError(f"{lake} could not build the checker, which needs Lean 4.33: {reason}")
        return str(Path(built).replace(folder / Path(built).name))


def _run_lake(lake: str, folder: str, deadline: float) -> str:
    """lake starts compilers of its own, so it gets a process group, to be stopped together."""
    with subprocess.Popen(
        [os.path.abspath(lake), "build", PROGRAM],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            return process.communicate(timeout=seconds_until(deadline))[0]
        except subprocess.TimeoutExpired:
            raise Stop from None
        finally:
            if process.returncode is None:
                with contextlib.suppress(AttributeError, OSError):  # Windows has no groups
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()
