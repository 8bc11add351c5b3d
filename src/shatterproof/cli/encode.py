import sys
from typing import Annotated

from typer import Option

from shatterproof.cli import options


def command(
    name: options.Class,
    horizon: Annotated[int, Option(metavar="T", help="Number of rounds.")],
    at_least: Annotated[int, Option(metavar="K", help="Mistakes that the tree must force.")],
    format: Annotated[str, Option(metavar="F", help="dimacs or smt2.")] = "dimacs",
    start: options.Start = None,
    output: options.OutputFile = None,
) -> None:
    """Write the claim C_T >= K as a formula for a SAT or SMT solver."""
    from shatterproof.commands.encode import encode

    text = encode(
        name, horizon=horizon, at_least=at_least, format=format, start=start, output=output
    )
    if output is None:
        sys.stdout.write(text)
