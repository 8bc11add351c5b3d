"""Kernels are compiled by another process, and kept whatever happens to this one."""

import os
import subprocess
import sys
import time

import pytest

from shatterproof_model.kernel_cache import KernelCache

KERNEL = """
from shatterproof.runtime.compiling import inline, kernel, popcount, prepare

@inline
def twice(x):
    return 2 * popcount(x)

@kernel
def count(x):
    return twice(x)

@kernel
def other(x):
    return twice(x) + 1
"""
CALL = "print(toy.count(7), 'loaded' if toy.count.stats.cache_hits else 'compiled here')"


@pytest.fixture
def python(tmp_path):
    (tmp_path / "toy.py").write_text(KERNEL)
    (tmp_path / "tmp").mkdir()
    places = {"NUMBA_CACHE_DIR": "cache", "XDG_CACHE_HOME": "home", "TMPDIR": "tmp"}
    environment = os.environ | {name: str(tmp_path / place) for name, place in places.items()}

    def run(program, **more):
        command = [sys.executable, "-c", f"import toy; {program}"]
        return subprocess.check_output(command, cwd=tmp_path, env=environment | more, text=True)

    return run


def test_a_compilation_outlives_its_run_and_damage_is_mended(python, tmp_path):
    python("toy.prepare((toy.count, 7))")
    patience = time.monotonic() + 300
    while not (saved := list(tmp_path.glob("cache/*.kernel"))) and time.monotonic() < patience:
        time.sleep(0.1)
    assert python(f"assert toy.prepare((toy.count, 7)).done(); {CALL}") == "6 loaded\n"
    damaged = bytearray(saved[0].read_bytes())
    damaged[200:900] = bytes(700)
    saved[0].write_bytes(damaged)
    assert python(CALL) == "6 loaded\n"
    assert saved[0].read_bytes() != damaged


def test_kernels_are_shared_out_and_ordered_once(python, tmp_path):
    calls = "toy.prepare((toy.count, 7), (toy.other, 7))"
    python(f"first = {calls}; assert {calls} is first; first.result(); assert {calls}.done()")
    assert len(list(tmp_path.glob("cache/*.kernel"))) == 2


def test_no_cache_folder_and_no_jit(python, tmp_path):
    """Not even root can make a folder where a file is."""
    (tmp_path / "cache").touch()
    (tmp_path / "home").touch()
    assert python(CALL, NUMBA_DISABLE_JIT="1") == "6 loaded\n"
    assert list(tmp_path.glob("tmp/shatterproof-*/*.kernel"))


def test_a_kernel_that_can_be_saved_nowhere_still_runs(python, tmp_path):
    for name in ("cache", "home", f"tmp/shatterproof-{os.getuid()}"):
        (tmp_path / name).touch()
    assert python(CALL) == "6 compiled here\n"


def test_a_folder_that_others_can_write_is_not_trusted(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    shared, cache = tmp_path / f"shatterproof-{os.getuid()}", KernelCache(lambda: None, ())
    assert shared in list(cache.folders())
    shared.chmod(0o777)
    assert shared not in list(cache.folders())
