"""Speed and memory of whole builds, beside a plain script that uses the same libraries.

    pip install -e '.[benchmark]'
    python benchmarks/speed.py cyclingStudy.xlsx plain_script.py

The plain script is called as `script WORKBOOK FOLDER N`. It writes N reports and prints its CPU
seconds per report. Larger squads repeat the workbook's athletes with a little noise. Memory is
read from /proc, so this needs Linux. Run it on an idle machine.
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
ATHLETES = "reports: {athletes: {kind: athlete}}"
SUMMARY = "reports: {summary: {kind: summary}}"
DEFAULT_REPORTS = ""
STAGEWISE = [sys.executable, "-m", "stagewise"]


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
            f"largest worker {max(workers):.0f}, together {self.together:.0f}"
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
    return table


def build(folder, data, reports, *options):
    """The cost of a build into an empty folder. Stops where any document failed."""
    shutil.rmtree(folder / "reports", ignore_errors=True)
    (folder / "stagewise.yaml").write_text(SPEC % json.dumps(str(data)) + reports)
    cost = measure(*STAGEWISE, "build", folder / "stagewise.yaml", *options)
    documents = json.loads((folder / "reports/run.json").read_bytes())["documents"]
    if {document["state"] for document in documents} != {"written"}:
        sys.exit(f"Not every document was written: {documents}")
    return cost


def main(options, folder):
    workbook, size = options.workbook.resolve(), options.athletes

    def build_squad(size, reports, *flags):
        squad(workbook, size).to_csv(folder / "squad.csv", index=False)
        return build(folder, "squad.csv", reports, *flags)

    def plain_cpu(count):
        script = [sys.executable, "-W", "ignore", options.plain_script]
        return count * float(subprocess.check_output([*script, workbook, folder, str(count)]))

    def median_wall(*arguments):
        return statistics.median(measure(*STAGEWISE, *arguments).wall for _ in range(5))

    print(f"--help: {median_wall('--help'):.2f} s")
    print(f"The workbook, default reports: {build(folder, workbook, DEFAULT_REPORTS)}")
    rerun = median_wall("build", folder / "stagewise.yaml")

    # The difference between two sizes leaves start-up out, for both programs alike.
    few, more = 2, 2 + options.further
    plain, ours = [], []
    for _ in range(options.repeats):
        plain.append((plain_cpu(more) - plain_cpu(few)) / options.further)
        small, large = (build_squad(n, ATHLETES, "--jobs", 1).cpu for n in (few, more))
        ours.append((large - small) / options.further)
    plain, ours = statistics.median(plain), statistics.median(ours)
    print(f"CPU per further report: {ours:.3f} s; plain {plain:.3f} s; ratio {ours / plain:.2f}")
    print(f"Rerun with nothing changed: {rerun:.2f} s, or {rerun / plain:.2f} plain reports")

    one, two = (build_squad(size, DEFAULT_REPORTS, "--jobs", jobs) for jobs in (1, 2))
    print(f"{size} athletes, one worker: {one}")
    print(f"{size} athletes, two workers: {two}; {one.wall / two.wall:.2f} times as fast")
    if options.scale:
        many = build_squad(size * options.scale, DEFAULT_REPORTS, "--jobs", 2)
        print(f"{size * options.scale} athletes: {many}; {many.wall / two.wall:.1f} times as long")
    print(f"Summary of {options.summary} athletes: {build_squad(options.summary, SUMMARY)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("workbook", type=Path)
    parser.add_argument("plain_script", type=Path)
    parser.add_argument("--further", type=int, default=40, help="reports behind the CPU figure")
    parser.add_argument("--repeats", type=int, default=3, help="of the CPU figure")
    parser.add_argument("--athletes", type=int, default=200, help="for one worker against two")
    parser.add_argument("--scale", type=int, default=10, help="the large squad's factor; 0 skips")
    parser.add_argument("--summary", type=int, default=500, help="athletes in the large summary")
    os.environ["OMP_NUM_THREADS"] = "1"
    sys.stdout.reconfigure(line_buffering=True)
    with TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch))
