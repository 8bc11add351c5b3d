"""Time the product beside the baselines, and print Markdown tables. Needs g++ for one baseline."""

import argparse
import functools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from cases import GROUPS, Case, beside_recursion, write_inputs

from shatterproof import get_class

ROOT = Path(__file__).resolve().parents[1]
PRODUCT = [sys.executable, "-m", "shatterproof"]
WARM_UP = ["solve threshold:n=5", "solve threshold:n=5,degree=2", "solve automaton:n=8"]
WARM_UP += ["hunt threshold:n=10 --budget 10", "solve all:states=3,size=3"]
REPEAT_BELOW_SECONDS = 3
SOLVER_BASELINE_SECONDS = 300


@dataclass(frozen=True, order=True)
class Measurement:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str
    code: int

    def cells(self) -> list[str]:
        counts = re.findall(r'positions"?[:=] ?([0-9]+)', self.output)
        positions = sum(map(int, counts))
        over = "over " if self.code < 0 else ""
        times = [f"{over}{seconds:.2f}" for seconds in (self.seconds, self.cpu_seconds)]
        return [*times, f"{self.megabytes:.0f}", f"{positions:,}" if positions else ""]


def measure_once(command: list[str], limit: float) -> Measurement:
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        killer = threading.Timer(limit, process.kill)
        killer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        killer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
        cpu = usage.ru_utime + usage.ru_stime
        return Measurement(seconds, cpu, megabytes, output.read(), process.returncode)


