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


def program(deadline: float = math.inf) -> str:
    """Its path, once it is built. Raises InputError if it cannot be, and Stop at the deadline."""
    is_clone, lake = SOURCES != PACKAGED, shutil.which("lake")
    folder = SOURCES / BIN if is_clone else cache_folder()
    built = shutil.which(PROGRAM, path=folder)
    if lake and (not built or (is_clone and _is_outdated(built))):
        logging.getLogger(__name__).warning("building the Lean checker, once, into %s", folder)
        try:
            return _build(lake, SOURCES, deadline) if is_clone else _cached(lake, folder, deadline)
        except OSError as error:
            raise InputError(f"cannot build the Lean checker: {error}") from None
    if found := built or shutil.which(PROGRAM):
        return found
    raise InputError(f"the Lean checker needs Lean 4.33, with its `lake` on the PATH. {GET_LEAN}")


def seconds_until(deadline: float) -> float | None:
    return None if deadline - time.monotonic() > 1e6 else max(deadline - time.monotonic(), 0)


def _is_outdated(built: str) -> bool:
    return max(map(os.path.getmtime, sources())) > os.path.getmtime(built)


def _cached(lake: str, folder: Path, deadline: float) -> str:
    """The program appears whole or not at all, so two builds at once do no harm."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as draft:
        for file in sources():
            copy = Path(draft, file.relative_to(SOURCES))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        built = Path(_build(lake, Path(draft), deadline))
        return str(built.replace(folder / built.name))


def _build(lake: str, project: Path, deadline: float) -> str:
    code, lines = _run_lake(lake, project, deadline)
    if code or (built := shutil.which(PROGRAM, path=project / BIN)) is None:
        reason = ([line for line in lines if line.startswith("error")] or lines or ["no output"])[0]
        raise InputError(f"{lake} could not build the checker, which needs Lean 4.33: {reason}")
    os.utime(built)  # lake goes by contents, and leaves a current program alone
    return built


def _run_lake(lake: str, project: Path, deadline: float) -> tuple[int, list[str]]:
    """lake starts compilers of its own, so it gets a process group, to be stopped together."""
    with subprocess.Popen(
        [os.path.abspath(lake), "build", PROGRAM],
        cwd=project,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output, _ = process.communicate(timeout=seconds_until(deadline))
            return process.returncode, output.splitlines()
        except subprocess.TimeoutExpired:
            raise Stop from None
        finally:
            if process.returncode is None:
                with contextlib.suppress(AttributeError, OSError):  # Windows has no groups
                    os.killpg(process.pid, signal.SIGKILL)
                process.kill()
