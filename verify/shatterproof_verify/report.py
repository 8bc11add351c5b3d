"""Verify files and print the verdicts. Both command lines end up here."""

import json
import sys
from collections.abc import Iterable

from shatterproof_model.errors import InputError
from shatterproof_verify.checker import verify


def report(files: Iterable[str], only: str | None, as_json: bool) -> int:
    """Return the exit code: 0 only if every file was checked and accepted."""
    worst = 0
    for file in files:
        try:
            verdict = verify(file, only)
        except (InputError, MemoryError) as error:
            reason = str(error) or f"out of memory while checking {file}"
            print(f"error: {reason}", file=sys.stderr)
            if as_json:
                unread = {"verified": False, "lower": None, "upper": None, "reason": reason}
                print(json.dumps({"file": file, **unread}), flush=True)
            worst = 2
            continue
        line = json.dumps({"file": file, **verdict.to_json()}) if as_json else f"{file}: {verdict}"
        print(line, flush=True)
        worst = max(worst, 0 if verdict else 1)
    return worst