def measure(command: list[str], expect: str, code: int = 0, limit: float = 86400) -> Measurement:
    """One run, or the median of three if it is quick. A wrong answer ends the benchmark."""
    runs = [measure_once(command, limit)]
    if runs[0].seconds < REPEAT_BELOW_SECONDS:
        runs += [measure_once(command, limit) for _ in range(2)]
    for run in runs:
        if run.seconds < limit and (run.code != code or not re.search(expect, run.output)):
            sys.exit(f"{shlex.join(command)} exited {run.code} with {json.dumps(run.output)}")
    return sorted(runs)[len(runs) // 2]


@functools.cache
def measure_baseline(case: Case) -> Measurement:
    program, *arguments = case.baseline.split()
    source = str(ROOT / "benchmarks" / "baselines" / program)
    if program.endswith(".py"):
        command = [sys.executable, source, *arguments]
        return measure(command, case.baseline_expect, limit=SOLVER_BASELINE_SECONDS)
    size, line = f"-DNODES={arguments[0]}", "exec ./baseline"
    if writer := {"network_search.cpp": write_rules, "game_search.cpp": write_game}.get(program):
        with ProcessPoolExecutor(1) as apart:
            size = f"-DWORDS={apart.submit(writer, *arguments).result()}"
        line += f" {shlex.join(arguments[1:])} < rules.txt"
    subprocess.run(["g++", "-O3", "-march=native", size, source, "-o", "baseline"], check=True)
    return measure(["sh", "-c", line], case.baseline_expect)


def write_rules(name: str) -> int:
    """A network's distinct rules, as the baseline reads them. Returns the words that they take."""
    cls = get_class(name)
    states, lines = list(cls.states()), [f"{cls.n} {int(cls.interchangeable_nodes)}"]
    for factor in cls.factors:
        lines.append(str(len(factor.rules)))
        lines += ["".join(str(factor.step(rule, x)) for x in states) for rule in factor.rules]
    Path("rules.txt").write_text("\n".join(lines) + "\n")
    return max(len(factor.rules) + 63 for factor in cls.factors) // 64


def write_game(name: str, game: str, count: str = "") -> int:
    """The same for `game_search.cpp`: each node's distinct rules, or else the functions."""
    cls = get_class(name)
    states = list(cls.states())
    if cls.linear and cls.linear.rank == cls.n and game != "errors":
        rows = [tuple(cls.linear.ring.dot(row, x) for x in states) for row in states]
        nodes = [(cls.base, rows)] * cls.n
    elif cls.factors and game != "errors":
        nodes = [
            (node.values, [tuple(int(node.step(rule, x)) for x in states) for rule in node.rules])
            for node in cls.factors
        ]
    else:
        number = {y: place for place, y in enumerate(states if cls.dynamical else cls.labels)}
        members = cls.spaces.members(cls.spaces.everything)
        nodes = [(len(number), [tuple(number[cls.apply(f, x)] for x in states) for f in members])]
    interchangeable = cls.dynamical and cls.interchangeable_nodes and cls.base == 2
    lines, bits = [f"{len(states)} {len(nodes)} {int(interchangeable)}"], 0
    for values, rules in nodes:
        distinct = dict.fromkeys(rules)
        lines += [f"{values} {len(distinct)}", *(" ".join(map(str, rule)) for rule in distinct)]
        bits += len(distinct)
    Path("rules.txt").write_text("\n".join(lines) + "\n")
    return (bits + 63) // 64


def ratio_without_start_up(theirs: Measurement, ours: Measurement) -> float:
    """Start-up is what each takes on a table of one cell. Ours counts as 0.05 s more at least."""
    Path("cell.csv").write_text("function,x\nf,x\n")
    tiny = beside_recursion("cell.csv")
    our_start = measure(PRODUCT + tiny.command.split(), tiny.expect).cpu_seconds
    their_start = measure_baseline(replace(tiny, baseline_expect="^0$")).cpu_seconds
    return (theirs.cpu_seconds - their_start) / max(ours.cpu_seconds - our_start, 0.05)


def print_group(title: str, cases: list[Case]) -> None:
    print(f"\n### {title}\n")
    print("| Command | Time, s | CPU, s | Peak MB | Positions | CPU against ours |")
    print("|---|--:|--:|--:|--:|--:|")
    for case in cases:
        if case.before:
            subprocess.run(PRODUCT + shlex.split(case.before), check=True, capture_output=True)
        if not case.long:  # it may be the first to need some kernel
            subprocess.run(PRODUCT + shlex.split(case.command), capture_output=True)
        ours = measure(PRODUCT + shlex.split(case.command), case.expect, case.code)
        shown = case.command.removesuffix(" --json")
        print(f"| `{shown}` | {' | '.join(ours.cells())} | |", flush=True)
        if case.baseline:
            answer = re.findall(r'"lower": "?([0-9/]+)', ours.output) or ["0"]
            expect = case.baseline_expect.replace("VALUE", f"{float(Fraction(answer[-1])):.12g}")
            theirs = measure_baseline(Case("", baseline=case.baseline, baseline_expect=expect))
            ratio = f"{'over ' * (theirs.code < 0)}{theirs.cpu_seconds / ours.cpu_seconds:.1f}x"
            if case.baseline.startswith("littlestone_recursion.py"):
                ratio += f"; start-up aside, {ratio_without_start_up(theirs, ours):.0f}x"
            print(f"| baseline `{case.baseline}` | {' | '.join(theirs.cells())} | {ratio} |")


def seeded(case: Case, seed: int) -> Case:
    command, baseline = (text.replace("SEED", str(seed)) for text in (case.command, case.baseline))
    return replace(case, command=command, baseline=baseline)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run the commands that match it")
    parser.add_argument("--full", action="store_true", help="add the cases that take minutes")
    parser.add_argument("--seed", type=int, default=0, help="draws the random classes")
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shutil.copy(ROOT / "benchmarks" / "classes.py", ".")
        for name in ("certificates", "examples"):
            shutil.copytree(ROOT / name, name)
        with ProcessPoolExecutor(1) as apart:  # or every command's peak memory would include this
            apart.submit(write_inputs, Path(folder), arguments.seed).result()
        for command in WARM_UP:
            subprocess.run(PRODUCT + command.split(), check=True, capture_output=True)
        for title, cases in GROUPS.items():
            wanted = [case for case in cases if re.search(arguments.pattern, case.command)]
            if wanted := [case for case in wanted if arguments.full or not case.long]:
                print_group(title, [seeded(case, arguments.seed) for case in wanted])


if __name__ == "__main__":
    main()
