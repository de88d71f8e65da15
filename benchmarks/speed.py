"""Speed and memory of whole builds, beside a plain script that uses the same libraries.

    python benchmarks/speed.py cyclingStudy.xlsx

The unit is the CPU that plain_script.py takes for one report. It is measured again before each
figure, since a machine's speed drifts. Larger squads repeat the workbook's athletes with a little
noise. Memory is read from /proc, so this needs Linux. Run it on an idle machine.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

SPEC = """\
data:
  study: {file: %s}
analyses:
  lactate:
    kind: lactate
    data: study
    subject: subject
    test: timepoint
    order: [pre, meso1, meso2, meso3]
    sport: cycling
    unit: W
    lactate: lac.{intensity}
    heart_rate: HF.{intensity}
    mass: weight.T1
"""
UNORDERED = SPEC.replace("    order: [pre, meso1, meso2, meso3]\n", "")
ATHLETES = "reports: {athletes: {kind: athlete}}"
APPENDIX = "reports: {appendix: {kind: appendix}}"
EACH_TEST = "reports: {athletes: {kind: athlete, per: test}}"
SHEET = "reports: {coach: {kind: squad}}"
DEFAULT_REPORTS = ""
STAGEWISE = [sys.executable, "-m", "stagewise"]
FROM_PYTHON = [sys.executable, "-c", "import stagewise, sys; stagewise.build(sys.argv[-1])"]


@dataclass
class Cost:
    wall: float = 0
    cpu: float = 0
    peaks: dict[int, float] = field(default_factory=dict)
    """Each process's peak resident MB, the main process first."""
    together: float = 0
    """The peak of all processes at once, with shared pages counted once."""

    def __str__(self):
        main, *workers = self.peaks.values()
        return (
            f"{self.wall:.1f} s wall, {self.cpu:.1f} s CPU; MB: main {main:.0f}, "
            f"largest worker {max(workers, default=0):.0f}, together {self.together:.0f}"
        )


def megabytes(pid, file, key):
    lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
    return sum(int(line.split()[1]) / 1024 for line in lines if line.startswith(f"{key}:"))


def watch(pid, cost, ended):
    while not ended.wait(0.2):
        with suppress(OSError):  # A process may end while it is being read.
            lists = Path(f"/proc/{pid}/task").glob("*/children")
            family = [pid, *(int(child) for file in lists for child in file.read_text().split())]
            for member in family:
                peak = megabytes(member, "status", "VmHWM")
                cost.peaks[member] = max(cost.peaks.get(member, 0), peak)
            together = sum(megabytes(member, "smaps_rollup", "Pss") for member in family)
            cost.together = max(cost.together, together)


def measure(*command):
    def cpu_so_far():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    cost, ended = Cost(), threading.Event()
    wall, cpu = time.perf_counter(), cpu_so_far()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        threading.Thread(target=watch, args=(process.pid, cost, ended)).start()
    ended.set()
    cost.wall, cost.cpu = time.perf_counter() - wall, cpu_so_far() - cpu
    # The workbook has a test that awaits review, which is status 1.
    if process.returncode not in (0, 1):
        sys.exit(f"Failed: {command}")
    return cost


def squad(workbook, size):
    study = pd.read_excel(workbook, engine="calamine", na_values=["na"]).dropna(subset="subject")
    athletes = [rows for _, rows in study.groupby("subject")]
    table = pd.concat(athletes[n % len(athletes)].assign(subject=n + 1) for n in range(size))
    stages = table.filter(regex=r"^lac\.\d+$").columns
    noise = np.random.default_rng(1).normal(1, 0.01, table[stages].shape)
    table[stages] = (table[stages] * noise).round(2)
    # Or the repeats would be held as copies of each other.
    rates = table.filter(regex=r"^HF\.\d+$").columns
    table[rates] += np.random.default_rng(2).integers(-3, 4, table[rates].shape)
    return table.reset_index(drop=True)


