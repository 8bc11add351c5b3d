"""`worst_case`: the most mistakes that any realizable stream draws from one learner."""

import contextlib
import math
from typing import Any

from shatterproof.inputs.names import ClassLike
from shatterproof.planner.certificates import CertificateLike, certificate_data
from shatterproof.planner.reading import read_problems
from shatterproof.play.learners import LearnerLike, get_learner, learner_name
from shatterproof.play.learners.base import BuiltIn, Task
from shatterproof.play.learners.player import Loss, seeded
from shatterproof.play.worst_cases.result import WorstCase
from shatterproof.play.worst_cases.search import StreamSearch
from shatterproof.runtime.foreign import PLAYING, foreign_code
from shatterproof.runtime.run import Interrupted, Run, Stop
from shatterproof.runtime.signatures import with_game_keywords, with_keywords_of
from shatterproof_model.errors import InputError
from shatterproof_model.games import MEASURES, measure_named
from shatterproof_model.games.options import option_json
from shatterproof_verify.certificate import Certificate


@with_game_keywords
def get_task(
    cls: ClassLike,
    *,
    measure: str | None = None,
    horizon: int | None = None,
    start: Any = None,
    timeout: float | None = None,
    **game: Any,
) -> Task:
    games = [name for name, measure in MEASURES.items() if measure.rules]
    if (measure := measure and measure_named(measure)) not in (None, *games):
        raise InputError(f"a worst case is played under {' or '.join(games)}, not {measure}")
    timed = measure is not None and MEASURES[measure].needs_horizon
    run, rounds = Run.within(timeout), horizon if timed else None
    problem, *others = read_problems(run.deadline, cls, measure, rounds, start, **game)
    if others:
        raise InputError(f"{cls} is a range; name a single class here")
    return Task(
        problem.cls, problem.measure, horizon, problem.start, problem.options, poll=run.poll
    )


@with_keywords_of(get_task)
def worst_case(cls: ClassLike, learner: LearnerLike, **options: Any) -> WorstCase:
    """A learner's exact worst case on a small class."""
    with foreign_code(Run.within(options.get("timeout")).deadline, PLAYING):
        return search_task(get_task(cls, **options), learner)


def claimed_task(certificate: CertificateLike, **changes: Any) -> Task:
    """The game that a certificate is about. The changes are options of `get_task`."""
    claim = Certificate.from_json(certificate_data(certificate)).labelled().problem
    rules = MEASURES[claim.measure]
    options: dict[str, Any] = {"horizon": claim.horizon, "start": claim.start}
    if rules.rules and (claim.options or rules.needs_horizon or not rules.randomized):
        options |= {"measure": claim.measure, **{k: option_json(v) for k, v in claim.options}}
    else:  # M and RL are about the same streams as C and L
        options["measure"] = "evolution" if rules.dynamical else "littlestone"
    return get_task(claim.cls, **options | changes)


def search_task(task: Task, learner: LearnerLike, enough: Loss = math.inf) -> WorstCase:
    """With `enough`, stop at a shortest stream that costs more."""
    learner_class = get_learner(learner)
    cut_short, bound, interrupted = None, None, False
    with seeded(0):
        search = StreamSearch(task, learner_class, enough)
        try:
            try:
                search.run()
            except Stop as stop:
                cut_short = str(stop) or "the time ran out"
                if task.horizon is None and not str(stop) and search.memory_keeps_changing:
                    cut_short += ", and the learner's state keeps changing: it needs a horizon"
            built_in = isinstance(learner_class, type) and issubclass(learner_class, BuiltIn)
            # The others state bounds for realizable streams of the plain game.
            plain = not task.options and not MEASURES[task.measure].needs_horizon
            if built_in and (plain or learner_class is get_learner("minimax")):
                with contextlib.suppress(Stop):
                    bound = learner_class.bound(task)
        except KeyboardInterrupt:
            cut_short, interrupted = "interrupted", True
    worst, (game, witness) = search.worst, search.worst_game()
    result = WorstCase(
        task,
        learner_name(learner),
        math.inf if search.unbounded else worst.total,
        tuple(game),
        witness,
        search.randomized,
        bound,
        search.positions,
        cut_short,
    )
    if interrupted:
        raise Interrupted(result)
    return result
