"""The manual's lists of the files that a verdict rests on are true."""

import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/trust.md").read_text(encoding="utf-8")
ROW = re.compile(r"^\| `([\w/.]+\.(?:py|lean))` \| (\d+) \|", re.MULTILINE)
TOTAL = re.compile(r"^\| in all \| ([\d,]+) \|", re.MULTILINE)
SLACK = 10  # lines by which a file may differ from its row

# A process of its own, since a cache that another test had filled would hide a call.
TRACE = """
import json, sys
from shatterproof_verify.checker import check

def importing(frame):
    return frame and (frame.f_code.co_name == "_find_and_load" or importing(frame.f_back))

def note(frame, event, _):
    name = frame.f_code.co_filename
    if event == "call" and name not in files and not importing(frame):
        files.add(name)

files, certificate = set(), json.load(sys.stdin)
sys.setprofile(note)
verdict = str(check(certificate))
sys.setprofile(None)
print(json.dumps([verdict, sorted(files)]))
"""


def section(heading):
    return PAGE.partition(f"# {heading}\n")[2].partition("\n#")[0]


def files_that_run(certificate):
    finished = subprocess.run(
        [sys.executable, "-S", "-c", TRACE],
        input=certificate,
        env={"PYTHONPATH": str(ROOT / "verify")},
        capture_output=True,
        check=True,
    )
    verdict, files = json.loads(finished.stdout)
    assert verdict.endswith("(lower by tree, upper by learner)")
    ours = (Path(file) for file in files if Path(file).is_relative_to(ROOT / "verify"))
    return {file.relative_to(ROOT / "verify").as_posix() for file in ours}


@pytest.mark.parametrize("name", ["threshold-n4.json", "threshold-n5.json.gz"])
def test_just_the_listed_files_run(name):
    saved = (ROOT / "certificates" / name).read_bytes()
    running = files_that_run(gzip.decompress(saved) if name.endswith(".gz") else saved)
    assert running == set(dict(ROW.findall(section("The files to read"))))


def test_the_lean_claim_imports_only_the_definitions():
    def imports(name):
        return re.findall(r"^import (\S+)", (ROOT / "lean" / name).read_text("utf-8"), re.MULTILINE)

    listed = list(dict(ROW.findall(section("The files to read in Lean"))))
    assert listed[:2] == ["Shatterproof/Definitions.lean", "Checker/Claim.lean"]
    assert [imports(name) for name in listed[:2]] == [[], ["Shatterproof.Definitions"]]


@pytest.mark.parametrize(
    ("heading", "folder"), [("The files to read", "verify"), ("The files to read in Lean", "lean")]
)
def test_the_line_counts(heading, folder):
    stated = {name: int(lines) for name, lines in ROW.findall(section(heading))}
    found = {name: (ROOT / folder / name).read_bytes().count(b"\n") for name in stated}
    assert stated == pytest.approx(found, abs=SLACK)
    assert TOTAL.findall(section(heading)) == [f"{sum(stated.values()):,}"]
