"""The lines of play of an `example-tree`, which need no list of the class."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from shatterproof_model.games.rounds import Guess, Pick, Round
from shatterproof_model.games.tree import GameTree
from shatterproof_model.terms import Function, Json, Label, Poll
from shatterproof_verify.certificate import Certificate
from shatterproof_verify.proofs.strategy import label
from shatterproof_verify.shell.lines import Lines, StrategyLine


class TreePlace(NamedTuple):
    path: str  # of a node
    played: int  # of that node's rounds
    shown: Label  # the point in front of the learner, if there is one


def lines_of(certificate: Certificate, poll: Poll = lambda: None) -> Lines:
    is_examples = certificate.proofs["lower"]["kind"] == "example-tree"
    return (ExampleLines if is_examples else Lines)(certificate, poll)


class ExampleLines(Lines):
    """A line's position and its visit are both a Spot, or None at the end."""

    def __init__(self, certificate: Certificate, poll: Poll) -> None:
        self.problem, self.lower = certificate.problem, certificate.bounds["lower"]
        self.proof, self.game = certificate.proofs["lower"], self.problem.game(poll)
        self.has_odds, start = False, self.problem.start
        if start is None and self.problem.rules.on_trajectory and (first := self._next("", 0)):
            [((start, _), _, _), *_] = first
        spot: Any = self._spot("", 0, start)
        self.root = ExampleLine(self, spot, self.problem.horizon, spot, start)

    def node(self, path: str) -> Json:
        node = self.proof["root"]
        for bit in path:
            node = node["children"][int(bit)]
        return node

    def _next(self, path: str, played: int) -> list[tuple[Label, str, int]]:
        """Each round that may follow: its point and answer, and where it leads."""
        node = self.node(path)
        if played < len(node["rounds"]):
            return [(label(node["rounds"][played]), path, played + 1)]
        children = enumerate(node.get("children", ()))
        return [(label(child["rounds"][0]), path + str(bit), 1) for bit, child in children]

    def _spot(self, path: str, played: int, shown: Label) -> TreePlace | None:
        return TreePlace(path, played, shown) if self._next(path, played) else None

    def round(self, spot: TreePlace) -> Round:
        rules, rounds = self.problem.rules, self._next(spot.path, spot.played)
        (point, _), _, _ = rounds[0]
        if point != spot.shown:
            return Pick({point: spot._replace(shown=point)})
        after = {
            y: self._spot(path, played, y if rules.on_trajectory else None)
            for (_, y), path, played in rounds
        }
        return Guess(rules, _Moves(self.game), after.keys(), after)

    def branches(self, visit: Any) -> dict[Label, Any]:
        return dict(self.round(visit).after) if visit else {}


class ExampleLine(StrategyLine):
    lines: ExampleLines
    visit: Any

    @cached_property
    def turn(self) -> Round:
        return self.lines.round(self.visit)

    @cached_property
    def replies(self) -> dict[Label, Any]:
        return self.lines.branches(self.visit)

    def worth(self, reply: Label) -> int:
        return int(self.lines.lower) - len(self.path) - (len(self.replies) > 1)

    def waits(self) -> list[StrategyLine]:
        return []

    def witness(self) -> Function:
        leaf = self.lines.node(self.path.ljust(int(self.lines.lower), "0"))
        return self.lines.problem.cls.function(leaf["witness"])


class _Moves(Collection[Label]):
    """They are listed only for a caller that asks, since they may be too many."""

    def __init__(self, game: GameTree) -> None:
        self.game = game

    def __iter__(self) -> Iterator[Label]:
        return iter(self.game.moves)

    def __len__(self) -> int:
        return len(self.game.moves)

    def __contains__(self, move: object) -> bool:
        return move in self.game.moves