class Bench:
    def __init__(self, workbook, folder):
        self.workbook, self.folder = workbook.resolve(), folder
        self.spec = folder / "stagewise.yaml"

    def unit(self, reports=10):
        """The difference between two sizes leaves start-up out."""
        script = [sys.executable, "-W", "ignore", Path(__file__).with_name("plain_script.py")]
        few, more = (
            count
            * float(subprocess.check_output([*script, self.workbook, self.folder, str(count)]))
            for count in (1, 1 + reports)
        )
        return (more - few) / reports

    def build(self, table, *options, reports=None, spec=SPEC, program=STAGEWISE):
        """With `reports`, into an empty folder. Stops where any document failed."""
        table.to_csv(self.folder / "squad.csv", index=False)
        if reports is not None:
            shutil.rmtree(self.folder / "reports", ignore_errors=True)
            self.spec.write_text(spec % "squad.csv" + reports)
        cost = measure(*program, "build", self.spec, *options)
        documents = json.loads((self.folder / "reports/run.json").read_bytes())["documents"]
        states = {document["state"] for document in documents}
        if "failed" in states or "written" not in states:
            sys.exit(f"The documents were not written: {documents}")
        return cost

    def show(self, what, *arguments, **keys):
        before, cost = self.unit(5), self.build(*arguments, **keys)
        unit = (before + self.unit(5)) / 2
        print(f"{what}: {cost.cpu / unit:.1f} units of {unit:.2f} s; {cost}")


def further_report(bench):
    ratios = []
    for _ in range(3):
        unit = bench.unit()
        small, large = (
            bench.build(squad(bench.workbook, size), "--jobs", 1, reports=ATHLETES).cpu
            for size in (2, 42)
        )
        ratios.append((large - small) / 40 / unit)
    print(f"A further report: {statistics.median(ratios):.2f} units, of {np.round(ratios, 2)}")


def everyday(bench):
    table = squad(bench.workbook, 100)
    bench.show("100 athletes", table, reports=DEFAULT_REPORTS)
    latest = table.index[table["subject"] == 50][-1]
    table.loc[latest, "lac.225"] += 0.1
    bench.show("One sample corrected", table)
    table.loc[latest, "lac.225"] += 0.1
    bench.show("That athlete alone", table, "--subject", 50)
    table.loc[latest, "lac.225"] += 0.1
    bench.show("One sample corrected, from Python", table, program=FROM_PYTHON)
    for name, arguments in [("Nothing changed", ["build", bench.spec]), ("--help", ["--help"])]:
        walls = [measure(*STAGEWISE, *arguments).wall for _ in range(5)]
        print(f"{name}: {statistics.median(walls):.2f} s")


def large_squad(bench):
    table = squad(bench.workbook, 1000)
    latest = table.index[table["subject"] == 50][-1]
    bench.show("1,000 athletes", table.drop(latest), reports=DEFAULT_REPORTS)
    bench.show("One test added", table)


def appendix(bench):
    bench.show("An appendix of 2,000 athletes", squad(bench.workbook, 2000), reports=APPENDIX)


def squad_sheet(bench):
    bench.show("A sheet of 500 athletes", squad(bench.workbook, 500), reports=SHEET)


def each_test(bench):
    for count in (30, 300):
        table = squad(bench.workbook, 100).dropna(subset="lac.225").head(count)
        table = table.assign(subject=1, timepoint=range(count))
        bench.show(f"A report for each of {count} tests", table, reports=EACH_TEST, spec=UNORDERED)


CASES = {
    case.__name__: case
    for case in (further_report, everyday, large_squad, appendix, squad_sheet, each_test)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("workbook", type=Path)
    parser.add_argument("--only", nargs="+", choices=CASES, default=CASES)
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"
    sys.stdout.reconfigure(line_buffering=True)
    with TemporaryDirectory() as scratch:
        for name in options.only:
            CASES[name](Bench(options.workbook, Path(scratch)))
