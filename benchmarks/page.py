"""How long the local page takes to answer, with a large squad and a long decisions file.

    python benchmarks/page.py [ATHLETES]

Each simulated athlete has four tests, a comment and an approval. The page is asked over HTTP, as a
browser asks it. The server's CPU time is read from /proc, so this needs Linux.
"""

import html
import os
import re
import statistics
import subprocess
import sys
import time
import urllib.parse
import urllib.request
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from stagewise.build import analyse, build
from stagewise.data.steptests.logged import samples_text
from stagewise.mail.approve import approve
from stagewise.output.decisions import add_entries
from stagewise.spec.decisions import Decision

SPEC = """\
data:
  steps: {file: simulated.csv}
analyses:
  lactate:
    {kind: lactate, data: steps, subject: id, test: visit, intensity: watts, lactate: lactate,
     heart_rate: hr, email: email}
"""
REPEATS = 10
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def write_squad(folder, athletes):
    random, lines = np.random.default_rng(1), ["id,email,visit,watts,lactate,hr"]
    for athlete in range(athletes):
        for visit in range(1, 5):
            turn = random.normal(270, 8)
            for watts in range(100, 341, 40):
                lactate = (1 + 3 * np.exp((watts - turn) / 60)) * random.normal(1, 0.03)
                rate = 85 + 0.3 * watts + random.normal(0, 1.5)
                who = f"{athlete},athlete{athlete}@example.org,{visit}"
                lines.append(f"{who},{watts},{lactate:.2f},{rate:.0f}")
    (folder / "simulated.csv").write_text("\n".join(lines))
    (spec := folder / "stagewise.yaml").write_text(SPEC + "reports: {}")
    build(spec)  # As after a nightly build, whose evaluated tests the page reuses.
    spec.write_text(SPEC)
    latest = [tests[-1] for tests in analyse(spec).study.lactate("lactate").recorded.values()]
    keys = {"did": "comment", "analysis": "lactate", "test": "4", "text": "Well done."}
    comments = [Decision(subject=t.subject, samples=samples_text(t, "W"), **keys) for t in latest]
    add_entries(spec, lambda _: comments)
    approve(spec, None)
    return spec


class Page:
    def __init__(self, server):
        self.pid, self.address = server.pid, server.stdout.readline().strip()
        self.costs = {}

    def cpu(self):
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def ask(self, what, screen, keys=(), *, post=False):
        """A decision's time includes the screen that shows its effect."""
        query, origin = urllib.parse.urlencode(keys), self.address.rsplit("/", 2)[0]
        url = self.address + screen + ("" if post else f"?{query}")
        request = urllib.request.Request(url, query.encode() if post else None, {"Origin": origin})
        wall, cpu = time.perf_counter(), self.cpu()
        with OPENER.open(request) as response:
            body = response.read().decode(errors="replace")
        self.costs.setdefault(what, []).append((time.perf_counter() - wall, self.cpu() - cpu))
        return body


def field(name, screen):
    return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', screen)[1])


def use(page, athletes):
    page.ask("The first list, from the server's start", "")
    for subject in np.linspace(0, athletes - 1, REPEATS, dtype=int):
        keys = {"analysis": "lactate", "subject": subject, "test": 4}
        screen = page.ask("Opening a test", "test", keys)
        keys["samples"] = field("samples", screen)
        out = {"did": "leave_out", "sample": keys["samples"].split(", ")[1], "reason": "Sweat"}
        screen = page.ask("Leaving out a sample", "test", keys | out, post=True)
        assert "Left out 140" in screen
        screen = page.ask("Moving LT2", "test", keys | {"did": "lt2", "value": 261}, post=True)
        assert "Set LT2 to 261" in screen
        report = {"subject": subject, "path": f"athletes/{subject}.pdf"}
        report["words"] = field("words", page.ask("The report's screen", "report", report))
        assert page.ask("The PDF", "report.pdf", report).startswith("%PDF")
        page.ask("Approving", "report", report | {"did": "approve"}, post=True)
        page.ask("The list", "")
        page.ask("A search", "", {"q": subject})


def main(athletes=1000):
    with TemporaryDirectory() as folder:
        spec = write_squad(Path(folder), athletes)
        command = [sys.executable, "-m", "stagewise", "serve", str(spec), "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                use(page := Page(server), athletes)
            finally:
                server.kill()
    print(f"{athletes} athletes. Seconds: median (slowest)")
    for what, costs in page.costs.items():
        wall, cpu = (f"{statistics.median(c):.2f} ({max(c):.2f})" for c in zip(*costs, strict=True))
        print(f"{what:44} wall {wall}   CPU {cpu}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
