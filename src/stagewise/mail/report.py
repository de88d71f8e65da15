"""One athlete's report as the data give it now, and the entries that are made about it."""

from functools import cached_property

from stagewise.build import Analysed
from stagewise.content import content_hash
from stagewise.documents.athletes import AthleteJob
from stagewise.mail.words import words_hash
from stagewise.output.mailed_tests import mailed_tests
from stagewise.output.update import recipe
from stagewise.rendering.job import why_it_failed
from stagewise.spec.decisions import Approval, MailedTest, Mailing


class Report:
    def __init__(self, job: AthleteJob, analysed: Analysed, known_words: dict[str, str]) -> None:
        assert job.subject is not None
        self.job, self.path, self.subject = job, job.path, job.subject
        mail = analysed.study.spec.mail
        self._own_text = [mail.subject or "", mail.text or ""] if mail.subject or mail.text else []
        self.unreadable = {file.file for file in analysed.run.unreadable}
        self.is_kept = bool(self.unreadable) and analysed.built(job) == "kept"
        self._about = {
            name: [test for test in tests if test.has_result] for name, tests in job.about.items()
        }
        self.tests = [
            (name, self.subject, test.label) for name, own in self._about.items() for test in own
        ]
        """The analysis, subject and label of each test that its mail is about."""
        self.date = max(
            (t.date for own in self._about.values() for t in own if t.date), default=None
        )
        self.failure = ""
        """Why `words` is empty."""
        self._study, self._known_words = analysed.study, known_words
        self._run, self._assets = analysed.run, analysed.assets.digest

    @cached_property
    def recipe(self) -> str:
        return self._with_text(recipe(self.job, self._run, self._assets)[:24])

    @cached_property
    def words(self) -> str:
        """A hash of what the athlete reads. The template is filled only for a new recipe."""
        if self.recipe not in self._known_words:
            try:
                self._known_words[self.recipe] = self._with_text(words_hash(self.job.source()))
            except Exception as error:
                self.failure = why_it_failed(error)
        return self._known_words.get(self.recipe, "")

    def _with_text(self, digest: str) -> str:
        """The lab's own wording of the mail is approved with the report."""
        return content_hash(digest, self._own_text)[:24] if self._own_text else digest

    @cached_property
    def mailed_tests(self) -> tuple[MailedTest, ...]:
        """What a mail would tell now."""
        return mailed_tests(self._study, self.subject, self._about)

    def is_covered_by(self, approval: Approval | None) -> bool:
        """An approval of version 1 never is, as it does not say which address was seen."""
        return bool(approval and approval.address is not None and approval.words == self.words)

    def approval(self, address: str | None) -> Approval:
        return Approval(
            subject=self.subject,
            report=self.path,
            words=self.words,
            address=address or "",
            recipe=self.recipe,
            files=self.job.files,
        )

    def mailing(self, did: str, **details: object) -> Mailing:
        is_about_tests = did not in ("send_again", "not_sent")
        tests = self.mailed_tests if is_about_tests else ()
        keys = {"did": did, "subject": self.subject, "report": self.path, "tests": tests}
        return Mailing.model_validate(keys | details)
