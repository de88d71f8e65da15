"""The athletes' reports as the data and the decisions give them now, whatever a build wrote."""

from collections.abc import Collection, Iterable
from copy import copy

from stagewise.build import Analysed, check_subjects
from stagewise.documents.plan import plan_athletes
from stagewise.mail.addresses import AddressBook
from stagewise.mail.register import Register
from stagewise.mail.report import Report
from stagewise.spec.decisions import Approval, Log
from stagewise.spec.decisions_file import logs_beside


class Reports:
    """Plans an athlete's reports when they are first asked for, so that one costs only one."""

    def __init__(self, analysed: Analysed, earlier: "Reports | None" = None) -> None:
        self.analysed = analysed
        self.log = analysed.study.spec.log
        """The decisions that the reports follow."""
        self._others = logs_beside(analysed.study.spec.path)
        self._planned: dict[str, list[Report]] = {}
        self._register: Register | None = None
        self._book: AddressBook | None = None
        self._words: dict[str, str] = earlier._words if earlier else {}
        self._words |= {approval.recipe: approval.words for approval in self.log.in_force(Approval)}

    def copy(self) -> "Reports":
        """One that stays as it is when this follows further decisions."""
        twin = copy(self)
        twin._planned = dict(self._planned)
        return twin

    def follow(self, analysed: Analysed, log: Log, changed: Collection[str]) -> None:
        """After new decisions, which changed the results of these athletes alone."""
        others = logs_beside(analysed.study.spec.path)
        if analysed is not self.analysed or log is not self.log or others != self._others:
            self._register = None
        if analysed is not self.analysed:
            self._book = None
        self.analysed, self.log, self._others = analysed, log, others
        for subject in changed:
            self._planned.pop(subject, None)

    @property
    def register(self) -> Register:
        self._book = self._book or AddressBook(self.analysed.study.athlete_tests)
        self._register = self._register or Register(
            self.analysed, self.log, self._others, self._book
        )
        return self._register

    @property
    def subjects(self) -> list[str]:
        """Also those who get no report."""
        return list(dict.fromkeys(subject for _, subject in self.analysed.study.athlete_tests))

    def all(self) -> list[Report]:
        return self.of(*self.subjects)

    def of(self, *subjects: str) -> list[Report]:
        if new := [subject for subject in dict.fromkeys(subjects) if subject not in self._planned]:
            jobs = plan_athletes(self.analysed.study, self.analysed.assets, new)
            reports = [Report(job, self.analysed, self._words) for job in jobs]
            self._planned |= {subject: [] for subject in new}
            for report in reports:
                self._planned[report.subject].append(report)
        return [report for subject in dict.fromkeys(subjects) for report in self._planned[subject]]

    def check(self, subjects: Iterable[str]) -> None:
        """Raises InputError for an id that has no report."""
        if unknown := [subject for subject in subjects if not self.of(subject)]:
            check_subjects(unknown, dict.fromkeys(report.subject for report in self.all()))

    def held_without_report(self) -> list[str]:
        """The athletes whose every test is in doubt."""
        held = (
            subject
            for (_, subject), tests in self.analysed.study.athlete_tests.items()
            if any(test.needs_person for test in tests) and not self.of(subject)
        )
        return list(dict.fromkeys(held))
