"""Simulated annealing over the templates of any circuit, compiled. A word holds 64 walks.

A genome is a start, a value for each parameter bit, and a set of candidates: parameter bits that a
bit of the path may flip. `_harvest` plays it with three values: a literal is surely true, surely
false, or open. Each round shows one candidate if flipping it surely changes the next state and
keeps the member in the class, and deletes every other that the next state might depend on. That
changes no earlier state, so what is left is valid.
"""

import math
from typing import NamedTuple

from shatterproof.engines.hunting.annealing.kernel import BEST, WORK, Numbers, below
from shatterproof.runtime.compiling import inline, kernel, peek, trailing_zeros

LANES = 64
VALUE, CANDIDATE = range(2)  # a genome's planes, over the parameter bits and then the start's
UNSHOWN, SHOWN, PICKED = range(3)  # the planes of `Walks.fates`
CURRENT, TRIAL = range(2)
PATIENCE = 8  # rounds in which no walk shows a bit


class Netlist(NamedTuple):
    """Wires are numbered as in a `Circuit`."""

    reads: Numbers  # the literals that the gates read, one gate after another
    ends: Numbers  # where each gate's reads begin, and at last where they end
    is_xor: Numbers
    outputs: Numbers
    member: int
    plain: Numbers  # the parameter bits of a member with little structure
    base: int  # of a node's values; 0 if the start is given
    width: int  # the bits of a node
    rounds: int


class Walks(NamedTuple):
    """The state of the walks, and their working memory."""

    genome: Numbers
    trial: Numbers
    scores: Numbers  # [CURRENT or TRIAL, lane]
    best: Numbers  # a genome, in every lane
    best_shown: Numbers  # the round that shows each parameter bit, or 0
    shown: Numbers  # [parameter bit, lane]: the same, where `fates` says that it is shown
    fates: Numbers
    sure: Numbers  # by literal: the lanes in which it is surely true
    marked: Numbers  # by wire
    images: Numbers  # [0 or 1, bit]: the lanes in which the next state surely has that value
    counts: Numbers


@inline
def _evaluate(net: Netlist, walks: Walks, flipped: int, opened: int) -> None:
    """Shown bits are open. In those lanes, the picked are `flipped` and the unshown `opened`."""
    sure, bits = walks.sure, len(net.plain)
    for p in range(bits):
        value = walks.trial[VALUE, p] ^ walks.fates[PICKED, p] & flipped
        known = ~(walks.fates[SHOWN, p] | walks.fates[UNSHOWN, p] & opened)
        sure[2 + 2 * p], sure[3 + 2 * p] = value & known, ~value & known
    first = 1 + bits + len(net.outputs)
    for gate in range(len(net.is_xor)):
        true, false = -1, 0
        if net.is_xor[gate]:
            a, b = net.reads[net.ends[gate]], net.reads[net.ends[gate] + 1]
            true = sure[a] & sure[b ^ 1] | sure[a ^ 1] & sure[b]
            false = sure[a] & sure[b] | sure[a ^ 1] & sure[b ^ 1]
        else:
            for k in range(net.ends[gate], net.ends[gate + 1]):
                read = peek(net.reads, k)
                true &= peek(sure, read)
                false |= peek(sure, read ^ 1)
        sure[2 * (first + gate)], sure[2 * (first + gate) + 1] = true, false


@inline
def _open(sure: Numbers, literal: int) -> int:
    return int(~(sure[literal] | sure[literal ^ 1]))


@inline
def _mark(net: Netlist, walks: Walks, deciding: bool) -> None:
    """Mark the wires from which open gates lead to an output, or else those that decide one.

    A wire decides a gate if no other input is open, or false in an "and". It is only a guess that
    flipping it flips the output, since its effects may meet and cancel.
    """
    sure, marked = walks.sure, walks.marked
    for wire in range(len(marked)):
        marked[wire] = 0
    for literal in net.outputs:
        marked[literal >> 1] = -1
    first = len(marked) - len(net.is_xor)
    for gate in range(len(net.is_xor) - 1, -1, -1):
        is_open = _open(sure, 2 * (first + gate))
        lanes = marked[first + gate] & (~is_open if deciding else is_open)
        if not lanes:
            continue
        any_input = -1
        if deciding and not net.is_xor[gate]:
            one_untrue = 0
            for k in range(net.ends[gate], net.ends[gate + 1]):
                true = peek(sure, peek(net.reads, k))
                lanes &= true | ~one_untrue
                one_untrue |= ~true
            any_input = ~one_untrue
        for k in range(net.ends[gate], net.ends[gate + 1]):
            read = peek(net.reads, k)
            marked[read >> 1] |= lanes & (any_input | ~peek(sure, read))


