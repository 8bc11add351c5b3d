"""A member whose places depend on the k bits of a path. docs/reference/proofs.md has the format."""

from collections.abc import Sequence
from dataclasses import dataclass

from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.classes.places import filled, place_count
from shatterproof_model.errors import TooLarge
from shatterproof_model.problem import MAX_HORIZON, Problem
from shatterproof_model.terms import Function, Json, Vector, vector
from shatterproof_verify.rejection import items, require, whole

Test = tuple[int, int, int]  # a bit of the path, and the conditions to use if it is 0 and if 1


@dataclass(frozen=True)
class RuleTemplate:
    """Condition 0 never holds, and 1 always. Condition 2 + i is test i."""

    cls: FunctionClass
    start: Vector
    forks: int
    tests: list[Test]
    cases: dict[int, list[tuple[int, int]]]  # by place: a value, and when the place holds it

    def member(self, path: Sequence[int]) -> Function:
        holds = [False, True]
        for bit, if_0, if_1 in self.tests:
            holds.append(holds[if_1 if path[bit] else if_0])
        cases = self.cases.items()
        return filled(self.cls, {place: v for place, ways in cases for v, c in ways if holds[c]})


def read_rule_template(cls: FunctionClass, forks: int, proof: Json) -> RuleTemplate:
    places, tests = place_count(cls), list[Test]()
    for raw in items(proof["tests"], "the tests"):
        bit, *branches = items(raw, "a test", 3)
        if_0, if_1 = (whole(branch, "a test's condition", 2 + len(tests)) for branch in branches)
        tests.append((whole(bit, "a test's bit", forks), if_0, if_1))
    cases: dict[int, list[tuple[int, int]]] = {}
    for raw in items(proof["entries"], "the entries"):
        place, value, condition = items(raw, "an entry", 3)
        require(type(value) is int and value, "format", "a value must be an integer, and not 0")
        case = value, whole(condition, "an entry's condition", 2 + len(tests))
        cases.setdefault(whole(place, "a place", places), []).append(case)
    return RuleTemplate(cls, vector(cls.state(proof["start"])), forks, tests, cases)


def hold_to_claim(problem: Problem, start: Vector, last_round: int) -> None:
    """What both kinds of template owe to the claim's start and horizon."""
    require(problem.start in (None, start), "start", "it is not the claim's start")
    in_time = problem.horizon is None or last_round <= problem.horizon
    require(in_time, "horizon", "a bit comes later")
    if last_round > MAX_HORIZON:
        raise TooLarge(f"a template may last at most {MAX_HORIZON} rounds")
