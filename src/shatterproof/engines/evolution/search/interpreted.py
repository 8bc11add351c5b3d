"""The game recursion over any version spaces, in Python: for tiny classes and unusual ones."""

from collections.abc import Callable
from typing import Any

from shatterproof.engines.evolution.trees import tree_proof
from shatterproof.engines.forks import ForkSearch
from shatterproof_model.spaces import Space, VersionSpaces
from shatterproof_model.terms import Json, Poll, State


class Recursion:
    """Can the adversary force `need` more mistakes? `rounds` is None when there is no horizon.

    Given the states' `index`, a loss leaves in `advice` the records of a learner that achieves it.
    """

    def __init__(
        self,
        spaces: VersionSpaces,
        poll: Poll = lambda: None,
        index: Callable[[State], int] | None = None,
    ) -> None:
        self.spaces, self.poll, self.index = spaces, poll, index
        self.positions = 0
        self.advice: list[list[int]] = []

    def tree(self, start: State, rounds: int | None, need: int) -> Json:
        """A tree proof of `need` mistakes from the start, or None if there is none."""
        root = self.win(self.spaces.everything, start, rounds, need)
        return root and tree_proof(root)

    def win(
        self,
        space: Space,
        state: State,
        rounds: int | None,
        need: int,
        forks: tuple[State, ...] = (),
    ) -> Json:
        """A subtree that forces `need` mistakes, or None. `forks` is the start and the answers."""
        run, seen, forks, mark = [state], {state}, forks or (state,), len(self.advice)
        while need:
            self.poll()
            self.positions += 1
            if (rounds is not None and rounds < need) or self.spaces.count(space) >> need == 0:
                return None
            rounds = None if rounds is None else rounds - 1
            options = list(self.spaces.successors(space, state))
            favourite = options[0] if len(options) == 1 else max(options, key=self._popularity)
            others = [option for option in options if option is not favourite]
            fork: ForkSearch[tuple[State, Space], Json] = ForkSearch(others, favourite)
            for y, part in fork:
                if subtree := self.win(part, y, rounds, need - 1, (*forks, y)):
                    fork.wins.append(((y, part), subtree))
            if fork.forks:
                del self.advice[mark:]
                return {"states": run, "children": [subtree for _, subtree in fork.wins]}
            state, space = fork.prediction or favourite
            if len(options) > 1:
                forks += (state,)
            if fork.wins and self.index:
                self.advice.append(list(map(self.index, forks)))
            if state in seen:
                return None
            run.append(state)
            seen.add(state)
        return {"states": run, "witness": self.spaces.witness(space)}

    def _popularity(self, option: tuple[State, Space]) -> tuple[int, Any]:
        return self.spaces.count(option[1]), self.index(option[0]) if self.index else 0
