"""The lines of play that a game's accepted lower proof allows, a round at a time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from shatterproof_model.errors import InputError, brief
from shatterproof_model.games.rounds import Example, Round
from shatterproof_model.games.tree import GameTree, Position
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, Label, Poll, State, Value
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.proofs.strategy import Strategy, Visit, label
from shatterproof_verify.pruning import plain_adversary_serves
from shatterproof_verify.shell.adversaries import DrawingAdversary, ForcingAdversary

STEP = re.compile(r"[0-9]|\([1-9][0-9]{1,8}\)")


def has_lines(problem: Problem, proof: Json) -> bool:
    """Otherwise the proof is a trajectory tree, or the measure is not a game's value."""
    if proof["kind"] == "zero":
        rules = problem.is_game and problem.rules
        return bool(rules and not (rules.on_trajectory and plain_adversary_serves(rules)))
    return proof["kind"] in ("strategy", "littlestone-tree", "example-tree", "induction")


class Lines:
    def __init__(self, certificate: Certificate, poll: Poll = lambda: None) -> None:
        self.problem, self.lower = certificate.problem, certificate.bounds["lower"]
        self.proof = certificate.proofs["lower"]
        self.strategy = _adversary(self.problem, self.lower, self.proof, poll)
        self.game = game = self.strategy.game
        # Under feedback a line depends on the learner's moves, so it has no probability of its own.
        self.has_odds = game.rules.randomized and not game.rules.feedback
        if self.proof["kind"] == "littlestone-tree":
            rows = self.proof.get("levels") or self.proof["nodes"]
            _ = game.answers  # which may be all the points
            game.points = list({label(row[0]) for row in rows})  # no need of others
        start, visit = self.strategy.opening()
        self.root = StrategyLine(self, game.opening(start), self.problem.horizon, visit, start)

    def branches(self, visit: Visit) -> dict[Label, Visit]:
        """The replies that a node lists, but for those that it never draws."""
        if visit is None or visit[0] is None:
            return {}
        odds, listed = self.strategy.step(visit[0], visit[1])
        drawn = self.has_odds and self.strategy.rounds[visit[1]].timed
        return {y: then for y, then in listed.items() if odds[y] or not drawn}

    def follow(self, path: str) -> "StrategyLine":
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


