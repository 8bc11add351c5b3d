"""`python -m shatterproof_verify FILE...` needs nothing installed but Python."""

import argparse
import sys
from pathlib import Path
from typing import Any

from shatterproof_model.errors import InputError
from shatterproof_model.resources import deadline_after, job_count
from shatterproof_verify.certificate import SIDES
from shatterproof_verify.checker import Watch
from shatterproof_verify.shell.console import exit_code
from shatterproof_verify.shell.report import report


class Once(argparse.Action):
    def __call__(self, parser: Any, found: Any, value: Any, option: str | None = None) -> None:
        if getattr(found, self.dest) is not None:
            parser.error(f"{option} is given twice")
        setattr(found, self.dest, value)


def command() -> int:
    parser = argparse.ArgumentParser(f"python -m {__package__}", description="Check certificates.")
    option = parser.add_argument
    option("files", nargs="+", metavar="FILE")
    option("--only", action=Once, choices=SIDES, help="check just this side")
    option("--timeout", action=Once, type=float, metavar="SECONDS", help="then stop, and exit 3")
    option("--jobs", action=Once, type=int, metavar="N", help="cores to use; all by default")
    option("--no-compile", action="store_true", help="check in Python alone, without numba")
    option("--checkpoint", action=Once, type=Path, metavar="FILE", help="to resume a long check")
    option("--json", action="store_true", help="print one JSON object per file")
    given = parser.parse_args()
    try:
        compile = False if given.no_compile else None
        watch = Watch(deadline_after(given.timeout), job_count(given.jobs), compile=compile)
        watch.checkpoint = given.checkpoint
        return report(given.files, given.only, given.json, watch)
    except InputError as error:
        parser.error(str(error))


sys.exit(exit_code(command))
