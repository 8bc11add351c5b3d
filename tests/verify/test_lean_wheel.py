"""`verify --lean` from a wheel, outside the checkout, where it must first build its program."""

import copy
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import shatterproof
from shatterproof.runtime import lean_program

ROOT = Path(__file__).parents[2]
SMALL = ROOT / "certificates" / "threshold-n1.json"
MAIN = "import sys; from shatterproof.cli import run; sys.exit(run(sys.argv[1:]))"


def fake_lake(folder, script):
    folder.mkdir()
    (folder / "lake").write_text(f"#!/bin/sh\nset -e\nPATH={os.defpath}\n{script}\n")
    (folder / "lake").chmod(0o755)
    return folder


def forgeries(certificate):
    """A lower proof in which one fork is none, and an upper bound that is one too small."""
    unforked = copy.deepcopy(certificate)
    proof = unforked["proofs"]["lower"]
    if proof["kind"] == "tree":
        proof["root"]["children"][1] = proof["root"]["children"][0]
    else:
        row = proof["levels" if "levels" in proof else "nodes"][-1]
        row[2] = row[1]
    claim = certificate["claim"] | {"lower": None, "upper": certificate["claim"]["upper"] - 1}
    too_low = certificate | {"claim": claim, "proofs": {"upper": certificate["proofs"]["upper"]}}
    return [unforked, too_low]


@pytest.mark.parametrize("whole", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_wheel_builds_the_checker_once_and_referees(tmp_path, whole):
    """The quick run has a `lake` that compares the sources and hands over the checkout's build."""
    wheels = pytest.importorskip("hatchling.builders.wheel")
    built = shutil.which(lean_program.PROGRAM, path=ROOT / "lean" / lean_program.BIN)
    if built is None or (whole and not shutil.which("lake")):
        pytest.skip("needs `python3 run.py prove`, and for the slow run `lake`")
    [wheel] = wheels.WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        assert not [name for name in archive.namelist() if ".lake" in name]
        archive.extractall(tmp_path / "site")
    script = f"""
        diff -r -x .lake -x .gitignore -x lake-manifest.json -x Signed . '{ROOT}/lean'
        mkdir -p .lake/build/bin && cp '{built}' .lake/build/bin"""
    places = {
        "PATH": os.environ["PATH"] if whole else str(fake_lake(tmp_path / "bin", script)),
        "PYTHONPATH": str(tmp_path / "site"),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }

    def verify(certificates):
        files = [tmp_path / f"{number}.json" for number in range(len(certificates))]
        for file, certificate in zip(files, certificates, strict=True):
            file.write_text(json.dumps(certificate))
        command = [sys.executable, "-c", MAIN, "verify", "--lean", "--json", *files]
        finished = subprocess.run(
            command, cwd=tmp_path, env=os.environ | places, capture_output=True, text=True
        )
        verdicts = [json.loads(line) for line in finished.stdout.splitlines()]
        return finished.returncode, verdicts, finished.stderr.count("building the Lean checker,")

    results = [
        shatterproof.solve(f"python:{ROOT}/examples/gallery.py:andor,n={7 if whole else 4}"),
        shatterproof.solve(f"wiring:{ROOT}/examples/relay.sif"),
        shatterproof.solve("threshold:n=3", measure="littlestone"),
    ]
    code, verdicts, builds = verify([result.certificate for result in results])
    assert (code, builds) == (0, 1), verdicts
    assert [file.name for file in tmp_path.glob("cache/*/lean-*/*")] == [lean_program.PROGRAM]
    assert [(v["lower"], v["upper"]) for v in verdicts] == [(r.lower, r.lower) for r in results]

    code, verdicts, builds = verify(
        [f for result in results for f in forgeries(result.certificate)]
    )
    assert (code, builds) == (1, 0)
    assert [v["reason"].partition(":")[0] for v in verdicts] == ["branching", "mistake bound"] * 3


def test_a_clone_builds_in_place_when_a_source_is_newer(monkeypatch, tmp_path):
    built, log = lean_program.BIN / lean_program.PROGRAM, tmp_path / "log"
    script = f"echo >> log; mkdir -p {built.parent}; [ -x {built} ] || cp /bin/true {built}"
    monkeypatch.setenv("PATH", str(fake_lake(tmp_path / "bin", script)))
    monkeypatch.setattr(lean_program, "SOURCES", tmp_path)
    (tmp_path / "Main.lean").touch()
    for builds in (1, 2):
        assert lean_program.program() == lean_program.program() == str(tmp_path / built)
        assert log.read_text().count("\n") == builds
        os.utime(tmp_path / built, (0, 0))


@pytest.fixture
def unbuilt(monkeypatch, tmp_path):
    """As if from a wheel."""
    monkeypatch.setattr(lean_program, "PACKAGED", lean_program.SOURCES)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))


@pytest.mark.usefixtures("unbuilt")
def test_without_lake_it_says_how_to_get_it(cli):
    finished = cli("verify", "--lean", SMALL)
    assert (finished.code, finished.out) == (2, "")
    assert "needs Lean 4.33" in finished.err


@pytest.mark.usefixtures("unbuilt")
@pytest.mark.parametrize(
    ("script", "options", "code", "said"),
    [
        ("echo 'error: unknown tactic'; exit 1", [], 2, "needs Lean 4.33: error: unknown tactic"),
        ("sleep 600", ["--timeout", 0.2], 3, "UNDECIDED: time ran out"),
    ],
)
def test_a_build_that_fails_or_is_stopped_leaves_nothing(
    cli, tmp_path, script, options, code, said
):
    fake_lake(tmp_path / "bin", script)
    finished = cli("verify", "--lean", SMALL, *options)
    assert (finished.code, said in finished.out + finished.err) == (code, True)
    assert list((tmp_path / "cache").glob("shatterproof/lean-*/*")) == []
