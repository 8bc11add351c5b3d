"""Set up a private environment in .venv, then run shatterproof or its checks inside it.

python3 run.py solve threshold:n=4    any shatterproof command
python3 run.py test [PYTEST ARGS]     the tests
python3 run.py quick [--oldest]       the quick tests on this Python; or on the oldest libraries too
python3 run.py lint                   ruff, mypy and the import contracts
python3 run.py prove                  build the Lean proofs and the proved checker
python3 run.py benchmark [--full]     the benchmark
python3 run.py remake                 remake the published certificates, and compare them
"""

import os
import re
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
LINTERS = ["ruff check .", "ruff format --check .", "mypy", "lint-imports"]
SCRIPTS = {"benchmark": "benchmarks/run.py", "remake": "certificates/remake.py"}
QUICK_TESTS = [
    "tests/conformance",
    "tests/claims/test_claims.py",
    "tests/cli/test_bad_input.py",
    "tests/report",
    "tests/verify/test_refutation.py",
]


def install(folder: str, extras: str, oldest: bool = False) -> Path:
    """Install once, and again whenever the requirements change. Return the programs' folder."""
    environment, requirements = ROOT / folder, (ROOT / "pyproject.toml").read_text("utf-8")
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    stamp = environment / f"installed-{extras}"
    if stamp.exists() and stamp.read_text("utf-8") == requirements:
        return programs
    print(f"Installing into {environment} ...", file=sys.stderr)
    venv.create(environment, with_pip=True, symlinks=os.name != "nt")
    pip = [str(programs / "python"), "-m", "pip", "install", "--quiet", "-e", f"{ROOT}[{extras}]"]
    if oldest:
        floors = re.findall(r'"([\w-]+)(?:\[\w+\])?>=([\w.]+)', requirements)
        (pins := environment / "floors.txt").write_text("".join(f"{n}=={v}\n" for n, v in floors))
        pip += ["--constraint", str(pins)]
    if subprocess.call(pip, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(requirements, "utf-8")
    return programs


def become(command: list[str]) -> None:
    """Hand this process over, so that signals reach the command. Windows can only wait for it."""
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(
        signal.SIGINT, lambda *_: None
    )  # the command hears Ctrl-C too, and saves its work
    sys.exit(subprocess.call(command))


def prove() -> int:
    """The build fails on a gap in a proof, or on an axiom beyond Lean's standard three."""
    if shutil.which("lake") is None:
        sys.exit(
            "prove needs Lean 4.33, with its `lake` on the PATH. One way to get it:\n"
            '  micromamba create -y -p ~/lean -c conda-forge "lean4=4.33"; PATH=~/lean/bin:$PATH'
        )
    return subprocess.call(["lake", "build"], cwd=ROOT / "lean")


def main(arguments: list[str]) -> None:
    task = arguments[0] if arguments else "--help"
    if task == "prove":
        sys.exit(prove())
    options = arguments[1:]
    if task == "quick":
        oldest = options == ["--oldest"]
        folder = f".venv-{sys.version.split()[0]}" + "-oldest" * oldest
        programs, options = install(folder, "quick", oldest), QUICK_TESTS
    else:
        programs = install(".venv", "dev" if task in ("test", "lint") else "plot")
    os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"
    if task == "lint":
        linters = ([str(programs / name), *rest] for name, *rest in map(str.split, LINTERS))
        sys.exit(max(subprocess.call(linter, cwd=ROOT) for linter in linters))
    if task in ("test", "quick"):
        os.chdir(ROOT)
        become([str(programs / "pytest"), "--numprocesses=auto", *options])
    if task in SCRIPTS:
        become([str(programs / "python"), str(ROOT / SCRIPTS[task]), *options])
    become([str(programs / "shatterproof"), *arguments])


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("shatterproof needs Python 3.11 or later.")
    main(sys.argv[1:])
