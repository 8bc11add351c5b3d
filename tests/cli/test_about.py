"""`list`, `--version`, and running without what only Unix has."""

import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

from shatterproof import LEARNERS
from shatterproof_model.games import MEASURES

ROOT = Path(__file__).parents[2]


def test_list_says_what_each_name_means(cli):
    [listed] = cli("list", "--json").json
    assert [row["name"] for row in listed["learners"]] == list(LEARNERS)
    assert [row["name"] for row in listed["measures"]] == list(MEASURES)
    assert all(row["meaning"] for rows in listed.values() for row in rows)
    assert "n [degree]" in cli("list").out


def test_the_version_is_the_same_everywhere(cli):
    assert cli("--version").out == f"shatterproof {version('shatterproof')}\n"
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert f"version: {declared}\n" in (ROOT / "CITATION.cff").read_text()
    assert f"## {declared}\n" in (ROOT / "CHANGELOG.md").read_text()


def test_a_solve_needs_no_call_that_only_unix_has():
    script = """
import os, signal, sys
sys.modules["fcntl"] = sys.modules["resource"] = None
del os.fork, os.getuid, os.sched_getaffinity
del signal.SIGHUP, signal.SIGPIPE, signal.SIGALRM, signal.SIGKILL
sys.argv[1:] = ["solve", "threshold:n=6", "--timeout", "600"]
from shatterproof.cli import main
main()
"""
    assert "C = 7" in subprocess.check_output([sys.executable, "-c", script], text=True)
