"""Seeded mutations, and caps on the time and memory that an input may take."""

import contextlib
import copy
import re
import signal
from pathlib import Path

import pytest

from shatterproof import InputError

resource = pytest.importorskip("resource")

CPU_SECONDS = 10  # for one input
SPARE_MEMORY = 2 << 30
NUMBERS = [0, 1, 2, 3, -1, 7, 64, 4096, 4097, 10**6, 2**32, 2**64, -(10**30), 10**400]
JUNK = [None, True, 1.0, 1e400, "", "0", "1/2", "1/0", "\ud800", [], [[]], {}, {"kind": "zero"}]
PIECES = [
    *"\t\n\r \"'#%,;:=.-+/\\()[]{}<>0_e\x00\x1b\xa0\xb2\u0663\u2028\ufeff",
    *("..", "\r\n", "nan", "1e999", "0,5", "9" * 30, "9" * 5000, "(" * 300, "x" * 140_000),
]


class Hang(BaseException):
    pass


@contextlib.contextmanager
def capped(case):
    """Fail, naming the case, on anything but success or an InputError of one line."""

    def expire(*_):
        raise Hang(f"over {CPU_SECONDS} s of CPU")

    limits, usage = resource.getrlimit(resource.RLIMIT_AS), Path("/proc/self/statm")
    if usage.exists() and limits[0] == resource.RLIM_INFINITY:
        used = int(usage.read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + SPARE_MEMORY, limits[1]))
    handler = signal.signal(signal.SIGPROF, expire)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        try:
            yield
        except InputError as error:
            if "\n" in str(error):
                raise
    except (Exception, Hang) as error:
        raise AssertionError(f"{error!r:.300} on {case!r:.3000}") from error
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_AS, limits)


def mutated_text(rng, samples, words=()):
    """A sample with a few tokens dropped, repeated, replaced, or taken from another sample."""
    tokens, donor = (re.findall(r"(?s)\w+|.", rng.choice(samples)) for _ in range(2))
    for _ in range(rng.choice([1, 1, 2, 3, 6])):
        at = rng.randrange(len(tokens) + 1)
        new = rng.choice(
            [
                [],
                tokens[at : at + rng.randrange(8)] * 2,
                [rng.choice(PIECES)],
                [rng.choice([*donor, *words])],
                [token.swapcase() for token in tokens[at : at + 1]],
            ]
        )
        if "".join(tokens[at : at + 1]).isdigit():
            new = rng.choice([new, [str(rng.choice(NUMBERS))]])
        tokens[at : at + rng.choice([0, 1, 1, 1, 5])] = new
    return "".join(tokens)


def mutate_json(rng, holder, key, donors):
    """Change one value at or below holder[key]. `donors` are other documents to take parts from."""
    holder, key = _somewhere(rng, holder, key)
    old = holder[key]
    other, other_key = _somewhere(rng, donors, rng.randrange(len(donors)))
    sibling = holder[rng.choice(_keys(holder))]
    choices = [rng.choice(JUNK), rng.choice(NUMBERS), other[other_key], sibling]
    if type(old) is int:
        choices += [old + 1, old - 1, old ^ 1, -old]
    elif type(old) is str and old:
        choices += [mutated_text(rng, [old])] * 2
    elif type(old) is list:
        choices += [old[:-1], old[1:], old[::-1], old + old[-1:]]
    elif type(old) is dict and old:
        dropped = rng.choice(list(old))
        choices.append({name: value for name, value in old.items() if name != dropped})
    holder[key] = copy.deepcopy(rng.choice(choices))


def _keys(value):
    return list(value) if type(value) is dict else range(len(value)) if type(value) is list else []


def _somewhere(rng, holder, key):
    while _keys(holder[key]) and rng.random() < 0.87:
        holder, key = holder[key], rng.choice(_keys(holder[key]))
    return holder, key
