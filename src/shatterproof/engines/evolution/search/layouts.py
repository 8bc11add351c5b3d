"""A class laid out as the arrays of a board."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from shatterproof.engines.evolution.search import (
    fits_by_nodes,
    network_prefilter,
    nodes,
    octets,
    threshold_prefilter,
)
from shatterproof.engines.evolution.search.board import Board
from shatterproof.engines.evolution.search.octets import LANES
from shatterproof.engines.evolution.search.play import Numbers
from shatterproof.engines.evolution.search.rows import BLOCK, FACTS, RowBoard
from shatterproof.engines.evolution.search.tables import TableBoard
from shatterproof.engines.symmetry import bit_factors
from shatterproof_model.circuits.circuit import Circuit
from shatterproof_model.circuits.spaces import CircuitSpaces
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.problem import Problem
from shatterproof_model.spaces import Factor
from shatterproof_model.terms import Function, Poll, State, vector

MAX_BOARD_WORDS = 1 << 25
MAX_BOUNDED_NODES = 18
NO_CEILING = 1 << 62
CHUNK_CELLS = 1 << 21


class Layout(Protocol):
    rounds: int  # no line of play is longer
    witness_size: int
    ceilings: Numbers  # the starts' bounds; empty where finding them does not pay

    def new_board(self) -> Board: ...

    def state(self, index: int) -> State: ...

    def function(self, witness: list[int]) -> Function: ...


def layout_of(problem: Problem, poll: Poll) -> Layout:
    cls = problem.cls
    if factors := bit_factors(cls):
        return RowLayout(problem, factors, poll)
    if cls.factors and fits_by_nodes(cls):
        return NodeLayout(cls, cls.factors, poll)
    return TableLayout(problem, poll)


def _zeros(*shape: int) -> Numbers:
    return np.zeros(shape, np.int64)


def _bit_sets(flags: NDArray[np.bool_], words: int) -> Numbers:
    """Pack each row of flags into 64-bit words."""
    packed = np.zeros((len(flags), 8 * words), np.uint8)
    packed[:, : (flags.shape[1] + 7) // 8] = np.packbits(flags, axis=1, bitorder="little")
    return packed.view("<i8")


def _all_rules(factors: Sequence[Factor], words: int) -> Numbers:
    counts = np.array([len(factor.rules) for factor in factors])
    return _bit_sets(np.arange(64 * words) < counts[:, None], words)


def _giving(
    factor: Factor, radices: Sequence[int], values: Sequence[int], words: int, poll: Poll
) -> Numbers:
    """[pattern, value, word]: the rules that give it. A pattern's first input counts least."""
    masks, state, inputs = bytearray(), [0] * len(radices), factor.inputs[::-1]
    for pattern in itertools.product(*(range(radices[j]) for j in inputs)):
        poll()
        for j, entry in zip(inputs, pattern, strict=True):
            state[j] = entry
        parts = factor.split(tuple(state))
        for value in values:
            masks += (parts[value] if value < factor.values else 0).to_bytes(8 * words, "little")
    return np.frombuffer(masks, "<i8").reshape(-1, len(values), words)


