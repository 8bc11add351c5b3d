"""The adversary of a rule template, played on the template's own circuit."""

import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, Vector
from shatterproof_verify.templates import read_rule_template
from shatterproof_verify.templates.circuit import state_bits, template_circuit

if TYPE_CHECKING:
    from shatterproof.engines.adversaries.members import CircuitMembers


class RulePlayer:
    def __init__(self, problem: Problem, proof: Json) -> None:
        self.rounds: list[int] = proof["rounds"]
        self.template = read_rule_template(problem.cls, len(self.rounds), proof)

    @cached_property
    def _members(self) -> "CircuitMembers":
        from shatterproof.engines.adversaries.members import CircuitMembers

        return CircuitMembers(self.template.cls, template_circuit(self.template, lambda: None))

    def flow(self, paths: Sequence[Vector], state: Vector, rounds: int) -> Iterator[list[Vector]]:
        """For each round from this state, the state on each path."""
        import numpy as np

        self._members.load(paths)
        bits = np.array([state_bits(self.template.cls, state)] * len(paths), np.uint8)
        for _ in range(rounds):
            bits = self._members.images(bits)
            digits = bits.reshape(len(paths), len(state), -1)
            places = np.array([1 << place for place in range(digits.shape[2])])
            yield list(map(tuple, (digits @ places).tolist()))


@dataclass(frozen=True, eq=False, repr=False)
class RulePosition:
    """Bits not yet shown count as 0, since no state so far depends on them."""

    player: RulePlayer
    state: Vector
    path: Vector
    round: int = 0

    def children(self) -> tuple["RulePosition", ...]:
        player, t, paths = self.player, self.round + 1, [self.path]
        bit = bisect.bisect_left(player.rounds, t)
        if bit == len(self.path):
            return ()
        if player.rounds[bit] == t:
            paths.append((*self.path[:bit], 1, *self.path[bit + 1 :]))
        [states] = player.flow(paths, self.state, 1)
        return tuple(RulePosition(player, *pair, t) for pair in zip(states, paths, strict=True))

    def witness(self) -> Function:
        return self.player.template.member(self.path)


def root(problem: Problem, proof: Json) -> RulePosition:
    player = RulePlayer(problem, proof)
    return RulePosition(player, player.template.start, (0,) * len(player.rounds))
