"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from shatterproof_model.games import OPTIONS


def timeout(help: str) -> Any:
    return Option("--timeout", metavar="SECONDS", help=help)


def output(metavar: str, help: str) -> Any:
    return Option("--output", "-o", metavar=metavar, help=help)


Class = Annotated[
    str, Argument(metavar="CLASS", help="Such as threshold:n=4, gf:n=1..8,q=3 or table:FILE.")
]
CertificateFile = Annotated[Path, Argument(metavar="CERTIFICATE")]
Horizon = Annotated[
    str | None, Option("--horizon", metavar="T", help="Number of rounds, or a range such as 1..6.")
]
Start = Annotated[
    str | None, Option("--start", metavar="STATE", help="First state, such as 1,0,1.")
]
Adversary = Annotated[
    str | None,
    Option("--adversary", metavar="FILE.py:NAME", help="Your own construction of a lower bound."),
]
Timeout = Annotated[float | None, timeout("Then stop, with the bounds so far.")]
Jobs = Annotated[int | None, Option("--jobs", metavar="N", help="Cores to use; all by default.")]
Scheduler = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="Spread the search over this Dask cluster."),
]
Checkpoint = Annotated[
    Path | None,
    Option("--checkpoint", metavar="FILE", help="Save the search here, and resume from it."),
]
Where = Annotated[
    str | None, Option("--where", metavar="CONDITION", help="Only the cases that meet this claim.")
]
Seed = Annotated[int, Option("--seed", metavar="S", help="Seed of the random choices.")]
Output = Annotated[Path | None, output("FILE", "Where to write; a folder for a range.")]
OutputFile = Annotated[Path | None, output("FILE", "Where to write.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object per result.")]


def with_game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command that takes `**game` one option for each that the games define."""
    *parameters, _ = inspect.signature(command).parameters.values()
    for name, option in OPTIONS.items():
        kind, default = (str | None, None) if option.metavar else (bool, False)
        flag = Option(f"--{name}", metavar=option.metavar, help=option.help)
        annotation = command.__annotations__[name] = Annotated[kind, flag]
        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters.append(inspect.Parameter(name, keyword, default=default, annotation=annotation))
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return command
