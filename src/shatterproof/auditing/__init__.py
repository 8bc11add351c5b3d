"""`audit`: test a paper's statements on small classes, each as a claim that `check` decides."""

import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from shatterproof.auditing.findings import Finding, Findings
from shatterproof.auditing.statements import PAPERS, Statement, read_statements
from shatterproof.auditing.trials import TrialMaker
from shatterproof.claims.deciding import DEFAULT_TIMEOUT
from shatterproof.runtime.foreign import foreign_code
from shatterproof.runtime.output import PathLike, writable
from shatterproof.runtime.run import Progress, Run
from shatterproof.runtime.signatures import with_keywords_of

__all__ = ["Finding", "Findings", "Statement", "audit", "audit_each", "read_statements"]

Source = PathLike | Statement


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
    run = Run.within(timeout)
    # The papers' own statements name built-in classes, so each has a finding at any timeout.
    with foreign_code(math.inf if statements is None else run.deadline) as poll:
        maker = TrialMaker(seed, poll)
        trials = [maker.trial(statement) for statement in _gathered(statements)]
    if output is not None:
        writable(Path(output, "counterexample.json"))
    for trial in trials:
        finding = trial.run(run.part(DEFAULT_TIMEOUT) if timeout is None else run, progress)
        if output is not None and (found := finding.counterexample):
            found.save(output, "counterexample")
        yield finding


@with_keywords_of(audit_each)
def audit(statements: Source | Iterable[Source] | None = None, **options: Any) -> Findings:
    """Test statements or files of them; by default, those of the papers."""
    return Findings(audit_each(statements, **options))


def _gathered(statements: Source | Iterable[Source] | None) -> Iterator[Statement]:
    if isinstance(statements, Statement):
        yield statements
    elif statements is None or isinstance(statements, str | os.PathLike):
        yield from read_statements(PAPERS if statements is None else statements)
    else:
        for source in statements:
            yield from _gathered(source)
