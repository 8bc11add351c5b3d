import json
from pathlib import Path
from typing import Annotated

import typer

from shatterproof.cli import options
from shatterproof.cli.progress import showing_progress


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Your own statements, in place of the papers'."),
    ] = None,
    timeout: options.Timeout = None,
    seed: options.Seed = 0,
    output: Annotated[Path, options.output("FOLDER", "For counterexamples' certificates.")] = Path(
        "counterexamples"
    ),
    as_json: options.AsJson = False,
) -> None:
    """Test every checkable statement of the papers, or your own."""
    from shatterproof.auditing import Findings, audit_each

    findings = Findings()
    try:
        with showing_progress() as progress:
            for finding in audit_each(
                files or None, timeout=timeout, seed=seed, output=output, progress=progress
            ):
                findings.append(finding)
                print(json.dumps(finding.to_json()) if as_json else finding, flush=True)
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    if not as_json:
        print(f"\n{findings.summary}")
    raise typer.Exit(3 if any(finding.verdict == "undecided" for finding in findings) else 0)
