"""A stream: one walk down an adversary's tree, and on to the horizon."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

from shatterproof.play.adversaries import Adversary, Position
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import TooLarge
from shatterproof_model.terms import Function, State, vector
from shatterproof_verify.streams import MAX_ENTRY


@dataclass(frozen=True)
class Stream:
    """`states` begins with x_0. The losses are the witness's, and are 0 unless there is noise."""

    path: str
    states: tuple[State, ...]
    witness: Function
    forced: tuple[int, ...]  # the rounds at which the tree forks
    markov_loss: int = 0
    flow_loss: int = 0


# Given a position, its children and the number of forks so far: which child comes next.
Choice = Callable[[Position, tuple[Position, ...], int], int]


def walk(adversary: Adversary, choose: Choice) -> Stream:
    """Go down the tree, and then let the witness run to the horizon, if there is one."""
    position, path = adversary.root, []
    states, forced = [position.state], list[int]()
    while children := position.children():
        branch = choose(position, children, len(forced))
        if len(children) > 1:
            path.append(str(branch))
            forced.append(len(states))
        position = children[branch]
        states.append(position.state)
    witness, problem = position.witness(), adversary.problem
    run_on(problem.cls, witness, states, problem.horizon or 0)
    return Stream("".join(path), tuple(states), witness, tuple(forced))


def follow(adversary: Adversary, path: str) -> Stream:
    return walk(adversary, lambda _, children, forks: int(path[forks]) if children[1:] else 0)


def run_on(cls: FunctionClass, witness: Function, states: list[State], rounds: int) -> None:
    """Lengthen `states` to `rounds` rounds."""
    if len(states) > rounds:
        return
    step = functools.cache(functools.partial(cls.apply, witness))
    while len(states) <= rounds:
        states.append(step(states[-1]))
        if cls.state_count is None and max(map(abs, vector(states[-1]))) > MAX_ENTRY:
            raise TooLarge(f"in round {len(states) - 1} the stream's entries pass 4000 digits")
