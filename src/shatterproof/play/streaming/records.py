"""A line of play as a test case: a trajectory for a tree, and rounds for any other adversary."""

from dataclasses import dataclass

from shatterproof.play.adversaries.forks import Fork, run_on
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Label, State, Value
from shatterproof_verify.shell.lines import StrategyLine


@dataclass(frozen=True)
class Stream:
    """`states` begins with x_0. The losses are the witness's, and are 0 unless there is noise."""

    path: str
    states: tuple[State, ...]
    witness: Function
    forced: tuple[int, ...]  # the rounds at which the tree forks
    markov_loss: int = 0
    flow_loss: int = 0


@dataclass(frozen=True)
class GameStream:
    """In round t the learner is shown `inputs[t - 1]`, and the truth is `answers[t - 1]`."""

    path: str
    inputs: tuple[Label, ...]
    answers: tuple[Label, ...]
    witness: Function  # a function that loses as little as any
    forced: tuple[int, ...]  # the rounds at which the strategy forks
    loss: Value  # the witness's
    probability: Value | None  # with which a randomized measure's adversary draws this stream


def follow(problem: Problem, node: Fork, path: str) -> Stream:
    """Go down the tree, and then let the witness run to the horizon, if there is one."""
    states, forced = [node.state], list[int]()
    while children := node.children():
        node = children[0]
        if len(children) > 1:
            node = children[int(path[len(forced)])]
            forced.append(len(states))
        states.append(node.state)
    witness = node.witness()
    run_on(problem.cls, witness, states, problem.horizon or 0)
    return Stream(path, tuple(states), witness, tuple(forced))


def stream_of(line: StrategyLine) -> GameStream:
    witness, inputs = line.witness(), tuple(example.shown for example in line.examples)
    loss, answers = line.retrace(witness)
    probability = line.probability if line.lines.has_odds else None
    return GameStream(line.path, inputs, answers, witness, line.forced, loss, probability)
