"""How far a long check has come, kept in a file of the referee's own."""

import hashlib
import json
import time
import warnings
from pathlib import Path

from shatterproof_model.errors import InputError
from shatterproof_verify.flat import Effort

SAVING_SECONDS = 10.0


def read_checkpoint(path: Path | None) -> dict[str, int]:
    """The file holds {"checked": {digest of a list of tasks: how many are done}}."""
    if path is None or not path.exists():
        return {}
    try:
        checked: dict[str, int] = json.loads(path.read_bytes())["checked"]
        if all(type(done) is int and done >= 0 for done in checked.values()):
            return checked
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise InputError(f"{path} is not a checkpoint of a check; name another file")


class Checkpoint:
    """Of one list of tasks. `about` must say all that they check."""

    def __init__(self, effort: Effort, about: object) -> None:
        self.effort, self.path, self.saved_at = effort, effort.checkpoint, time.monotonic()
        self.digest = hashlib.sha256(json.dumps(about).encode()).hexdigest() if self.path else ""
        self.checked = read_checkpoint(self.path)
        self.resumed = self.checked.get(self.digest, 0)
        effort.was_resumed |= self.resumed > 0

    def note(self, done: int) -> None:
        if self.path and time.monotonic() - self.saved_at > SAVING_SECONDS:
            self.save(done)

    def save(self, done: int) -> None:
        """Not from a run in Python that compiled code may yet begin again."""
        if self.path is None or self.effort.may_restart:
            return
        self.saved_at, draft = time.monotonic(), self.path.with_name(f"{self.path.name}.part")
        try:
            draft.write_text(json.dumps({"checked": self.checked | {self.digest: done}}))
            draft.replace(self.path)
        except OSError as error:
            warnings.warn(f"cannot write {self.path}: {error.strerror}", stacklevel=1)
            self.path = None
