"""The adversary of a template proof. A path's characters are the free entries' bits, in order."""

from dataclasses import dataclass
from itertools import compress

from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, Vector
from shatterproof_verify.proofs.template import Entry, Template, read_template

Columns = dict[int, tuple[tuple[int, int], ...]]  # each column's (row, weight) pairs


@dataclass(frozen=True, eq=False, repr=False)
class TemplatePosition:
    """Entries not yet shown count as absent, since no state so far depends on them."""

    template: Template
    state: Vector
    columns: Columns
    round: int = 0
    forks: int = 0

    def children(self) -> tuple["TemplatePosition", ...]:
        template, t = self.template, self.round + 1
        if self.forks == len(template.free):
            return ()
        inputs = [0] * len(self.state)
        for j in compress(range(len(inputs)), self.state):
            for i, weight in self.columns.get(j, ()):
                inputs[i] += weight
        state = [1 if total > 0 else 0 for total in inputs]
        if (entry := template.free.get(t)) is None:
            return (TemplatePosition(template, tuple(state), self.columns, t, self.forks),)
        absent = TemplatePosition(template, tuple(state), self.columns, t, self.forks + 1)
        for i, j in template.cells(entry):
            state[i] = int(inputs[i] + entry.weight * self.state[j] > 0)
        columns = _add(template, dict(self.columns), entry)
        return absent, TemplatePosition(template, tuple(state), columns, t, self.forks + 1)

    def witness(self) -> Function:
        rows = [[0] * len(self.state) for _ in self.state]
        for j, column in self.columns.items():
            for i, weight in column:
                rows[i][j] = weight
        return tuple(map(tuple, rows))


def _add(template: Template, columns: Columns, entry: Entry) -> Columns:
    for i, j in template.cells(entry):
        columns[j] = (*columns.get(j, ()), (i, entry.weight))
    return columns


def root(problem: Problem, proof: Json) -> TemplatePosition:
    template = read_template(problem, proof)
    columns: Columns = {}
    for entry in template.fixed:
        _add(template, columns, entry)
    return TemplatePosition(template, template.start, columns)
