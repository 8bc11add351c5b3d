"""Run each command in this folder's README, and compare what it writes with the published file."""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from shatterproof_verify.files import open_bytes

FOLDER = Path(__file__).resolve().parent
ROW = re.compile(r"^\| `([^`]+)` \| (.+?) \| (?:`([^`]+)`|none: .+) \|$", re.MULTILINE)


def listed() -> list[tuple[str, str, str]]:
    """Each file's name, claim and command. That is empty if the file can no longer be made."""
    return ROW.findall((FOLDER / "README.md").read_text())


def contents(path: Path) -> bytes:
    """Uncompressed, since the bytes of gzip depend on the build of zlib."""
    with open_bytes(path) as file:
        return file.read()


def remake(command: str, path: Path) -> None:
    arguments = [sys.executable, "-m", "shatterproof", *shlex.split(command), "-o", str(path)]
    subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the files that match it")
    parser.add_argument("--write", action="store_true", help="replace the published files")
    arguments, differences = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as scratch:
        for name, _, command in listed():
            if command and re.search(arguments.pattern, name):
                path = Path(FOLDER if arguments.write else scratch, name)
                remake(command, path)
                same = contents(path) == contents(FOLDER / name)
                print(
                    f"{name}: {'written' if arguments.write else 'same' if same else 'DIFFERENT'}"
                )
                differences += not same
    return min(differences, 1)


if __name__ == "__main__":
    sys.exit(main())
