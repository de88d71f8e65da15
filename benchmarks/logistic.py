"""A logistic model of 100,000 simulated rows and ten predictors, from the file to the PDFs.

    python benchmarks/logistic.py [--separated]

With --separated, a rare level has no events, which forces the slower fit by Firth's method.
If Rscript is on the path, R does the same work for comparison: glm, drop1 and confint.
Times and memory include the worker processes. Needs Linux.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

ROWS = 100_000
SPEC = """\
data:
  rows: {file: rows.csv}
analyses:
  model:
    kind: logistic
    data: rows
    outcome: event
    event: 1
    predictors: [x1, x2, x3, x4, x5, x6, x7, x8, x9, group]
reports: %s
"""
DOCUMENTS = "{summary: {kind: summary}, supplement: {kind: appendix}}"
IN_R = """
m <- glm(event ~ ., binomial, read.csv(commandArgs(TRUE), stringsAsFactors = TRUE))
tests <- drop1(m, test = "LRT")
limits <- suppressMessages(confint(m))
"""


def simulate(separated):
    rng = np.random.default_rng(1)
    x = rng.normal(10, 1.5, (ROWS, 9)).round(4)
    group = rng.choice(["a", "b", "c"], ROWS, p=[0.6, 0.399, 0.001])
    log_odds = -1 + (x - 10) @ np.linspace(-0.4, 0.4, 9) + 0.5 * (group == "b")
    events = (rng.logistic(size=ROWS) < log_odds) & ~(separated & (group == "c"))
    table = pd.DataFrame(x, columns=[f"x{number}" for number in range(1, 10)])
    return table.assign(group=group, event=events.astype(int))


def build(folder, reports):
    spec = folder / "stagewise.yaml"
    spec.write_text(SPEC % reports, encoding="utf-8")
    return timed([sys.executable, "-m", "stagewise", "build", spec, "--force", "--jobs", "1"])


def timed(command):
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return f"{wall:.1f} s wall, {cpu:.1f} s CPU, largest process {after.ru_maxrss / 1024:.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--separated", action="store_true")
    rows = simulate(parser.parse_args().separated)
    with TemporaryDirectory() as name:
        folder = Path(name)
        rows.to_csv(folder / "rows.csv", index=False)
        print("Results alone:", build(folder, "{}"), flush=True)
        print("With a summary and an appendix:", build(folder, DOCUMENTS))
        for path in sorted((folder / "reports").rglob("*.pdf")):
            print(f"  {path.name}: {path.stat().st_size / 1000:.0f} kB")
        if shutil.which("Rscript"):
            script = folder / "model.R"
            script.write_text(IN_R, encoding="utf-8")
            print("R:", timed(["Rscript", script, folder / "rows.csv"]).partition(", largest")[0])


if __name__ == "__main__":
    main()
