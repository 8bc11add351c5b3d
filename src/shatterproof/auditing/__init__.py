"""`audit`: test a paper's statements on small classes, each as a claim that `check` decides."""

import functools
import os
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from shatterproof.auditing.findings import Finding, Findings
from shatterproof.auditing.samples import SAMPLES, sample_classes
from shatterproof.auditing.statements import PAPERS, Statement, read_statements
from shatterproof.claims.cases import Case, Shared
from shatterproof.claims.claim import parse_claim
from shatterproof.claims.deciding import DEFAULT_TIMEOUT, decide, select
from shatterproof.claims.verdicts import Check
from shatterproof.inputs.names import ClassLike, get_classes, get_problems
from shatterproof.inputs.ranges import MAX_CASES
from shatterproof.runtime.output import PathLike, writable
from shatterproof.runtime.run import Progress, Run, deadline_after
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, TooLarge, brief

__all__ = ["Finding", "Findings", "Statement", "audit", "audit_each", "read_statements"]

Source = PathLike | Statement
Trials = list[tuple[Case | None, Case]]  # each case of the claim, after the same case of `where`


def audit(statements: Source | Iterable[Source] | None = None, **options: Any) -> Findings:
    """Test statements or files of them; by default, those of the papers. See `audit_each`."""
    return Findings(audit_each(statements, **options))


def audit_each(
    statements: Source | Iterable[Source] | None = None,
    *,
    timeout: float | None = None,
    seed: int = 0,
    output: PathLike | None = None,
    progress: Progress | None = None,
) -> Iterator[Finding]:
    """Yield each finding as soon as it is known. `output` gets the counterexamples' certificates.

    The timeout covers all the statements. Without one, each gets as long as `check` gives a claim.
    """
    run, maker = Run(deadline_after(timeout)), CaseMaker(seed)
    plans = [(statement, maker.plan(statement)) for statement in _gathered(statements)]
    if output is not None:
        writable(Path(output, "counterexample.json"))
    for statement, plan in plans:
        began = time.monotonic()
        timed = replace(run, deadline=began + DEFAULT_TIMEOUT) if timeout is None else run
        tested, omission = _select(plan, timed, progress)
        decide(tested, timed, progress)
        finding = Finding(statement, tested, omission, time.monotonic() - began)
        if output is not None and (found := finding.counterexample):
            Check(found.claim, [found], finding.seconds).save_counterexample(output)
        yield finding


class CaseMaker:
    """Statements about the same classes share them, so that each measure is solved once."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.shared: Shared = {}
        self.named = functools.cache(self._named)
        self.parse = functools.cache(parse_claim)

    def plan(self, statement: Statement) -> Trials:
        plan: Trials = []
        try:
            for name in statement.classes:
                for cls in self._classes(name):
                    for problem in get_problems(cls, horizon=statement.horizon):
                        case = functools.partial(self._case, cls=cls, horizon=problem.horizon)
                        where = None if statement.where is None else case(statement.where)
                        plan.append((where, case(statement.claim)))
                    if len(plan) > MAX_CASES:
                        raise TooLarge(f"it has more than {MAX_CASES} cases")
        except InputError as error:
            raise type(error)(f"in {brief(statement.name)}, {error}") from None
        return plan

    def _classes(self, name: ClassLike) -> list[FunctionClass]:
        return self.named(name) if isinstance(name, str) else get_classes(name, labels=True)

    def _named(self, name: str) -> list[FunctionClass]:
        if (sample := name.strip().lower()) in SAMPLES:
            return sample_classes(sample, self.seed)
        return get_classes(name, labels=True)

    def _case(self, claim: str, cls: FunctionClass, horizon: int | None) -> Case:
        """Beside the names that `check` knows, X is the number of states."""
        if re.search(r"\bX\b", claim) and (cls.state_count or 1 << 64) < 1 << 64:
            claim = re.sub(r"\bX\b", str(cls.state_count), claim)
        return Case(self.parse(claim), cls, horizon, self.shared)


def _select(plan: Trials, run: Run, progress: Progress | None) -> tuple[list[Case], str | None]:
    """The cases that meet the condition, and the reason if there are none or some are missing."""
    if run.seconds_left <= 0:
        return [], "the time ran out"
    conditions = [condition for condition, _ in plan if condition]
    omission = select(conditions, run, progress) if conditions else None
    return [case for where, case in plan if not where or where.verdict == "holds"], omission


def _gathered(statements: Source | Iterable[Source] | None) -> Iterator[Statement]:
    if isinstance(statements, Statement):
        yield statements
    elif statements is None or isinstance(statements, str | os.PathLike):
        yield from read_statements(PAPERS if statements is None else statements)
    else:
        for source in statements:
            yield from _gathered(source)
