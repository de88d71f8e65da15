"""The athletes' reports as the data and the decisions give them now, whatever a build wrote."""

from collections.abc import Collection, Iterable
from functools import cached_property

from stagewise.build import Analysed, check_subjects
from stagewise.documents.athletes import AthleteJob
from stagewise.documents.plan import plan_athletes
from stagewise.kinds import kind_of
from stagewise.mail.addresses import AddressBook
from stagewise.mail.words import words_hash
from stagewise.output.update import recipe
from stagewise.rendering.job import why_it_failed
from stagewise.spec.decisions import Approval, Log, Mailing


class Report:
    def __init__(self, job: AthleteJob, analysed: Analysed, known_words: dict[str, str]) -> None:
        assert job.subject is not None
        self.job, self.path, self.subject = job, job.path, job.subject
        self.recipe = recipe(job, analysed.run, analysed.assets.digest)[:24]
        self.unreadable = {file.file for file in analysed.run.unreadable}
        self.is_kept = bool(self.unreadable) and analysed.built(job) == "kept"
        self.failure = ""
        """Why `words` is empty."""
        self._known_words = known_words

    @cached_property
    def words(self) -> str:
        """A hash of what the athlete reads. The template is filled only for a new recipe."""
        if self.recipe not in self._known_words:
            try:
                self._known_words[self.recipe] = words_hash(self.job.source())
            except Exception as error:
                self.failure = why_it_failed(error)
        return self._known_words.get(self.recipe, "")

    def approval(self) -> Approval:
        return Approval(
            subject=self.subject,
            report=self.path,
            words=self.words,
            recipe=self.recipe,
            files=self.job.files,
        )

    def mailing(self, did: str, address: str = "") -> Mailing:
        keys = {"subject": self.subject, "report": self.path, "words": self.words}
        return Mailing.model_validate({"did": did, "address": address, **keys})


class Reports:
    """Plans an athlete's reports when they are first asked for, so that one costs only one."""

    def __init__(self, analysed: Analysed, earlier: "Reports | None" = None) -> None:
        self.analysed = analysed
        self.log = analysed.study.spec.log
        """The decisions that the reports follow."""
        self._planned: dict[str, list[Report]] = {}
        self._book: AddressBook | None = None
        self._words: dict[str, str] = earlier._words if earlier else {}
        self._words |= {approval.recipe: approval.words for approval in self.log.in_force(Approval)}

    def follow(self, analysed: Analysed, log: Log, changed: Collection[str]) -> None:
        """After new decisions, which changed the results of these athletes alone."""
        self.analysed, self.log = analysed, log
        for subject in changed:
            self._planned.pop(subject, None)
            self._book = None

    @property
    def book(self) -> AddressBook:
        self._book = self._book or AddressBook(self.analysed.study)
        return self._book

    @property
    def subjects(self) -> list[str]:
        """Also those who get no report."""
        results = self.analysed.study.results.values()
        return list(dict.fromkeys(s for r in results for s in kind_of(r.settings).athletes(r)))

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
            for (_, subject), tests in self.analysed.study.athlete_tests().items()
            if any(test.needs_person for test in tests) and not self.of(subject)
        )
        return list(dict.fromkeys(held))
