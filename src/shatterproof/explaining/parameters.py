"""What the witnesses of a tree share, and what each fork tells them apart by.

A parameter is a term of a line of `describe_member`, or a whole line that has no terms.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shatterproof.words.members import Part, describe_member
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.terms import Json

Parameter = tuple[int, int]  # the number of the line, and of the term
WHOLE = -1


class Agreement(NamedTuple):
    shared: dict[Parameter, str]
    present: set[Parameter]  # in some witness

    def settles(self, parameter: Parameter) -> bool:
        return parameter in self.shared or parameter not in self.present


def partial(line: Part, terms: Sequence[str]) -> str:
    """The line with these terms, and maybe others."""
    return str(line._replace(terms=dict(enumerate([*terms, "…"]))))


class Witnesses:
    def __init__(self, cls: FunctionClass, root: Json) -> None:
        self.cls, self.lines = cls, list[Part]()
        # For each depth: the parameters that all its forks reveal, with the two values of each.
        self.reveals: dict[int, dict[Parameter, set[str | None]]] = {}
        self.forks: dict[str, list[str]] = {}  # the same for each fork near the root, by its path
        self.agreement = self._visit(root, "")

    def shared(self) -> Iterator[str]:
        (shared, present), terms = self.agreement, dict[int, list[str]]()
        for (i, _), text in sorted(shared.items()):
            terms.setdefault(i, []).append(text)
        varying = {i for i, _ in present - shared.keys()}
        for i, line in enumerate(self.lines):
            if (i, WHOLE) in shared:
                yield shared[i, WHOLE]
            elif i not in varying:
                yield str(line)
            elif i in terms:
                yield partial(line, terms[i])

    def spelled(self, revealed: dict[Parameter, set[str | None]]) -> list[str]:
        def words(parameter: Parameter, values: set[str | None]) -> str:
            (i, j), texts = parameter, sorted(filter(None, values))
            said = [text if j == WHOLE else partial(self.lines[i], [text]) for text in texts]
            return " or ".join(f"“{text}”" for text in said) + (" or not" if None in values else "")

        # A first line may be the member's name, which says least.
        return [words(p, revealed[p]) for p in sorted(revealed, key=lambda p: (p == (0, WHOLE), p))]

    def _visit(self, node: Json, path: str) -> Agreement:
        if "witness" in node:
            self.lines = describe_member(self.cls, self.cls.function(node["witness"]))
            own = {(i, WHOLE): x.text for i, x in enumerate(self.lines) if not any(x.frame)}
            own |= {(i, j): text for i, x in enumerate(self.lines) for j, text in x.terms.items()}
            return Agreement(own, set(own))
        a, b = (self._visit(child, path + str(k)) for k, child in enumerate(node["children"]))
        present = a.present | b.present
        revealed = {
            p: values
            for p in present
            if a.settles(p)
            and b.settles(p)
            and len(values := {a.shared.get(p), b.shared.get(p)}) > 1
        }
        if len(path) < 3:
            self.forks[path] = self.spelled(revealed)
        so_far = self.reveals.get(len(path), revealed)
        self.reveals[len(path)] = {p: v for p, v in so_far.items() if revealed.get(p) == v}
        return Agreement({p: t for p, t in a.shared.items() if b.shared.get(p) == t}, present)