class RowLayout:
    def __init__(self, problem: Problem, factors: Sequence[Factor], poll: Poll) -> None:
        cls, self.rows = problem.cls, [factor.rules for factor in factors]
        self.n = self.witness_size = n = cls.n
        self.spaces = cls.spaces
        self.monotone, self.interchangeable = cls.monotone, cls.interchangeable_nodes
        words = 1 + BLOCK * math.ceil((max(map(len, self.rows)) - 64) / (64 * BLOCK))
        self.rounds = min((1 << n) + 1, MAX_BOARD_WORDS // (2 * n * words))
        self.everything = _all_rules(factors, words)

        symmetric = self.interchangeable or cls.symmetries  # then only some starts are played
        bounded = problem.start is None and not symmetric and n <= MAX_BOUNDED_NODES
        self.ceilings = np.full(1 << n if bounded else 0, NO_CEILING)

        self.patterns = _zeros((n + 7) // 8, 256, n)
        firing: list[Numbers] = []
        offsets: dict[Factor, int] = {}
        tabulate = self._weighted_firing if cls.weights else self._firing
        for node, factor in enumerate(factors):
            if factor not in offsets:
                offsets[factor] = sum(map(len, firing))
                firing += tabulate(factor, words, poll)
            self.patterns[0, :, node] = offsets[factor]
            for place, j in enumerate(factor.inputs):
                byte, bit = divmod(j, 8)
                is_on = np.arange(256) >> bit & 1
                self.patterns[byte, :, node] += is_on << place
        self.patterns *= words
        self.firing = np.concatenate(firing)
        self.is_disjunctive = n <= threshold_prefilter.MAX_NODES and self._is_all_disjunctions(
            cls, factors[0]
        )
        self.firing_by_state = None if self.is_disjunctive else self._firing_by_state()

    def _is_all_disjunctions(self, cls: FunctionClass, first: Factor) -> bool:
        """Whether these are the 0/1 threshold networks, however they were written."""
        if cls.weights:
            return cls.weights.unrestricted
        if not self.interchangeable or len(first.rules) != 1 << self.n or self.n > 10:
            return False
        states = np.arange(1 << self.n)
        tables = np.unpackbits(self._firing_of(0).view(np.uint8), axis=1, bitorder="little")
        disjunctions = ((states & states[:, None]) > 0).astype(np.uint8)
        return set(map(bytes, tables.T[: len(states)])) == set(map(bytes, disjunctions))

    def _firing_of(self, node: int) -> Numbers:
        """[state, word]"""
        states = np.arange(1 << self.n)
        offsets = sum(part[states >> 8 * k & 255, node] for k, part in enumerate(self.patterns))
        return np.asarray(self.firing[offsets // self.firing.shape[1]])

    def _firing_by_state(self) -> Numbers | None:
        words = math.ceil(max(map(len, self.rows)) / 64)
        shape = 1 << self.n, math.ceil(self.n / LANES), words, LANES
        if (
            self.n > network_prefilter.MAX_NODES
            or words > network_prefilter.MAX_WORDS
            or math.prod(shape) > network_prefilter.MAX_FIRING_WORDS
        ):
            return None
        firing = octets.words.aligned(math.prod(shape)).reshape(shape)
        for node in range(self.n):
            firing[:, node // LANES, :, node % LANES] = self._firing_of(node)[:, :words]
        return firing

    def _firing(self, factor: Factor, words: int, poll: Poll) -> list[Numbers]:
        """For each pattern of the inputs, the rules that turn the node on."""
        return [_giving(factor, [2] * self.n, [1], words, poll).reshape(-1, words)]

    @staticmethod
    def _weighted_firing(factor: Factor, words: int, poll: Poll) -> list[Numbers]:
        """The same, many patterns at a time, where a rule is a row of weights."""
        rows, inputs = factor.rules, list(factor.inputs)
        weights = np.array(rows, object)[:, inputs].T
        largest = abs(weights).sum(axis=0).max(initial=0)
        weights = weights.astype(np.min_scalar_type(-largest - 1))  # `object` if they are huge
        low = min(len(inputs), (CHUNK_CELLS // len(rows)).bit_length() - 1)
        sums = np.zeros((1, len(rows)), weights.dtype)
        for weight in weights[:low]:
            sums = np.concatenate([sums, sums + weight])
        chunks = []
        for high in itertools.product((False, True), repeat=len(inputs) - low):
            poll()
            rest = weights[low:][list(reversed(high))].sum(axis=0, dtype=weights.dtype)
            chunks.append(_bit_sets(sums > -rest, words))
        return chunks

    def new_board(self) -> Board:
        n, words = self.everything.shape
        return RowBoard(
            n,
            words,
            self.everything,
            self.firing,
            self.patterns,
            _zeros(self.rounds + 1, n, 2, words),
            _zeros(self.rounds + 1, n, 2),
            _zeros(self.rounds + 1, FACTS),
            _zeros(1 << min(n, 16)),
            self.ceilings,
            self.monotone,
            self.interchangeable,
            threshold_prefilter.new_threshold_prefilter(n)
            if self.is_disjunctive
            else network_prefilter.new_network_prefilter(n, self.firing_by_state, self.monotone),
        )

    def state(self, index: int) -> State:
        return tuple([index >> i & 1 for i in range(self.n)])

    def function(self, witness: list[int]) -> Function:
        return self.spaces.witness([1 << row for row in witness])


class NodeLayout:
    ceilings = _zeros(0)

    def __init__(self, cls: FunctionClass, factors: Sequence[Factor], poll: Poll) -> None:
        self.spaces, self.interchangeable = cls.spaces, cls.interchangeable_nodes
        radices = [factor.values for factor in factors]
        self.witness_size = n = len(factors)
        words = math.ceil(max(len(factor.rules) for factor in factors) / 64)
        self.everything = _all_rules(factors, words)
        self.places = np.cumprod([1, *radices[:-1]])
        states = np.arange(math.prod(radices), dtype=np.uint32)
        digits = [states // int(place) % q for place, q in zip(self.places, radices, strict=True)]
        self.digits = np.stack(digits, axis=1)
        self.rounds = min(len(states) + 1, MAX_BOARD_WORDS // (n * max(radices) * words))

        self.patterns = np.zeros_like(self.digits)
        tables: list[Numbers] = []
        offsets: dict[Factor, int] = {}
        for node, factor in enumerate(factors):
            if factor not in offsets:
                offsets[factor] = sum(map(len, tables))
                tables.append(_giving(factor, radices, range(max(radices)), words, poll))
            patterns, stride = np.full_like(states, offsets[factor]), 1
            for j in factor.inputs:
                patterns += digits[j] * np.uint32(stride)
                stride *= radices[j]
            self.patterns[:, node] = patterns
        self.giving = np.concatenate(tables)

    def new_board(self) -> Board:
        n, (_, base, words) = len(self.places), self.giving.shape
        return nodes.NodeBoard(
            n,
            base,
            words,
            self.everything,
            self.giving,
            self.patterns,
            self.digits,
            self.places,
            parts=_zeros(self.rounds + 1, n, base, words),
            halvings=_zeros(self.rounds + 1, n, base),
            following=_zeros(self.rounds + 1, n, base),
            facts=_zeros(self.rounds + 1, nodes.FACTS),
            seen_at=_zeros(len(self.digits)),
            interchangeable=self.interchangeable,
        )

    def state(self, index: int) -> State:
        return tuple(self.digits[index].tolist())

    def function(self, witness: list[int]) -> Function:
        return self.spaces.witness([1 << rule for rule in witness])


class TableLayout:
    witness_size, ceilings = 1, _zeros(0)

    def __init__(self, problem: Problem, poll: Poll) -> None:
        cls, self.spaces, self.circuit = problem.cls, problem.cls.spaces, problem.cls.circuit
        self.states, self.factors = list(cls.states()), cls.factors
        self.rounds = len(self.states) + 1
        shape = len(self.states), self.spaces.count(self.spaces.everything)
        self.images = np.zeros(shape, np.uint16 if len(self.states) <= 1 << 16 else np.uint32)
        if self.circuit:
            self._evaluate(self.circuit, poll)
            return
        if cls.factors:
            self._multiply(cls.factors, poll)
            return
        self.functions = list(self.spaces.members(self.spaces.everything))
        index = {state: number for number, state in enumerate(self.states)}
        for images, x in zip(self.images, self.states, strict=True):
            poll()
            images[:] = [index[cls.apply(function, x)] for function in self.functions]

    def _multiply(self, factors: Sequence[Factor], poll: Poll) -> None:
        """A function's number spells its rules, and the last node's counts least."""
        for images, x in zip(self.images, self.states, strict=True):
            poll()
            numbers, weight = np.zeros(1, images.dtype), 1
            for f in factors:
                values = np.array([weight * f.step(r, vector(x)) for r in f.rules], images.dtype)
                numbers, weight = np.add.outer(numbers, values).ravel(), weight * f.values
            images[:] = numbers

    def _evaluate(self, circuit: Circuit, poll: Poll) -> None:
        """Run the circuit on many states and on eight functions to a byte."""
        spaces = cast(CircuitSpaces, self.spaces)

        def flags(mask: int) -> NDArray[np.uint8]:
            data = np.frombuffer(mask.to_bytes(1 + len(spaces.spellings) // 8, "little"), np.uint8)
            return np.unpackbits(data, bitorder="little")

        self.lanes = np.flatnonzero(flags(spaces.everything))
        parameters: list[Any] = [np.packbits(flags(ones)[self.lanes]) for ones in spaces.parameters]
        step = max(1, CHUNK_CELLS // len(self.lanes))
        for first in range(0, len(self.states), step):
            poll()
            images = self.images[first : first + step]
            state: Any = 255 * np.array(self.states[first : first + step], np.uint8).T[:, :, None]
            outputs = circuit.evaluate(circuit.outputs, parameters, list(state), 255)
            for bit, output in enumerate(outputs):
                packed: Any = np.zeros((len(images), (len(self.lanes) + 7) // 8), np.uint8) | output
                ones = np.unpackbits(packed, axis=1, count=len(self.lanes))
                images |= ones.astype(images.dtype) << bit

    def new_board(self) -> Board:
        states, functions = self.images.shape
        order, regrouped = np.zeros((2, functions), np.uint32)
        return TableBoard(self.images, order, regrouped, *_zeros(5, states + 2))

    def state(self, index: int) -> State:
        return self.states[index]

    def function(self, witness: list[int]) -> Function:
        if self.circuit:
            return self.spaces.witness(1 << int(self.lanes[witness[0]]))
        if self.factors:
            rules = np.unravel_index(witness[0], [len(factor.rules) for factor in self.factors])
            return self.spaces.witness([1 << int(rule) for rule in rules])
        return self.functions[witness[0]]
