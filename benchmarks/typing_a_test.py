"""The time that typing a test takes, in the squad of `page.py`.

    python benchmarks/typing_a_test.py [ATHLETES]

One athlete in five has a typed test already. The clock's time includes waiting for the disk.
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from page import STAGEWISE, Page, field, write_squad

HEADINGS = "subject,date,test,stage,load,lactate,heart_rate,sport,unit,status,entry"
PDF = "From Finish to the PDF"


def stages(random):
    turn = random.normal(270, 8)
    for stage, watts in enumerate(range(100, 341, 40), 1):
        lactate = (1 + 3 * np.exp((watts - turn) / 60)) * random.normal(1, 0.03)
        yield stage, watts, f"{lactate:.2f}", f"{85 + 0.3 * watts + random.normal(0, 1.5):.0f}"


class TimedPage(Page):
    def __init__(self, server):
        super().__init__(server, {})
        self.clock = {}

    def ask(self, what, *arguments, **options):
        start = time.perf_counter()
        body = super().ask(what, *arguments, **options)
        self.clock.setdefault(what, []).append(time.perf_counter() - start)
        return body


def type_test(page, subject, random):
    page.ask("Finding the athlete", "typing", {"q": subject})
    screen = page.ask("Starting", "typing", {"athlete": f"lactate/{subject}"}, post=True)
    entry = {"entry": field("entry", screen)}
    for stage, _, lactate, rate in stages(random):
        for name, value in [(f"lactate-{stage}", lactate), (f"heart_rate-{stage}", rate)]:
            cell = entry | {"field": name, "value": value, "was": ""}
            state = json.loads(
                page.ask("A value, saved and checked", "typing/value", cell, post=True)
            )
            assert state["values"][name] == value
        assert "<svg" in page.ask("The curve", "typing/curve", entry)
    screen = page.ask("Finishing, with the test's screen", "typing/finish", entry, post=True)
    assert "Correct the typed values" in screen
    report = {"subject": subject, "path": f"athletes/{subject}.pdf"}
    page.ask("The report's screen", "report", report)
    assert page.ask("The PDF", "report.pdf", report).startswith("%PDF")


def main(athletes=1000):
    random = np.random.default_rng(2)
    with TemporaryDirectory() as folder:
        spec = write_squad(Path(folder), athletes)
        rows = [
            f"{who},2026-03-25,5,{','.join(map(str, stage))},cycling,W,finished,T20260325-{who}"
            for who in range(0, athletes, 5)
            for stage in stages(random)
        ]
        spec.with_suffix(".entered.csv").write_text("\n".join([HEADINGS, *rows, ""]))
        command = [*STAGEWISE, "serve", spec, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page = TimedPage(server)
                page.ask("Loading", "")
                time.sleep(2)
                page.ask("Loading", "")
                for subject in np.linspace(1, athletes - 1, 5, dtype=int):
                    type_test(page, subject, random)
            finally:
                server.kill()
    for costs in (page.costs, page.clock):
        costs[PDF] = list(map(sum, zip(*list(costs.values())[-3:], strict=True)))
    print(f"{'Seconds':36}{'CPU, median':>14}{'CPU, most':>14}{'Clock, median':>14}")
    for what, cpu in list(page.costs.items())[1:]:
        figures = statistics.median(cpu), max(cpu), statistics.median(page.clock[what])
        print(f"{what:36}", *(f"{figure:13.2f}" for figure in figures))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
