"""Many paths of a template at once: in the lanes of its circuit, or as an array of matrices."""

import itertools
from collections.abc import Iterable, Iterator

from shatterproof.play.adversaries import Opponent
from shatterproof.play.adversaries.rule_template import RulePlayer
from shatterproof.play.streaming.records import Stream, follow
from shatterproof_verify.proofs.template import Template, read_template

# Past these sizes dense matrices lose to the template's own sparse walk.
MAX_NODES, MAX_ROUNDS = 64, 4096
MAX_INPUT = 1 << 24  # 32-bit floats add whole numbers exactly up to here
BATCH_ENTRIES, LANE_ENTRIES = 1 << 17, 1 << 22
MOST_LANES = 512


def follow_all(adversary: Opponent, paths: Iterable[str]) -> Iterator[Stream]:
    problem = adversary.problem
    if adversary.proof["kind"] == "template" and adversary.lower:
        template = read_template(problem, adversary.proof)
        rounds = max(*template.free, problem.horizon or 0)
        weight = sum(abs(entry.weight) for entry in [*template.fixed, *template.free.values()])
        if template.weights.n <= MAX_NODES and rounds <= MAX_ROUNDS and weight <= MAX_INPUT:
            return _in_batches(template, rounds, iter(paths))
    if adversary.proof["kind"] == "rule-template" and adversary.lower:
        return _in_lanes(RulePlayer(problem, adversary.proof), problem.horizon, iter(paths))
    root = adversary.forks
    assert root
    return (follow(problem, root, path) for path in paths)


def _in_lanes(player: RulePlayer, horizon: int | None, paths: Iterator[str]) -> Iterator[Stream]:
    start, forced = player.template.start, tuple(player.rounds)
    rounds = horizon or forced[-1]
    lanes = max(1, min(MOST_LANES, LANE_ENTRIES // (len(start) * rounds)))
    while batch := list(itertools.islice(paths, lanes)):
        bits = [tuple(map(int, path)) for path in batch]
        streams = zip(*player.flow(bits, start, rounds), strict=True)
        for path, own, states in zip(batch, bits, streams, strict=True):
            yield Stream(path, (start, *states), player.template.member(own), forced)


def _in_batches(template: Template, rounds: int, paths: Iterator[str]) -> Iterator[Stream]:
    import numpy as np

    n, forced = template.weights.n, tuple(template.free)
    fixed = np.array(template.matrix([]), np.float32)
    cells = [
        (bit, i, j, entry.weight)
        for bit, entry in enumerate(template.free.values())
        for i, j in template.cells(entry)
    ]
    bit, row, column, weight = np.array(cells).T
    while batch := list(itertools.islice(paths, max(1, BATCH_ENTRIES // (n * (n + rounds))))):
        bits = np.frombuffer("".join(batch).encode(), np.uint8).reshape(len(batch), -1) == ord("1")
        matrices = np.tile(fixed, (len(batch), 1, 1))
        matrices[:, row, column] = bits[:, bit] * weight
        states = np.empty((len(batch), rounds + 1, n), np.uint8)
        states[:, 0] = template.start
        for t in range(rounds):
            states[:, t + 1] = (matrices @ states[:, t, :, None].astype(np.float32))[..., 0] > 0
        # As records of n fields, each state and each row comes out of `tolist` as a tuple.
        streams = states.view([("", np.uint8)] * n)[..., 0].tolist()
        witnesses = matrices.astype(np.int32).view([("", np.int32)] * n)[..., 0].tolist()
        for path, stream, witness in zip(batch, streams, witnesses, strict=True):
            yield Stream(path, tuple(stream), tuple(witness), forced)
