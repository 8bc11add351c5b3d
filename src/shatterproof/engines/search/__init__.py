"""The `search` engine: the game recursion."""

from shatterproof.bounds import Bounds
from shatterproof.engines.search.game import Game
from shatterproof.run import Run
from shatterproof_encodings.errors import TooLarge
from shatterproof_verify.problem import Problem


def obstacle(problem: Problem) -> str | None:
    try:
        problem.cls.spaces, problem.cls.states()
    except TooLarge as error:
        return str(error)
    return None


def solve(bounds: Bounds, run: Run) -> None:
    problem = bounds.problem
    cls, spaces = problem.cls, problem.cls.spaces
    game = Game(spaces, run.poll)
    starts = list(cls.states()) if problem.start is None else [problem.start]
    for start in starts:
        while not bounds.exact and (
            tree := game.tree(start, problem.horizon, int(bounds.lower) + 1)
        ):
            bounds.raise_lower(bounds.lower + 1, tree)
    advice = []

    def advise(stream, space, depth):  # type: ignore[no-untyped-def]
        rounds = None if problem.horizon is None else problem.horizon - len(stream)
        if stream[-1] in stream[:-1] or (rounds is not None and rounds < 0):
            return
        options = list(spaces.successors(space, stream[-1]))
        if len(options) == 1:
            return advise([*stream, options[0][0]], space, depth)
        advice[-1][2] = cls.index(max(options, key=lambda o: game.value(o[1], o[0], rounds))[0])
        for y, part in options:
            advice.append([depth + 1, cls.index(y), None])
            advise([*stream, y], part, depth + 1)

    if game.positions < 20_000 and not bounds.exact:
        for start in starts:
            advice.append([0, cls.index(start), None])
            advise([start], spaces.everything, 0)
    bounds.cut_upper(bounds.lower, {"kind": "learner", "advice": advice} if advice else None)
