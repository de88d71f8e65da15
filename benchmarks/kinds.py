"""The CPU time of comparisons, steady-state bouts and cart files, by each way of using them.

    python benchmarks/kinds.py [PEOPLE ...]

The people of examples/compare and examples/mlss are repeated with a little noise. Cart files are
simulated, one for each person. No document is made, and all but the first build reuse its cache.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from page import STAGEWISE, Page, all_cpu, field

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
import simulated_carts as sim

from stagewise import check

EXAMPLES = Path(__file__).parent.parent / "examples"
CARTS = """\
data: {tests: {file: tests.csv}}
analyses:
  lactate:
    {kind: lactate, data: tests, subject: id, intensity: watts, lactate: lactate,
     stage_duration: "4:00", cart: "carts/{subject}.txt"}
"""


def repeated(example, folder, people):
    random = np.random.default_rng(1)
    for file in (EXAMPLES / example).glob("*.csv"):
        riders = [rows for _, rows in pd.read_csv(file).groupby("rider")]
        table = pd.concat(riders[n % len(riders)].assign(rider=f"R{n}") for n in range(people))
        for name in table.columns.intersection(["lactate", "power", "heart_rate"]):
            table[name] = (table[name] * random.normal(1, 0.01, len(table))).round(2)
        if "name" in table:
            table["name"] = "Rider " + table["rider"]
        table.to_csv(folder / file.name, index=False)
    return (EXAMPLES / example / "stagewise.yaml").read_text().partition("reports:")[0]


def with_carts(_, folder, people):
    random, rows = np.random.default_rng(1), [["id", "watts", "lactate"]]
    (folder / "carts").mkdir()
    for n in range(people):
        lactate = (sim.LACTATE * random.normal(1, 0.03, len(sim.LOADS))).round(2)
        rows += [[f"R{n}", *stage] for stage in zip(sim.LOADS, lactate, strict=True)]
        sim.write(folder / f"carts/R{n}.txt", sim.mgc(sim.breaths(seed=n, noise=0.04)))
    sim.write(folder / "tests.csv", rows)
    return CARTS


def time_all(kind, spec):
    def timed(work, *arguments, **options):
        before = all_cpu()
        return work(*arguments, **options), all_cpu() - before

    costs = {}
    for command in ("build", "check"):
        done, costs[command] = timed(
            subprocess.run, [*STAGEWISE, command, spec], capture_output=True
        )
        assert done.returncode in (0, 1), done.stderr
    check(spec)
    _, costs["check(), with the libraries loaded"] = timed(check, spec)
    command = [*STAGEWISE, "serve", spec, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = Page(server, {})
            page.ask("The first list", "")
            if kind == "carts":
                keys = {"analysis": "lactate", "subject": "R1", "test": ""}
                screen = page.ask("The cart's screen, and loading the libraries", "cart", keys)
                keys |= {name: field(name, screen) for name in ("samples", "breaths")}
                page.ask("Setting VT1", "cart", keys | {"did": "vt1", "value": 170}, post=True)
                page.ask("Detaching the file", "cart", keys | {"did": "no_cart"}, post=True)
        finally:
            server.kill()
    return costs | {what: seconds for what, (seconds,) in page.costs.items()}


def main(sizes):
    for kind, write in [("mlss", repeated), ("carts", with_carts), ("compare", repeated)]:
        columns = []
        for people in sizes:
            with TemporaryDirectory() as folder:
                spec = Path(folder, "stagewise.yaml")
                spec.write_text(write(kind, spec.parent, people) + "reports: {}")
                columns.append(time_all(kind, spec))
        print(f"{kind + ': CPU seconds, by people':46}", *(f"{size:6}" for size in sizes))
        for what in columns[0]:
            print(f"  {what:44}", *(f"{costs[what]:6.2f}" for costs in columns), flush=True)


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [12, 500])
