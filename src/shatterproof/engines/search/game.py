"""The game recursion over any version spaces, in Python."""

from shatterproof.trees import tree_proof
from shatterproof_verify.classes.spaces import Space, State, VersionSpaces
from shatterproof_verify.rules import Json, Poll


class Game:
    """Can the adversary force `need` more mistakes? `rounds` is None when there is no horizon."""

    def __init__(self, spaces: VersionSpaces, poll: Poll = lambda: None) -> None:
        self.spaces, self.poll = spaces, poll
        self.positions = 0

    def value(self, space: Space, state: State, rounds: int | None) -> int:
        """C(V, x, T), the mistakes that the best learner makes from here."""
        value = 0
        while self.win(space, state, rounds, value + 1):
            value += 1
        return value

    def tree(self, start: State, rounds: int | None, need: int) -> Json:
        """A tree proof of `need` mistakes from the start, or None if there is none."""
        root = self.win(self.spaces.everything, start, rounds, need)
        return root and tree_proof(root)

    def win(self, space: Space, state: State, rounds: int | None, need: int) -> Json:
        """A subtree that forces `need` mistakes, or None."""
        run = [state]
        seen = {state}
        while need:
            self.poll()
            self.positions += 1
            if (rounds is not None and rounds < need) or self.spaces.count(space) >> need == 0:
                return None
            rounds = None if rounds is None else rounds - 1
            options = list(self.spaces.successors(space, state))
            if len(options) > 1:
                wins = []
                for option in options:
                    if subtree := self.win(option[1], option[0], rounds, need - 1):
                        wins.append((option, subtree))
                    if len(wins) == 2:
                        return {"states": run, "children": [subtree for _, subtree in wins]}
                options = [option for option, _ in wins]
            if not options or options[0][0] in seen:
                return None
            [(state, space)] = options
            run.append(state)
            seen.add(state)
        return {"states": run, "witness": self.spaces.witness(space)}
