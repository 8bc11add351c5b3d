"""Walks among the templates of a circuit, in which each bit of the path flips a parameter bit."""

import itertools
import random
from typing import Any

import numpy as np

from shatterproof.engines.evolution.solvers.oracle import Oracle
from shatterproof.engines.hunting.annealing import circuit_kernel
from shatterproof.engines.hunting.annealing.circuit_kernel import (
    CANDIDATE,
    LANES,
    VALUE,
    Netlist,
    Walks,
)
from shatterproof.engines.hunting.annealing.kernel import BEST, RANDOM, Numbers
from shatterproof.engines.hunting.templates import Choices
from shatterproof_model.circuits.coding import Coding, digit_width
from shatterproof_model.terms import Json, Poll, State

STEP_WORK = 1 << 20  # inputs of gates, times rounds
MAX_INPUTS = 1 << 16  # of all the gates; with more, a walk would hardly move


class CircuitWalk:
    def __init__(self, net: Netlist, genome: Numbers, rng: random.Random) -> None:
        bits, wires = len(net.plain), 1 + genome.shape[1] + len(net.is_xor)

        def zeros(*shape: int) -> Numbers:
            return np.zeros(shape, np.int64)

        self.net, self.walks = (
            net,
            Walks(
                genome=genome.copy(),
                trial=genome.copy(),
                scores=zeros(2, LANES),
                best=genome.copy(),
                best_shown=zeros(bits),
                shown=zeros(bits, LANES),
                fates=zeros(3, bits),
                sure=zeros(2 * wires),
                marked=zeros(wires),
                images=zeros(2, len(net.outputs)),
                counts=zeros(3),
            ),
        )
        self.walks.counts[RANDOM] = rng.randrange(1, 1 << 63)

    @property
    def forks(self) -> int:
        return int(self.walks.counts[BEST])

    def call(self, temperature: float) -> tuple[Any, ...]:
        return circuit_kernel.anneal, self.net, self.walks, temperature, STEP_WORK

    def again(self, rng: random.Random) -> "CircuitWalk":
        return CircuitWalk(self.net, self.walks.best, rng)

    def proof(self) -> Json:
        """A rule template over the circuit's parameter bits and state bits."""
        values, bits = (self.walks.best[VALUE] & 1).tolist(), len(self.net.plain)
        shown = sorted((t, p) for p, t in enumerate(self.walks.best_shown.tolist()) if t)
        choices, ones = Choices(), {p for p in range(bits) if values[p]}
        choices.add_flips(ones, {bit: [p] for bit, (_, p) in enumerate(shown)})
        return choices.proof(tuple(values[bits:]), [t for t, _ in shown])


class CircuitWalks:
    """Makes new walks: from a plain member with every bit a candidate, or from a template."""

    def __init__(
        self, coding: Coding, start: State | None, rounds: int, seed: Json, poll: Poll
    ) -> None:
        circuit = coding.circuit
        self.start = None if start is None else coding.bits(start)
        self.net = Netlist(
            reads=np.array([read for _, reads in circuit.gates for read in reads], np.int64),
            ends=np.array([0, *itertools.accumulate(len(reads) for _, reads in circuit.gates)]),
            is_xor=np.array([kind == "xor" for kind, _ in circuit.gates], np.int64),
            outputs=np.array(circuit.outputs, np.int64),
            member=circuit.member,
            plain=np.array(next(Oracle(coding, poll).members(())), np.int64),
            base=coding.base if start is None else 0,
            width=digit_width(coding.base),
            rounds=rounds,
        )
        self.seed = seed

    def __call__(self, number: int, rng: random.Random) -> CircuitWalk:
        net, bits = self.net, len(self.net.plain)
        genome = np.zeros((2, bits + len(net.outputs)), np.int64)
        if self.seed and number % 2 == 0:
            holds = [0, 1]  # on the path of zeros
            for _, if_0, _ in self.seed["tests"]:
                holds.append(holds[if_0])
            for place, _, condition in self.seed["entries"]:
                genome[VALUE, place] |= holds[condition]
                genome[CANDIDATE, place] |= condition > 1
            genome[VALUE, bits:] = self.seed["start"]
        else:
            genome[VALUE, :bits], genome[CANDIDATE, :bits] = net.plain, 1
            if self.start:
                genome[VALUE, bits:] = self.start
            else:
                genome[VALUE, bits + rng.randrange(0, len(net.outputs), net.width)] = 1
        return CircuitWalk(net, -genome, rng)
