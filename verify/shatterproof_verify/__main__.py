"""`python -m shatterproof_verify FILE...` needs nothing installed but Python."""

import argparse
import sys
from typing import Any

from shatterproof_model.errors import InputError
from shatterproof_model.resources import deadline_after
from shatterproof_verify.certificate import SIDES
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
    option("--json", action="store_true", help="print one JSON object per file")
    given = parser.parse_args()
    try:
        return report(
            given.files, given.only, given.json, deadline_after(given.timeout), given.jobs
        )
    except InputError as error:
        parser.error(str(error))


sys.exit(exit_code(command))
