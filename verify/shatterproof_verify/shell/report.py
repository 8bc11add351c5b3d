"""Verify files and print the verdicts. Both command lines end up here."""

import json
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace

from shatterproof_model.errors import InputError, printable
from shatterproof_verify.checker import Verdict, Watch, check_file
from shatterproof_verify.shell.clock import showing

EXIT_CODES = (0, 3, 1, 2)  # from best to worst: verified, out of time, rejected, unreadable

Checker = Callable[[str, str | None, Watch], Verdict]


def report(
    files: Iterable[str],
    only: str | None,
    as_json: bool,
    watch: Watch,
    checker: Checker = check_file,
) -> int:
    """Return the exit code: 0 only if every file was checked and accepted."""
    codes = [_report(checker, file, only, as_json, replace(watch)) for file in files]
    return max(codes, key=EXIT_CODES.index)


def _report(checker: Checker, file: str, only: str | None, as_json: bool, watch: Watch) -> int:
    try:
        with showing(lambda: f"{printable(file)}: {watch.doing}", lambda: watch.effort.progress):
            verdict = checker(file, only, watch)
        code = 0 if verdict else 3 if verdict.timed_out else 1
    except (InputError, MemoryError) as error:
        reason = str(error) or f"out of memory while checking {file}"
        print(f"error: {printable(reason)}", file=sys.stderr)
        verdict, code = Verdict(False, reason=reason), 2
    if as_json:
        print(json.dumps({"file": file, **verdict.to_json()}), flush=True)
    elif code != 2:
        print(f"{printable(file)}: {verdict}", flush=True)
    return code
