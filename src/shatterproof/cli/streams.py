import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from shatterproof.cli import options


def command(
    certificate: options.CertificateFile,
    count: Annotated[
        int | None, Option(metavar="N", help="How many distinct streams; at most 100 by default.")
    ] = None,
    seed: options.Seed = 0,
    paths: Annotated[
        Path | None, Option(metavar="FILE", help="Follow these paths, one to a line.")
    ] = None,
    noise: Annotated[
        float, Option(metavar="P", help="Corrupt states at this rate, so that no function fits.")
    ] = 0,
    format: Annotated[
        str | None, Option(metavar="F", help="jsonl or csv; by default the output's name decides.")
    ] = None,
    output: options.OutputFile = None,
) -> None:
    """Draw an adversary's hard streams, each with its witness."""
    from shatterproof.play.streaming import stream_lines, write_streams

    chosen: dict[str, Any] = {"count": count, "seed": seed, "paths": paths, "noise": noise}
    if output is None:
        sys.stdout.writelines(stream_lines(certificate, format or "jsonl", **chosen))
    else:
        write_streams(certificate, output, format=format, **chosen)
