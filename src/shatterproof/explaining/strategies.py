"""Either player's strategy in any game, as numbered steps. A step is a node at one position."""

from collections.abc import Iterator

from shatterproof.explaining.document import Blocks, listed
from shatterproof.numerals import counted
from shatterproof.words.games import bracketed, show_move, told
from shatterproof.words.members import describe_member
from shatterproof_model.games.rounds import Choose, Round
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Label, Value
from shatterproof_verify.proofs.strategy import Strategy, Visit
from shatterproof_verify.pruning import Choice

Step = tuple[int, Choice]


class Steps:
    def __init__(self, problem: Problem, side: str, bound: Value, proof: Json) -> None:
        self.problem, self.strategy = problem, Strategy(problem, side, proof, lambda: None)
        strategy, self.steps, self.numbers = self.strategy, list[Step](), dict[Step, int]()
        starts = list(strategy.starts if strategy.attacks else ())
        if not strategy.attacks and proof["nodes"]:
            starts = list(strategy.pruning.starts())
        if starts:
            strategy.value(starts, bound)
        self.size = sum(map(len, strategy.reached))
        self.openings = [
            ("begin with" if x is None else f"from {bracketed(problem, x)}, begin with")
            + f" step {step}"
            for x, visit in zip(starts, strategy.openings, strict=True)
            if (step := self._number(visit))
        ]

    def _number(self, visit: Visit) -> int | None:
        """Steps are numbered as they are first named, so the opening comes first."""
        if visit is None or visit[0] is None:
            return None
        if (step := (visit[0], visit[1])) not in self.numbers:
            self.steps.append(step)
            self.numbers[step] = len(self.steps)
        return self.numbers[step]

    def lines(self) -> Iterator[str]:
        for number, (node, choice) in enumerate(self.steps, 1):
            turn, odds = self.strategy.rounds[choice], self.strategy.odds[node]
            after = {y: self._number(to) for y, to in self.strategy.reached[node][choice].items()}
            if self.strategy.attacks:
                parts = [
                    self._reply(turn, y)
                    + self._odds(odds[y] or 1)
                    + (f", then step {to}" if to else "")
                    for y, to in after.items()
                ]
                if self.strategy.is_mixed(turn) and self.problem.rules.feedback:
                    drawn = (self._choice(y) + self._odds(p) for y, p in odds.items() if p)
                    parts[0] = f"draw {' or '.join(drawn)}. Then {parts[0]}"
                yield f"step {number}: {'; or '.join(parts)}"
            else:
                moves = " or ".join(
                    self._move(turn, y) + self._odds(p) for y, p in odds.items() if p
                )
                parts = [f"if {self._reply(turn, y)}, step {to}" for y, to in after.items() if to]
                if isinstance(turn, Choose):
                    parts = [f"then step {to}" for to in after.values() if to]
                yield f"step {number}: {'; '.join([moves, *parts])}"

    def _odds(self, probability: Value) -> str:
        drawn = self.strategy.randomized and probability != 1
        return f" with probability {probability}" if drawn else ""

    def _choice(self, choice: Label) -> str:
        if self.problem.rules.proper:
            return f"{bracketed(self.problem, choice[1])} at {bracketed(self.problem, choice[0])}"
        return bracketed(self.problem, choice)

    def _move(self, turn: Round, move: Label) -> str:
        if not turn.timed:
            return f"pick {bracketed(self.problem, move)}" if isinstance(turn, Choose) else "wait"
        if self.problem.rules.proper:
            return f"name “{'; '.join(map(str, describe_member(self.problem.cls, move)))}”"
        if self.problem.rules.moves is not None:
            return f"play {show_move(self.problem, move)}"
        return f"predict {bracketed(self.problem, move)}"

    def _reply(self, turn: Round, reply: Label) -> str:
        if not turn.timed:
            who = "the learner picks" if isinstance(turn, Choose) else "the adversary shows"
            return f"{who} {'nothing new' if reply is None else bracketed(self.problem, reply)}"
        return told(self.problem, turn.example(None, reply))[1]


def adversary(problem: Problem, bound: Value, proof: Json) -> Blocks:
    plan = Steps(problem, "lower", bound, proof)
    how = "draws one as shown" if plan.strategy.randomized else "takes the costliest"
    yield (
        f"The adversary follows a plan of {counted(plan.size, 'step')}. Where a step gives it "
        f"several ways to go on, it {how}. A round that leaves no choice uses no step. Against "
        f"this plan every learner pays at least {bound}."
    )
    yield plan.openings + listed(plan.lines(), plan.size)


def learner(problem: Problem, bound: Value, proof: Json) -> Blocks:
    plan = Steps(problem, "upper", bound, proof)
    counting = "a count of the rounds that are left, or of the members that still fit, is enough. "
    yield (
        (
            f"The learner follows a plan of {counted(plan.size, 'step')}. "
            + (
                "It forgets each round that costs it nothing. "
                if plan.strategy.pruning.forgets
                else ""
            )
            + f"Where the plan names no step, {counting}"
            if plan.size
            else f"The learner needs no plan: {counting}"
        )
        + (
            "One start may stand for others that are the same up to symmetry. "
            if len(plan.openings) > 0 and plan.strategy.pruning.symmetric and problem.start is None
            else ""
        )
        + f"No adversary makes it pay more than {bound}."
    )
    yield listed(plan.openings, len(plan.openings)) + listed(plan.lines(), plan.size)
