"""The CPU time of the commands, the Python functions and the local page, for squads of any size.

    python benchmarks/page.py [ATHLETES ...]

Each simulated athlete has four tests and ten entries in the decisions file. The page is asked
over HTTP, as a browser asks it. Its server's CPU time is read from /proc, so this needs Linux.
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

from stagewise.analyses.lactate.reading.sample_names import samples_text
from stagewise.build import analyse, build, check
from stagewise.mail.reports import Reports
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
STAGEWISE = [sys.executable, "-m", "stagewise"]
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))
MAILS = 5
MAILED = ("sending", "not_sent", "sending", "sent")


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
    build(spec)
    latest = [tests[-1] for tests in analyse(spec).study.results["lactate"].recorded.values()]
    keys = {"did": "comment", "analysis": "lactate", "test": "4", "text": "Well done."}
    comments = [Decision(subject=t.subject, samples=samples_text(t, "W"), **keys) for t in latest]
    add_entries(spec, lambda _: comments * 5)
    build(spec)  # As after a nightly build, whose evaluated tests all that follows reuses.
    spec.write_text(SPEC)
    return spec


def all_cpu():
    return sum(os.times()[:4])


def time_commands(spec, costs):
    def timed(what, work, *arguments, **options):
        before = all_cpu()
        work(*arguments, **options)
        costs[what] = [all_cpu() - before]

    def command(what, *arguments, folder=spec.parent):
        timed(what, subprocess.check_output, [*STAGEWISE, *arguments], cwd=folder)

    (empty := spec.parent / "empty").mkdir()
    command("--help", "--help")
    command("templates", "templates", "look")
    command("init DATA", "init", "../simulated.csv", folder=empty)
    command("check", "check", spec)
    timed("check(), with the libraries loaded", check, spec)
    command("approve --subject", "approve", spec, "--subject", "0")
    command("approve --all", "approve", spec, "--all")
    reports = Reports(analyse(spec)).all()
    add_entries(spec, lambda _: [r.mailing(did) for r in reports[MAILS:] for did in MAILED])
    command("send --dry-run", "send", spec, "--dry-run")
    timed(f"build() of {MAILS} athletes", build, spec, subject=range(MAILS), jobs=1)
    command(f"send --drafts, {MAILS} built reports", "send", spec, "--drafts", "drafts")


class Page:
    def __init__(self, server, costs):
        self.pid, self.address = server.pid, server.stdout.readline().strip()
        self.costs, self.spent = costs, 0

    def ask(self, what, screen, keys=(), *, post=False):
        """A decision's time includes the screen that shows its effect."""
        query, origin = urllib.parse.urlencode(keys), self.address.rsplit("/", 2)[0]
        url = self.address + screen + ("" if post else f"?{query}")
        request = urllib.request.Request(url, query.encode() if post else None, {"Origin": origin})
        with OPENER.open(request) as response:
            body = response.read().decode(errors="replace")
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        before, self.spent = self.spent, sum(map(int, fields[11:13])) / os.sysconf("SC_CLK_TCK")
        self.costs.setdefault(what, []).append(self.spent - before)
        return body


def field(name, screen):
    return html.unescape(re.findall(rf'name="{name}" value="([^"]*)"', screen)[0])


def settle_and_send(page, subject):
    keys = {"analysis": "lactate", "subject": subject, "test": 4}
    keys["samples"] = field("samples", page.ask("A test's screen", "test", keys))

    def decide(what, shown, **form):
        screen = page.ask(what, "test", keys | form, post=True)
        assert shown in screen
        return screen

    sample = keys["samples"].split(", ")[1]
    decide("Leaving out a sample", "Left out 140", did="leave_out", sample=sample, reason="Sweat")
    decide("Moving LT2", "Set LT2 to 261", did="lt2", value=261)
    screen = decide("Choosing a method", "Set LT2 to Dmax", did="lt2", method="dmax")
    decide("Accepting", "Accepted the test", did="accept", doubts=field("doubts", screen))
    decide("A comment", "Keep going.", did="comment", was="Well done.", text="Keep going.")
    screen = decide("Leaving out a test", "the whole test", did="leave_out_test", text="Ill")
    decide("Undoing", "Keep going.", did="undo", entry=field("entry", screen))
    report = {"subject": subject, "path": f"athletes/{subject}.pdf"}
    report["to"] = f"athlete{subject}@example.org"
    report["words"] = field("words", page.ask("The report's screen", "report", report))
    assert page.ask("The PDF", "report.pdf", report).startswith("%PDF")
    mail = field("mail", page.ask("Approving", "report", report | {"did": "approve"}, post=True))
    page.ask("The mail's screen", "mail")
    assert ": 1." in page.ask("Writing a draft", "mail", {"did": "drafts", "mail": mail}, post=True)
    page.ask("The list", "")
    page.ask("A search", "", {"q": subject})


def review_settings(page):
    stamp = field("stamp", page.ask("The settings' screen", "setup/lab"))
    for what, key in [("the lab's name", "lab/name"), ("a method", "analyses/lactate/lt2")]:
        assert "Dmax" in page.ask(f"Reviewing {what}", "setup/lab", {"stamp": stamp, key: "dmax"})


def time_page(spec, athletes, costs):
    command = [*STAGEWISE, "serve", spec, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = Page(server, costs)
            page.ask("The first list, from the start", "")
            time.sleep(2)
            page.ask("The list, and loading the libraries", "")
            for subject in np.linspace(0, athletes - 1, 5, dtype=int):
                settle_and_send(page, subject)
            with (spec.parent / "simulated.csv").open("a") as file:
                for watts, lactate in [(100, 1.1), (150, 1.4), (200, 2.2), (250, 3.9), (300, 7.6)]:
                    file.write(f"\n0,athlete0@example.org,5,{watts},{lactate},{90 + watts // 4}")
            assert "+1</span>" in page.ask("The list, after a test is added to the file", "")
            review_settings(page)
        finally:
            server.kill()


def main(sizes):
    columns = []
    for athletes in sizes:
        with TemporaryDirectory() as folder:
            spec = write_squad(Path(folder), athletes)
            columns.append(costs := {})
            time_commands(spec, costs)
            time_page(spec, athletes, costs)
    print(f"{'Median CPU seconds, by athletes':46}", *(f"{size:6}" for size in sizes))
    for what in columns[0]:
        print(f"{what:46}", *(f"{statistics.median(costs[what]):6.2f}" for costs in columns))


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [14, 100, 1000])
