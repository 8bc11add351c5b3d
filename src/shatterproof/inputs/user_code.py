"""Load `PATH:NAME` from a user's Python file. This runs the file, as the user asked."""

import sys
import traceback
import types
from pathlib import Path
from typing import Any

from shatterproof_model.errors import InputError, brief

PACKAGE = Path(__file__).parents[1]


def load_object(reference: str) -> Any:
    """The object that `PATH:NAME` names. The file may import its neighbours."""
    location, _, name = reference.rpartition(":")
    if not location or not name.strip().isidentifier():
        raise InputError(f"expected PATH.py:NAME, not {brief(reference)}")
    path, name = Path(location), name.strip()
    if not path.is_file():
        raise InputError(f"cannot read {path}: there is no such file")
    # The prefix keeps a file called random.py from replacing the real module.
    module = types.ModuleType(f"shatterproof_user_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        # Compiled afresh: cached bytecode misses an edit made within the same second.
        code = compile(path.read_bytes(), str(path), "exec", dont_inherit=True)
        exec(code, module.__dict__)  # noqa: S102
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"loading {path} raised {describe(error)}") from error
    if not hasattr(module, name):
        raise InputError(f"{path} does not define {name}")
    return getattr(module, name)


def describe(error: BaseException) -> str:
    """An exception on one line, with the last line that it passed in the user's own file."""
    message = " ".join(str(error).split())[:300]
    text = f"{type(error).__name__}: {message}" if message else type(error).__name__
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if not Path(frame.filename).is_relative_to(PACKAGE)]
    own = [frame for frame in outside if frame.filename == outside[0].filename]
    return f"{text} ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else text
