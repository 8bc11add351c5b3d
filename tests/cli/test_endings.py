"""Mishaps around a command. None may look like a verdict."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import shatterproof
from shatterproof.testing import assert_mistake_bound

DATA = Path(__file__).parents[1] / "data"
CHAIN = str(DATA / "format-1/chain.json.gz")
COMMANDS = [["shatterproof", "solve", "gf:n=2"], ["shatterproof_verify", CHAIN]]


def in_shell(redirection, *command, **options):
    line = ["sh", "-c", f'exec "$@" {redirection}', "sh", sys.executable, "-m", *command]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(line, text=True, **options)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
class TestOutput:
    @pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
    def test_that_fails_exits_2(self, command, redirection):
        finished = in_shell(redirection, *command)
        assert finished.returncode == 2
        [line] = finished.stderr.splitlines()
        assert line.startswith("error: cannot write standard output")

    def test_that_nobody_reads_ends_quietly(self, command):
        read, write = os.pipe()
        os.close(read)
        finished = in_shell("", *command, stdout=write)
        os.close(write)
        assert (finished.returncode, finished.stderr) == (141, "")


@pytest.mark.parametrize("redirection", ["2>/dev/full", "2>&-"])
def test_standard_error_cannot_change_the_exit_code(redirection):
    assert in_shell(redirection, "shatterproof", "verify", "absent.json").returncode == 2


def test_a_certificate_is_saved_without_standard_output(tmp_path):
    in_shell(">&-", "shatterproof", "solve", "gf:n=2", "-o", tmp_path / "c.json")
    assert shatterproof.verify(tmp_path / "c.json").upper == 2


def test_a_bug_exits_70():
    program = "from shatterproof_verify.shell.console import *; exit(exit_code(lambda: 1 / 0))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 70


def test_an_option_given_twice_is_refused(cli):
    finished = cli("solve", "gf:n=2", "-o", "a.json", "--output=b.json")
    assert (finished.code, finished.err) == (2, "error: --output is given twice\n")
    assert cli("solve", "gf:n=2", "--json", "--json").code == 0
    finished = in_shell("", "shatterproof_verify", CHAIN, "--only", "lower", "--only", "upper")
    assert (finished.returncode, "given twice" in finished.stderr) == (2, True)


@pytest.mark.parametrize("bound", ["n", None, [2]])
def test_a_mistake_bound_must_be_a_number(bound):
    with pytest.raises(shatterproof.InputError, match="must be a number"):
        assert_mistake_bound("halving", "gf:n=2", bound)


def test_a_classifier_may_be_constant():
    assert shatterproof.solve(f"python:{DATA}/faults/constant.py:always").value == 0
