import contextlib
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from shatterproof.cli import options


def command(
    certificate: options.CertificateFile,
    output: Annotated[Path, options.output("FILE", "A figure, .svg or .tex; a game, .html.")],
    learner: Annotated[
        str | None, Option(metavar="NAME|PATH.py:CLASS", help="Draw this learner's game.")
    ] = None,
    depth: Annotated[
        int | None, Option(metavar="K", help="Draw the tree, down to K forks.")
    ] = None,
    seed: options.Seed = 0,
    caption: Annotated[bool, Option(help="Put a title above and notes below.")] = True,
) -> None:
    """Draw a certificate's adversary, or make a page on which to play against it."""
    from shatterproof.pictures import draw

    with contextlib.redirect_stdout(sys.stderr):  # a learner's own prints are not results
        draw(certificate, output, learner=learner, depth=depth, seed=seed, caption=caption)
    print(f"wrote {output}")
