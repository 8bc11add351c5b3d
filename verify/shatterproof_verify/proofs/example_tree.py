"""A tree with a witness at each leaf, for an adversary that picks points, resets or errs.

A node holds a run of rounds, each a point and its answer. Two children continue it. They must begin
with the same point and different answers, so each fork costs one mistake. A leaf's witness must
give the answers on its path, but for the errors that the game allows. No member need be listed.
"""

from shatterproof_model.errors import InputError
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Json, Poll, State
from shatterproof_verify.proofs.tree import MAX_DEPTH
from shatterproof_verify.pruning import plain_adversary_serves
from shatterproof_verify.rejection import Rejected, fields, items, require

MEASURES = None  # the games that it `covers`

Example = tuple[State, State]


def covers(problem: Problem) -> bool:
    """A deterministic learner is told each answer, and pays at least 1 unless it named it."""
    return problem.is_game and plain_adversary_serves(problem.rules)


def lower(problem: Problem, bound: int, proof: Json, poll: Poll) -> None:
    require(covers(problem), "proof kind", f"an example-tree proves nothing of {problem.question}")
    _, root = fields(proof, "an example tree", "kind", "root")
    require(bound <= MAX_DEPTH, "branching factor", f"no file holds a tree with 2^{bound} paths")
    cls, rules = problem.cls, problem.rules
    read_answer = cls.state if rules.on_trajectory else cls.label

    def visit(node: Json, path: str, before: list[Example]) -> list[Example]:
        """Check a subtree, and return its own run."""
        poll()
        place = f"the node at path '{path}'"
        is_leaf = type(node) is dict and "witness" in node
        rows, rest = fields(node, place, "rounds", "witness" if is_leaf else "children")
        pairs = [items(row, f"a round of {place}", 2) for row in items(rows, f"{place}'s rounds")]
        require(pairs or not path, "format", f"{place} has no rounds")
        try:
            run = [(cls.state(x), read_answer(y)) for x, y in pairs]
            witness = cls.function(rest) if is_leaf else None
        except InputError as error:
            raise Rejected("membership", f"in {place}, {error}") from None
        play = before + run
        if is_leaf:
            require(len(path) == bound, "branching factor", f"path '{path}' lacks forks")
            wrong = [(x, y) for x, y in play if cls.apply(witness, x) != y]
            _check_play(problem, play, wrong, f"path '{path}'")
            return run
        require(len(path) < bound, "branching factor", f"{place} forks past the bound")
        left, right = items(rest, f"the children of {place}", 2)
        (x0, y0), (x1, y1) = visit(left, path + "0", play)[0], visit(right, path + "1", play)[0]
        forks = x0 == x1 and y0 != y1
        require(forks, "branching", f"the children of {place} must give one point two answers")
        return run

    visit(root, "", [])


def _check_play(problem: Problem, play: list[Example], wrong: list[Example], path: str) -> None:
    cls, rules = problem.cls, problem.rules
    in_time = problem.horizon is None or len(play) <= problem.horizon
    require(in_time, "horizon", f"{path} runs past round {problem.horizon}")
    explained = len(wrong) <= rules.errors
    require(explained, "shattering", f"the witness of {path} fails in {len(wrong)} rounds")
    for x, y in wrong:
        any_state = rules.on_trajectory or (cls.dynamical and len(cls.labels) < 2)
        allowed = (any_state or y in cls.labels) and cls.may_follow(x, y)
        require(allowed, "shattering", f"{path} has an answer that not even an error can give")
    if rules.on_trajectory:
        reached = [problem.start, *(y for _, y in play)]
        jumps = sum(last not in (None, x) for last, (x, _) in zip(reached, play, strict=False))
        require(jumps <= rules.resets, "resets", f"{path} leaves its trajectory {jumps} times")
