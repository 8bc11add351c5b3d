"""One source gives the same answers in Python and compiled, and the switch picks between them."""

import time
from typing import NamedTuple

import pytest

from shatterproof_verify.flat import Effort, Words, bit_length, helper, popcount
from shatterproof_verify.shell import switch


class Sets(NamedTuple):
    words: Words
    width: int


@helper
def size(sets: Sets) -> int:
    total = 0
    for at in range(sets.width):
        total += popcount(sets.words[at])
    return total


def measure(sets: Sets, out: Words) -> int:
    out[0] = bit_length(size(sets))
    return size(sets)


def work(machine, poll):
    poll()
    width, out = machine.width(200), machine.zeros(1)
    sets = Sets(machine.words(machine.split((1 << 200) - 3, width)), width)
    return machine.runnable(measure)(sets, out), out[0]


@pytest.mark.parametrize("compile", [False, True, None])
def test_both_machines_agree_and_a_short_check_is_not_compiled(compile):
    effort = Effort(compile=compile)
    assert switch.on_best_machine(work, [measure], effort, lambda: None) == (199, 8)
    assert effort.was_compiled == bool(compile)


def test_a_long_check_passes_to_compiled_code(monkeypatch):
    def endless_in_python(machine, poll):
        while machine.word_bits is None:
            time.sleep(0.01)
            poll()
        return work(machine, poll)

    monkeypatch.setattr(switch, "PATIENCE_SECONDS", 0)
    effort = Effort()
    assert switch.on_best_machine(endless_in_python, [measure], effort, lambda: None) == (199, 8)
    assert effort.was_compiled
