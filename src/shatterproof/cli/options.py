"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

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
Timeout = Annotated[
    float | None, Option("--timeout", metavar="SECONDS", help="Then stop, with the bounds so far.")
]
Jobs = Annotated[int | None, Option("--jobs", metavar="N", help="Cores to use; all by default.")]
Seed = Annotated[int, Option("--seed", metavar="S", help="Seed of the random choices.")]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Where to write; a folder for a range."),
]
OutputFile = Annotated[
    Path | None, Option("--output", "-o", metavar="FILE", help="Where to write.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object per result.")]
