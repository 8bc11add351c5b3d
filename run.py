"""Set up a private environment in .venv, then run shatterproof or its checks inside it.

python3 run.py solve threshold:n=4    any shatterproof command
python3 run.py test [PYTEST ARGS]     the tests
python3 run.py lint                   ruff, mypy and the import contract
python3 run.py prove                  build the Lean proofs and the proved checker
python3 run.py benchmark [--full]     the benchmark
python3 run.py remake                 remake the published certificates, and compare them
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / "bin"
LINTERS = ["ruff check .", "ruff format --check .", "mypy", "lint-imports"]
SCRIPTS = {"benchmark": "benchmarks/run.py", "remake": "certificates/remake.py"}


def install(extras: str) -> None:
    """Install once, and again whenever the project's requirements change."""
    stamp, requirements = ENVIRONMENT / f"installed-{extras}", (ROOT / "pyproject.toml").read_text()
    if stamp.exists() and stamp.read_text() == requirements:
        return
    print(f"Installing into {ENVIRONMENT} ...", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=True)
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "-e", f"{ROOT}[{extras}]"]
    if subprocess.call(pip, stdout=sys.stderr):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(requirements)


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
    install("dev" if task in ("test", "lint") else "plot")
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
    if task == "lint":
        sys.exit(max(subprocess.call(linter.split(), cwd=ROOT) for linter in LINTERS))
    if task == "test":
        os.chdir(ROOT)
        os.execvp("pytest", ["pytest", "--numprocesses=auto", *arguments[1:]])
    if task in SCRIPTS:
        os.execvp("python", ["python", str(ROOT / SCRIPTS[task]), *arguments[1:]])
    os.execvp("shatterproof", ["shatterproof", *arguments])


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("shatterproof needs Python 3.11 or later.")
    main(sys.argv[1:])
