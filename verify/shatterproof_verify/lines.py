"""The lines of play that an accepted `strategy` or `littlestone-tree` allows, a round at a time."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from shatterproof_model.errors import InputError, brief
from shatterproof_model.game import Example, Guess, Label, Position, Round
from shatterproof_model.games import MEASURES
from shatterproof_model.games.littlestone import Littlestone
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, Poll, Value
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.proofs.strategy import Strategy, Visit, label

STEP = re.compile(r"[0-9]|\([1-9][0-9]{1,8}\)")


def has_lines(problem: Problem, proof: Json) -> bool:
    """Otherwise the proof is a trajectory tree, or the measure is not a game's value."""
    if proof["kind"] == "zero":
        return MEASURES[problem.measure].game is not None and problem.easier.question != "evolution"
    return proof["kind"] in ("strategy", "littlestone-tree")


class Lines:
    def __init__(self, certificate: Certificate, poll: Poll = lambda: None) -> None:
        self.problem, self.lower = certificate.problem, certificate.bounds["lower"]
        self.proof = proof = certificate.proofs["lower"]
        if proof["kind"] != "strategy":
            start = next(iter(self.problem.game(poll).starts()))
            nodes: list[Json] = []
            rows = proof.get("nodes", [])
            root = _unfold(iter(rows), len(rows).bit_length(), nodes)
            for point, *labels in reversed(proof.get("levels", [])):
                nodes += [[[y, "1/2", root] for y in labels], [[point, 1, len(nodes)]]]
                root = len(nodes) - 1
            start = list(start) if type(start) is tuple else start
            proof = {"kind": "strategy", "starts": [[start, root]], "nodes": nodes}
        self.strategy = Strategy(self.problem, "lower", proof, poll)
        self.game = game = self.strategy.game
        if isinstance(game, Littlestone) and self.proof["kind"] == "littlestone-tree":
            rows = self.proof.get("levels") or self.proof["nodes"]
            game.points = list({label(row[0]) for row in rows})  # no need of others
        [start] = self.strategy.starts
        self.strategy.value([start], math.inf)
        [visit] = self.strategy.openings
        self.root = Line(self, game.opening(start), self.problem.horizon, visit, start)

    def branches(self, visit: Visit) -> dict[Label, Visit]:
        """The replies that a node lists, but for those that it never draws."""
        if visit is None or visit[0] is None:
            return {}
        odds, listed = self.strategy.odds[visit[0]], self.strategy.reached[visit[0]][visit[1]]
        drawn = self.strategy.randomized and isinstance(self.strategy.rounds[visit[1]], Guess)
        return {y: then for y, then in listed.items() if odds[y] or not drawn}

    def follow(self, path: str) -> "Line":
        """Raises InputError unless the path goes exactly to the end of a line."""
        line, steps = self.root, STEP.findall(path)[::-1]
        while line.replies:
            choice = int(steps.pop().strip("()")) if steps and len(line.replies) > 1 else 0
            if choice >= len(line.replies):
                break
            line = line.after(list(line.replies)[choice])
        if line.replies or line.path != path:
            raise InputError(f"{brief(path)} is not a path of the adversary's strategy")
        return line


def _unfold(rows: Iterator[Json], depth: int, nodes: list[Json]) -> int | None:
    """Add the nodes of a Littlestone tree as a strategy has them, and return its root's number."""
    if depth == 0:
        return None
    point, *labels = next(rows)
    nodes.append([[y, "1/2", _unfold(rows, depth - 1, nodes)] for y in labels])
    nodes.append([[point, 1, len(nodes) - 1]])
    return len(nodes) - 1


def step_text(choice: int) -> str:
    return str(choice) if choice < 10 else f"({choice})"


@dataclass(frozen=True, eq=False)
class Line:
    """A play so far. Its `path` has the number of each reply that was one of several."""

    lines: Lines
    position: Position
    left: int | None
    visit: Visit  # the next node that governs a round
    shown: Label
    chosen: bool = False
    examples: tuple[Example, ...] = ()
    forced: tuple[int, ...] = ()  # the rounds in which the strategy lists several replies
    path: str = ""
    probability: Value = 1

    @cached_property
    def turn(self) -> Round:
        return self.lines.game.round(self.position)

    @cached_property
    def replies(self) -> dict[Label, Visit]:
        """None at the end. A regret's adversary fills the horizon by following a best function."""
        fills = self.left and MEASURES[self.lines.problem.measure].needs_horizon
        if self.visit is None and not fills:
            return {}
        turn = self.turn
        if isinstance(turn, Guess) and (self.visit is None or len(turn.after) == 1):
            return {next(y for y in turn.after if y not in turn.refunded): self.visit}
        return self.lines.branches(self.visit)

    def worth(self, reply: Label) -> Value | float:
        """What the strategy still forces after this reply, less any refund."""
        refund = isinstance(self.turn, Guess) and reply in self.turn.refunded
        return self.lines.strategy.worth(self.replies[reply]) - refund

    def odds(self, reply: Label) -> Value:
        strategy = self.lines.strategy
        drawn = strategy.randomized and isinstance(self.turn, Guess) and len(self.replies) > 1
        return strategy.odds[self.visit[0] or 0][reply] if drawn and self.visit else 1

    def after(self, reply: Label) -> "Line":
        forks = len(self.replies) > 1
        step = step_text(list(self.replies).index(reply)) * forks
        line = replace(
            self, position=self.turn.after[reply], visit=self.replies[reply], path=self.path + step
        )
        if not self.turn.timed:
            return line if reply is None else replace(line, shown=reply, chosen=True)
        example = self.turn.example(self.shown, reply)._replace(chosen=self.chosen)
        return replace(
            line,
            left=self.left and self.left - 1,
            shown=example.answer,
            chosen=False,
            examples=(*self.examples, example),
            forced=(*self.forced, len(self.examples) + 1) if forks else self.forced,
            probability=self.probability * self.odds(reply),
        )

    def witness(self) -> Function:
        return self.lines.game.witness(self.position)

    def answers(self, witness: Function) -> tuple[Label, ...]:
        """Where a guess was only denied, the witness's label, or else the first other one."""
        game = self.lines.game

        def truth(shown: Label, guess: Label) -> Label:
            labels = [game.cls.apply(witness, shown), *game.answers]
            return next(y for y in labels if y != guess and game.cls.may_follow(shown, y))

        return tuple(truth(e.shown, e.answer) if e.denied else e.answer for e in self.examples)
