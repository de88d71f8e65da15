"""A lab's season, played at random against a plain account of what its staff did and saw."""

import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from club import ADDRESSES, LACTATE, run, write_club, write_test
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from stagewise.analyses.lactate.reading.logged_decisions import samples_text
from stagewise.build import analyse
from stagewise.output.decisions import add_entries
from stagewise.spec.decisions import Decision
from stagewise.spec.decisions_file import decisions_path

SUBJECTS = ["A1", "B2"]
athletes = st.sampled_from(SUBJECTS)


class Killed(BaseException):
    pass


class Season(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        more = "mail: {host: localhost, security: none, from: lab@example.org, subject: Report}\n"
        self.spec = write_club(self.folder, more=more)
        self.address = {subject: ADDRESSES[subject] for subject in SUBJECTS}
        self.tests = {subject: [] for subject in SUBJECTS}
        """Each as its day of the month and its lactates."""
        self.approved, self.asked_again, self.comments = {}, set(), {}
        self.received = dict.fromkeys(SUBJECTS, 0)
        """How many of their tests each athlete has been told of."""
        self.backups, self.is_behind, self.wordings = [None], False, 0
        for subject in SUBJECTS:
            self.new_test(subject)

    def save(self):
        shutil.rmtree(self.folder / "tests")
        for subject, tests in self.tests.items():
            for month, (day, lactate) in enumerate(tests, 1):
                date = f"{2020 + month // 12}-{month % 12 + 1:02}-{day:02}"
                write_test(self.spec, subject, date, lactate, email=self.address[subject])

    def keep_backup(self):
        if (path := decisions_path(self.spec)).exists() and not self.is_behind:
            self.backups.append(path.read_bytes())

    @initialize(subject=athletes)
    def one_is_mailed_and_one_approved(self, subject):
        self.approve(subject)
        self.run_send(None)
        self.approve(None)

    @invariant()
    def whatever_would_go_now_may_go(self):
        told = run("send", self.spec, "--dry-run").output
        for subject, address in re.findall(r"Would send athletes/(\w+).pdf to (\S+)", told):
            self.check_may_go(subject, address)

    @rule(subject=athletes)
    def new_test(self, subject):
        shift = 0.03 * len(self.tests[subject])
        self.tests[subject].append((1, [round(y + shift, 2) for y in LACTATE[subject]]))
        self.save()

    @rule(subject=athletes, day=st.integers(2, 28), more=st.sampled_from([0, 0.01, 0.31]))
    def correct_several_cells_and_approve_all(self, subject, day, more):
        *low, high, highest = self.tests[subject][-1][1]
        self.tests[subject][-1] = day, [*low, round(high + more, 2), round(highest + more, 2)]
        self.save()
        self.approve(None)

    @rule()
    def swap_addresses(self):
        self.address = dict(zip(SUBJECTS, reversed(self.address.values()), strict=True))
        self.save()

    @rule()
    def new_wording(self):
        self.wordings += 1
        part = "subject: Report" if self.wordings % 2 else "name: Example Lab"
        text = re.sub(rf"{part}[ \d]*", f"{part} {self.wordings}", self.spec.read_text("utf-8"))
        self.spec.write_text(text, "utf-8")

    @precondition(lambda self: not self.is_behind)
    @rule(subject=athletes)
    def comment(self, subject):
        test = analyse(self.spec).study.results["lactate"].recorded[subject][-1]
        keys = {"analysis": "lactate", "subject": subject, "test": test.test}
        text = f"Comment {len(self.backups)}"
        entry = Decision(did="comment", text=text, samples=samples_text(test, "W"), **keys)
        add_entries(self.spec, lambda _: [entry])
        self.comments[subject, len(self.tests[subject]) - 1] = text
        self.keep_backup()

    @rule(subject=st.none() | athletes)
    def approve(self, subject):
        told = run("approve", self.spec, *(["--subject", subject] if subject else ["--all"])).output
        for who, address in re.findall(r"Approved athletes/(\w+).pdf to (\S+)", told):
            self.approved[who] = address, list(self.tests[who]), self.wordings
            if subject and "as a correction" in told:
                self.asked_again.add(who)
        self.keep_backup()

    @rule(approves=st.booleans(), kill=st.sampled_from([None, None, "before", "after"]))
    def send(self, approves, kill):
        if approves:
            self.approve(None)
        self.run_send(kill)

    def run_send(self, kill, *options):
        def deliver(_, message, address, claim):
            claim()
            if kill != "before":
                self.receive(next(message.iter_attachments()).get_filename()[:2], address)
            if kill:
                raise Killed

        with (
            patch("stagewise.mail.smtp.SmtpServer.deliver", deliver),
            patch("stagewise.mail.message.write_pdf", lambda source: b""),
            suppress(Killed),
        ):
            run("send", self.spec, *options)
        self.keep_backup()

    @rule(subject=athletes)
    def send_again(self, subject):
        self.asked_again.add(subject)
        self.run_send(None, "--again", subject)

    def check_may_go(self, subject, address):
        assert not self.is_behind
        assert self.approved[subject] == (address, self.tests[subject], self.wordings)
        assert len(self.tests[subject]) > self.received[subject] or subject in self.asked_again

    def receive(self, subject, address):
        self.check_may_go(subject, address)
        self.received[subject] = len(self.tests[subject])
        self.asked_again.discard(subject)

    @precondition(lambda self: len(self.backups) > 1)
    @rule(data=st.data())
    def restore_a_backup(self, data):
        backup = self.backups[data.draw(st.integers(0, len(self.backups) - 1))]
        decisions_path(self.spec).unlink(missing_ok=True)
        if backup:
            decisions_path(self.spec).write_bytes(backup)
        self.is_behind = backup != self.backups[-1]
        assert ("shrunk or gone" in run("check", self.spec).output) == self.is_behind

    @precondition(lambda self: self.is_behind)
    @rule()
    def keep_what_was_lost(self):
        assert run("record", self.spec, "--merge").exit_code == 0
        self.is_behind = False
        self.keep_backup()

    def teardown(self):
        """Each comment is on its test, or the test waits. Each other test is told of or listed."""
        try:
            for (subject, index), text in self.comments.items():
                result = analyse(self.spec).study.results["lactate"].athletes[subject][index].result
                assert result.test.comment == text or result.status == "review"
            if not self.is_behind:
                self.send(True, None)
                told = run("send", self.spec, "--dry-run").output
                for subject, tests in self.tests.items():
                    is_listed = subject in told or "Not approved: 0" not in told
                    assert self.received[subject] == len(tests) or is_listed
        finally:
            shutil.rmtree(self.folder)


TestSeason = Season.TestCase
TestSeason.settings = settings(
    max_examples=10,
    stateful_step_count=12,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
