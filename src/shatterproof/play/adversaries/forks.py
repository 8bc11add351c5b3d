"""A trajectory tree, which may be far too large to hold, played as a line of its game."""

import functools
from dataclasses import dataclass, replace
from typing import Protocol

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.games.rounds import Guess, Round
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, State, vector
from shatterproof_verify.shell.streams import MAX_ENTRY


class Fork(Protocol):
    """A node of the tree. Each kind of proof has its own."""

    @property
    def state(self) -> State: ...

    def children(self) -> tuple["Fork", ...]:
        """Two at a fork, in path order; one at a forced step; none past the last fork."""

    def witness(self) -> Function:
        """At a node with no children: a function that produces the whole stream."""


@dataclass(frozen=True, eq=False)
class Flow:
    """A leaf's witness, running on to the horizon."""

    function: Function
    states: list[State]
    step: int

    @property
    def state(self) -> State:
        return self.states[self.step]

    def children(self) -> tuple["Flow", ...]:
        return (replace(self, step=self.step + 1),) if self.step + 1 < len(self.states) else ()

    def witness(self) -> Function:
        return self.function


@dataclass(frozen=True, eq=False)
class ForkLine:
    problem: Problem
    node: Fork
    forks_left: int
    rounds: int = 0
    path: str = ""

    @property
    def shown(self) -> State:
        return self.node.state

    @functools.cached_property
    def replies(self) -> dict[State, Fork]:
        children, left = self.node.children(), (self.problem.horizon or 0) - self.rounds
        if left > 0 and not children:
            witness, states = self.node.witness(), [self.node.state]
            run_on(self.problem.cls, witness, states, left)
            children = (Flow(witness, states, 1),)
        return {child.state: child for child in children}

    @property
    def turn(self) -> Round:
        """Any state is a move, but they may be too many to list."""
        return Guess(self.problem.rules, (), self.replies, self.replies)

    def worth(self, reply: State) -> int:
        return self.forks_left - (len(self.replies) > 1)

    def after(self, reply: State) -> "ForkLine":
        step = str(list(self.replies).index(reply)) if len(self.replies) > 1 else ""
        node, path = self.replies[reply], self.path + step
        return ForkLine(self.problem, node, self.worth(reply), self.rounds + 1, path)

    def waits(self) -> tuple[()]:
        return ()

    def witness(self) -> Function:
        return self.node.witness()

    def retrace(self, function: Function) -> tuple[int, tuple[()]]:
        return 0, ()


def run_on(cls: FunctionClass, witness: Function, states: list[State], rounds: int) -> None:
    """Lengthen `states` to `rounds` rounds."""
    if len(states) > rounds:
        return
    step = functools.cache(functools.partial(cls.apply, witness))
    while len(states) <= rounds:
        states.append(step(states[-1]))
        if cls.state_count is None and max(map(abs, vector(states[-1]))) > MAX_ENTRY:
            raise TooLarge(f"after {len(states) - 1} rounds the stream's entries pass 4000 digits")