@inline
def _round(net: Netlist, walks: Walks, t: int) -> int:
    """Step the state, and return the lanes in which that shows a bit."""
    sure, fates, images, bits = walks.sure, walks.fates, walks.images, len(net.plain)
    _evaluate(net, walks, 0, 0)
    for i, literal in enumerate(net.outputs):
        images[1, i], images[0, i] = sure[literal], sure[literal ^ 1]
    _mark(net, walks, True)
    picking = forking = 0
    for p in range(bits):
        fates[PICKED, p] = fates[UNSHOWN, p] & walks.marked[1 + p] & ~picking
        picking |= fates[PICKED, p]
    if picking:
        _evaluate(net, walks, -1, 0)
        for i, literal in enumerate(net.outputs):
            forking |= images[0, i] & sure[literal] | images[1, i] & sure[literal ^ 1]
        forking &= sure[net.member]
        for i, literal in enumerate(net.outputs):
            images[1, i] &= sure[literal] | ~forking
            images[0, i] &= sure[literal ^ 1] | ~forking
    _evaluate(net, walks, 0, -1)
    _mark(net, walks, False)
    for p in range(bits):
        lanes = fates[PICKED, p] & forking
        fates[SHOWN, p] |= lanes
        fates[UNSHOWN, p] &= ~(walks.marked[1 + p] | lanes)
        while lanes:
            walks.shown[p, trailing_zeros(lanes)] = t
            walks.scores[TRIAL, trailing_zeros(lanes)] += 1
            lanes &= lanes - 1
    for i in range(len(net.outputs)):
        sure[2 * (1 + bits + i)], sure[2 * (1 + bits + i) + 1] = images[1, i], images[0, i]
    return forking


@inline
def _harvest(net: Netlist, walks: Walks) -> None:
    """Count the bits that each trial shows. One that is not a member gets -1."""
    sure, trial, bits = walks.sure, walks.trial, len(net.plain)
    sure[0], sure[1] = 0, -1
    for p in range(bits):
        walks.fates[UNSHOWN, p], walks.fates[SHOWN, p] = trial[CANDIDATE, p], 0
    for p in range(bits, trial.shape[1]):
        sure[2 + 2 * p], sure[3 + 2 * p] = trial[VALUE, p], ~trial[VALUE, p]
    _evaluate(net, walks, 0, 0)
    members = sure[net.member]
    for p in range(bits):
        walks.fates[UNSHOWN, p] &= members
    for lane in range(LANES):
        walks.scores[TRIAL, lane] = (members >> lane & 1) - 1
    t = last = 0
    while t - last < PATIENCE and t < net.rounds:
        t += 1
        if _round(net, walks, t):
            last = t
    walks.counts[WORK] += (t + 1) * (len(net.reads) + trial.shape[1]) + 16 * LANES


@inline
def _put(trial: Numbers, lane: int, p: int, value: int, candidate: int) -> None:
    trial[VALUE, p] = trial[VALUE, p] & ~(1 << lane) | value << lane
    trial[CANDIDATE, p] = trial[CANDIDATE, p] & ~(1 << lane) | candidate << lane


@inline
def _mutate(net: Netlist, walks: Walks, lane: int) -> None:
    trial, counts, bits = walks.trial, walks.counts, len(net.plain)
    move = below(counts, 20)
    if move < 2 and net.base:
        first = bits + net.width * below(counts, len(net.outputs) // net.width)
        value = below(counts, net.base)
        for place in range(net.width):
            _put(trial, lane, first + place, value >> place & 1, 0)
        return
    p = below(counts, bits)
    if move < 8:  # rewire: first free the next bit that is not plain, which may be the same node's
        q, step = p, 1 if move & 1 else bits - 1
        for _ in range(min(bits, 2 * bits * net.width // len(net.outputs))):
            q = (q + step) % bits
            if trial[VALUE, q] >> lane & 1 != net.plain[q]:
                _put(trial, lane, q, net.plain[q], 1)
                break
    kind = below(counts, 20)
    _put(trial, lane, p, net.plain[p] ^ (kind < 9), int(7 <= kind < 18))


@inline
def _spread(source: Numbers, lane: int, target: Numbers) -> None:
    for plane in range(2):
        for p in range(source.shape[1]):
            target[plane, p] = -(source[plane, p] >> lane & 1)


@kernel
def anneal(net: Netlist, walks: Walks, temperature: float, work: int) -> None:
    """Walk on, and keep the best template that is met. All the walks move to each new best."""
    genome, trial, scores, counts = walks.genome, walks.trial, walks.scores, walks.counts
    counts[WORK] -= work  # what a call overspends, the next ones make up
    while counts[WORK] < 0:
        _harvest(net, walks)
        accepted = top = 0
        for lane in range(LANES):
            gain = min(scores[TRIAL, lane] - scores[CURRENT, lane], 0)
            lucky = below(counts, 1 << 30) < math.exp(gain / temperature) * (1 << 30)
            if lucky and scores[TRIAL, lane] >= 0:
                accepted |= 1 << lane
                scores[CURRENT, lane] = scores[TRIAL, lane]
            if scores[TRIAL, lane] > scores[TRIAL, top]:
                top = lane
        if scores[TRIAL, top] > counts[BEST]:
            counts[BEST], accepted = scores[TRIAL, top], 0
            _spread(trial, top, walks.best)
            _spread(trial, top, genome)
            for p in range(len(net.plain)):
                walks.best_shown[p] = walks.shown[p, top] * (walks.fates[SHOWN, p] >> top & 1)
            for lane in range(LANES):
                scores[CURRENT, lane] = counts[BEST]
        for plane in range(2):
            for p in range(genome.shape[1]):
                genome[plane, p] = trial[plane, p] & accepted | genome[plane, p] & ~accepted
                trial[plane, p] = genome[plane, p]
        for lane in range(LANES):
            more = True
            while more:
                _mutate(net, walks, lane)
                more = below(counts, 5) < 2
