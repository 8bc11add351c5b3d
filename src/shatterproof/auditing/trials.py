"""The cases of one statement, and the work of deciding them."""

import functools
import time
from dataclasses import dataclass, field

from shatterproof.auditing.closeness import Closeness, closeness, points
from shatterproof.auditing.findings import Finding
from shatterproof.auditing.samples import SAMPLES, sample_classes
from shatterproof.auditing.statements import Statement
from shatterproof.claims.all_classes.examples import ExampleClass
from shatterproof.claims.all_classes.goal import Goal
from shatterproof.claims.all_classes.survey import SHRINKING_SECONDS, Survey
from shatterproof.claims.cases import Case, Shared
from shatterproof.claims.claim import Claim, parse_claim
from shatterproof.claims.deciding import NONE_MET, decide, select
from shatterproof.claims.subjects import Setting
from shatterproof.inputs.every import sizes_of
from shatterproof.inputs.names import ClassLike, get_classes, get_problems
from shatterproof.inputs.ranges import MAX_CASES
from shatterproof.runtime.journal import Journal
from shatterproof.runtime.run import Progress, Run
from shatterproof_model.classes.base import FunctionClass
from shatterproof_model.errors import InputError, TooLarge, brief
from shatterproof_model.terms import Poll

# Deciding stops at bounds that settle the claim. To say how close it came, small classes go on.
SHARPENING_SECONDS = 5.0
MAX_SHARPENED_STATES = 64


@dataclass
class StatementTrial:
    statement: Statement
    claim: Claim
    surveys: list[Survey] = field(default_factory=list)  # one for each range of all:
    pairs: list[tuple[Case | None, Case]] = field(default_factory=list)  # `where`, and the claim

    def run(self, run: Run, progress: Progress | None) -> Finding:
        began, tested, omissions = time.monotonic(), list[Case](), list[str]()
        for survey in self.surveys:
            survey.run = run
            survey.work(SHRINKING_SECONDS)
            specimen = survey.found or survey.open
            if specimen and specimen.reading.verdict == "undecided":
                omissions.append(f"it is undecided for {specimen.size.table(specimen.rows).name}")
            elif specimen:
                tested.append(ExampleClass(survey, specimen, survey.all_before(specimen.size)))
            if survey.found:
                break
            omissions += [f"the listing stopped in {size}" for size in survey.open_sizes()[:1]]
        else:
            cases, omission = self._select(run, progress)
            decide(cases, run, progress)
            tested += cases
            omissions += [omission] if omission and omission != NONE_MET else []
        examples = sum(isinstance(case, ExampleClass) for case in tested)
        listed = max(0, sum(survey.met.total() for survey in self.surveys) - examples)
        omissions += [] if tested or listed else [NONE_MET]
        holds = not omissions and all(case.verdict == "holds" for case in tested)
        close = self._closeness(tested, run) if holds else []
        omission = next(iter(omissions), None)
        return Finding(self.statement, tested, omission, time.monotonic() - began, listed, close)

    def _select(self, run: Run, progress: Progress | None) -> tuple[list[Case], str | None]:
        """The cases that meet the condition, and the reason if some may be missing."""
        if self.pairs and run.seconds_left <= 0:
            return [], "the time ran out"
        conditions = [condition for condition, _ in self.pairs if condition]
        omission = select(conditions, run, progress) if conditions else None
        met = [case for where, case in self.pairs if not where or where.verdict == "holds"]
        return met, omission

    def _closeness(self, cases: list[Case], run: Run) -> list[Closeness]:
        def measure() -> list[Closeness]:
            tried = list(points(cases, self.surveys))
            return [closeness(link, tried) for link in self.claim.links]

        found = measure()
        if all(c.tightest and c.tightest.ratio == 1 for c in found):
            return found
        part = run.part(min(SHARPENING_SECONDS, run.seconds_left / 8))
        small = (case for case in cases if 0 < (case.cls.state_count or 0) <= MAX_SHARPENED_STATES)
        for measured in (measured for case in small for measured in case.measures()):
            if not measured.finished and part.seconds_left > 0:
                measured.narrow(part, part.seconds_left, lambda bounds: None, True)
                measured.certify(run)
        return measure()


class TrialMaker:
    """Statements about the same classes share them, so that each measure is solved once."""

    def __init__(self, seed: int, poll: Poll = lambda: None) -> None:
        self.seed, self.poll = seed, poll
        self.shared: Shared = {}
        self.named = functools.cache(self._named)

    def trial(self, statement: Statement) -> StatementTrial:
        try:
            claim = parse_claim(statement.claim)
            where = None if statement.where is None else parse_claim(statement.where)
            trial = StatementTrial(statement, claim)
            for name in statement.classes:
                if sizes := sizes_of(name):
                    measure = "evolution" if sizes[0].dynamical else "littlestone"
                    goal = Goal(claim, where, measure, statement.horizon, Setting())
                    trial.surveys.append(Survey(goal, sizes, Run(), Journal(None, None), self.seed))
                    continue
                for cls in self._classes(name):
                    for problem in get_problems(cls, horizon=statement.horizon):
                        place = cls, problem.horizon, self.shared
                        condition = None if where is None else Case(where, *place)
                        trial.pairs.append((condition, Case(claim, *place)))
                    if len(trial.pairs) > MAX_CASES:
                        raise TooLarge(f"it has more than {MAX_CASES} cases")
        except InputError as error:
            raise type(error)(f"in {brief(statement.name)}, {error}") from None
        return trial

    def _classes(self, name: ClassLike) -> list[FunctionClass]:
        return self.named(name) if isinstance(name, str) else get_classes(name, labels=True)

    def _named(self, name: str) -> list[FunctionClass]:
        if (sample := name.strip().lower()) in SAMPLES:
            return sample_classes(sample, self.seed)
        return get_classes(name, labels=True, poll=self.poll)
