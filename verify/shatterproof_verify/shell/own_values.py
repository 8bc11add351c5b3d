"""A stream in the values of its class's author, as the certificate's labels give them."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from shatterproof_model.captions import as_json
from shatterproof_model.problem import Problem
from shatterproof_model.terms import Function, Json, Label


class OwnValues:
    """It is false if the class has no values of its own."""

    def __init__(self, problem: Problem) -> None:
        self.cls, self.seen, self.labels = problem.cls, problem.captions, problem.cls.captions

    def __bool__(self) -> bool:
        own = self.labels
        return bool(own.values or own.states or own.parameters or own.rules or own.bits)

    def of(self, rounds: Mapping[str, Sequence[Label]], witness: Function) -> dict[str, Json]:
        """`rounds` has a stream's states, or its inputs and answers."""
        own = {
            part: [None if x is None else self.seen.own(x, part == "answers") for x in labels]
            for part, labels in rounds.items()
        }
        return {**{part: as_json(own[part]) for part in own}, "witness": self._member(witness)}

    def _member(self, function: Function) -> Json:
        own = self.labels
        if own.bits:
            return own.declared(function)
        if own.rules:
            choices = zip(own.parameters or own.rules, function, strict=True)
            return as_json([rules[rule] for rules, rule in choices])
        if names := own.parameters or own.functions:
            return as_json(names[self._rows[function] if self.cls.table else function])
        return as_json(function)

    @cached_property
    def _rows(self) -> dict[Function, int]:
        return {
            name: row for row, name in enumerate(self.cls.table.names if self.cls.table else ())
        }
