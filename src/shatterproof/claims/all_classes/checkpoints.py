"""The checkpoint of a listing. Its records hold the values of the goal's quantities, in order."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from shatterproof.claims.all_classes.goal import Goal
from shatterproof.claims.claim import parse_claim
from shatterproof.claims.subjects import Setting
from shatterproof.engines.all_classes.sizes import Size
from shatterproof.planner.vectors import Probe
from shatterproof.runtime.cluster import on_cluster
from shatterproof.runtime.journal import Journal
from shatterproof.runtime.output import PathLike, writable
from shatterproof.runtime.run import Run
from shatterproof_model.terms import Json

FORMAT = 2
LONGEST_HEADING = 1 << 16
# In format 1, an option beside the claim changed only these measures.
FORMAT_1_REACH = {
    "bandit": ("littlestone",),
    "errors": ("evolution", "littlestone", "randomized"),
    "loss": ("evolution",),
    "observe": ("evolution", "randomized"),
    "proper": ("littlestone",),
    "resets": ("evolution", "randomized"),
}


@contextlib.contextmanager
def resources(
    goal: Goal, sizes: Sequence[Size], run: Run, scheduler: str | None, checkpoint: PathLike | None
) -> Iterator[Journal]:
    """Give the run its cluster, and open its checkpoint."""
    path = None if checkpoint is None else writable(checkpoint)
    heading = {"census": FORMAT, **goal.to_json()}
    if path is not None:
        heading = _format_1_heading(path, goal, sizes) or heading
    with on_cluster(run, scheduler), contextlib.closing(Journal(path, heading)) as journal:
        yield journal


def _format_1_heading(path: Path, goal: Goal, sizes: Sequence[Size]) -> Json:
    """That of the file, if it is of format 1 and holds just the quantities that the goal needs."""
    # `Journal` names the fault of a file that is not such a checkpoint.
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        with path.open("rb") as file:
            heading = json.loads(file.readline(LONGEST_HEADING))
        if heading["census"] != 1 or heading["horizon"] != goal.to_json()["horizon"]:
            return None
        options = {name: text == "True" or text for name, text in heading["options"].items()}
        claim, where = parse_claim(heading["claim"]), heading["where"]
        condition = None if where is None else parse_claim(where)
        saved = Goal(claim, condition, goal.measure, goal.horizon, Setting(None, options))
        if all(_as_in_format_1(saved.at(size).probes) == goal.at(size).probes for size in sizes):
            return heading
    return None


def _as_in_format_1(probes: Sequence[Probe]) -> list[Probe]:
    def narrowed(probe: Probe) -> Probe:
        kept = [option for option in probe.options if probe.measure in FORMAT_1_REACH[option[0]]]
        return probe._replace(options=tuple(kept))

    return list(dict.fromkeys(map(narrowed, probes)))
