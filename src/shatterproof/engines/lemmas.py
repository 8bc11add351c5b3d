"""Upper bounds on Evolution complexity that need no search. docs/certificates.md proves each."""

from collections.abc import Iterator

from shatterproof.runtime.bounds import Bounds
from shatterproof_model.problem import Problem
from shatterproof_model.terms import vector


def ceilings(problem: Problem) -> Iterator[tuple[str, int]]:
    """The name and the bound of each lemma that applies."""
    if problem.horizon is not None:
        yield "horizon", problem.horizon
    if (size := problem.cls.size_bound) is not None:
        yield "counting", size.bit_length() - 1
    if maps := problem.cls.linear:
        moves = maps.rank > 0 and (problem.start is None or any(vector(problem.start)))
        yield "span", min(maps.n, maps.rank + 1) if moves else 0


def solve(bounds: Bounds, without: str | None = None) -> None:
    found = {name: bound for name, bound in ceilings(bounds.problem) if name != without}
    if found:
        best = min(found, key=found.__getitem__)
        with bounds.reported_by("lemma"):
            bounds.cut_upper(found[best], {"kind": "lemma", "name": best})