def _adversary(problem: Problem, bound: Value, proof: Json, poll: Poll) -> Strategy:
    if proof["kind"] == "induction":
        kind = DrawingAdversary if problem.rules.randomized else ForcingAdversary
        return kind(problem, bound, poll)
    if proof["kind"] != "strategy":
        start = next(iter(problem.game(poll).starts()))
        nodes: list[Json] = []
        rows = proof.get("nodes", [])
        root = _unfold(iter(rows), len(rows).bit_length(), nodes)
        for point, *labels in reversed(proof.get("levels", [])):
            nodes += [[[y, "1/2", root] for y in labels], [[point, 1, len(nodes)]]]
            root = len(nodes) - 1
        proof = {"kind": "strategy", "starts": [[start, root]], "nodes": nodes}
    return Strategy(problem, "lower", proof, poll)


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
class StrategyLine:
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
    detour: Sequence[Label] = ()  # the replies by which the adversary is waiting

    @cached_property
    def turn(self) -> Round:
        return self.lines.game.round(self.position)

    @cached_property
    def replies(self) -> dict[Label, Visit]:
        """None at the end. A regret's adversary fills the horizon by following a best function."""
        if self.detour:
            return {self.detour[0]: self.visit}
        if self.visit is None and not (self.left and self.lines.game.rules.regret):
            return {}
        turn = self.turn
        if self.visit is None or self.lines.strategy.pruning.is_forced(turn):
            return {next(y for y in turn.after if y not in turn.refunds): self.visit}
        return self.lines.branches(self.visit)

    @property
    def choices(self) -> dict[Label, Value]:
        """Against coins, the probabilities of the adversary's choices in a timed round."""
        if self.visit is None or self.lines.strategy.pruning.is_forced(self.turn):
            return dict.fromkeys(self.replies, 1)
        odds, _ = self.lines.strategy.step(self.visit[0] or 0, self.visit[1])
        return {y: p for y, p in odds.items() if p}

    def waits(self) -> list["StrategyLine"]:
        """This line again, for each way to go round and come back to it."""
        strategy, visit = self.lines.strategy, self.visit
        if self.detour or not (
            visit and self.lines.has_odds and visit[1].position == self.position
        ):
            return []
        routes = strategy.pruning.waits(visit[1], self.turn)
        return [replace(self, detour=route) for route in routes.values()]

    def worth(self, reply: Label) -> Value | float:
        """What the strategy still forces after this reply, less any refund."""
        return self.lines.strategy.worth(self.replies[reply]) - self.turn.refunds.get(reply, 0)

    def odds(self, reply: Label) -> Value:
        drawn = self.lines.has_odds and self.turn.timed and len(self.replies) > 1
        return self.choices[reply] if drawn else 1

    def after(self, reply: Label) -> "StrategyLine":
        forks = len(self.replies) > 1
        step = step_text(list(self.replies).index(reply)) if forks and reply in self.replies else ""
        line = replace(
            self,
            position=self.turn.after[reply],
            visit=self.replies.get(reply),
            path=self.path + step,
            detour=self.detour[1:],
        )
        if not self.turn.timed:
            return line if reply is None else replace(line, shown=reply, chosen=True)
        example = self.turn.example(self.shown, reply)._replace(chosen=self.chosen)
        return replace(
            line,
            left=self.left and self.left - 1,
            shown=self.lines.game.shown(line.position)
            if example.answer is None
            else example.answer,
            chosen=False,
            examples=(*self.examples, example),
            forced=(*self.forced, len(self.examples) + 1) if forks else self.forced,
            probability=self.probability * self.odds(reply),
        )

    def witness(self) -> Function:
        return self.lines.game.witness(self.position)

    def retrace(self, function: Function) -> tuple[Value, tuple[Label, ...]]:
        return retrace(self.lines.game, function, self.examples)


def retrace(
    game: GameTree, function: Function, examples: Sequence[Example]
) -> tuple[Value, tuple[Label, ...]]:
    """The least that a member can have lost in these rounds, and the answers behind any signals."""
    rules, cls = game.rules, game.cls
    if rules.regret:
        total: Value = 0
        for t, example in enumerate(examples):
            if t == 0 or example.chosen or rules.regret == "markov":
                state = example.shown
            state = cls.apply(function, state)
            total += rules.loss(state, example.answer)
        return total, tuple(example.answer for example in examples)

    def fits(example: Example, image: State) -> bool:
        if example.signal and rules.feedback:
            move, signal = example.signal
            return bool(rules.feedback(move, game.seen(image)) == signal)
        return example.answer in (None, game.seen(image))

    # For each state that the system may be in: the fewest wrong rounds so far, and their answers.
    best: dict[Label, tuple[int, tuple[Label, ...]]] = {None: (0, ())}
    for t, example in enumerate(examples):
        if t == 0 or example.chosen or not rules.hides_states:
            sources = [example.shown]
            if rules.view:
                sources = [x for x in game.points if game.seen(x) == example.shown]
            if t == 0 and game.start is not None and not example.chosen:
                sources = [game.start]
            best = dict.fromkeys(sources, min(best.values(), key=lambda so_far: so_far[0]))
        steps = [(x, y, 0) for x in best if fits(example, y := cls.apply(function, x))]
        if rules.errors or not steps:
            lies = (
                [example.answer] if example.answer is not None and not rules.view else game.images
            )
            lies = [y for y in lies if fits(example, y)]
            steps += [(x, y, 1) for x in best for y in lies if cls.may_follow(x, y)]
        before, best = best, {}
        for x, y, wrong in steps:
            misses, answers = before[x]
            if y not in best or misses + wrong < best[y][0]:
                best[y] = misses + wrong, (*answers, game.seen(y))
    return min(best.values(), key=lambda so_far: so_far[0])
