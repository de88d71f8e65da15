"""The study as the page holds it in memory, kept level with the files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from stagewise.analysis.lactate.analyse import revised
from stagewise.build import Analysed, analyse
from stagewise.data.steptests.holding import without_doubtful_values
from stagewise.data.steptests.logged import decided
from stagewise.desk.watch import Watch, stamp_of
from stagewise.mail.addresses import AddressBook
from stagewise.mail.reports import Report, athlete_reports
from stagewise.output.fingerprint import digest
from stagewise.problems import InputError, Problem
from stagewise.spec.decisions import Decision, Log, decisions_path, read_log
from stagewise.spec.load import load_spec
from stagewise.spec.study import Spec


class Workspace:
    """Not for several threads at once, as matplotlib and WeasyPrint are not."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.spec: Spec | None = None
        self.problems: Sequence[Problem] = ()
        """Why there is no study."""
        self.log = Log()
        self._analysed: Analysed | None = None
        self._last_good: Analysed | None = None
        self._watch = Watch(self.path, None)
        self._seen: str | None = None
        self._reports: dict[str, list[Report]] = {}
        self._has_all_reports = False
        self._known: dict[str, Report] = {}
        self._is_exact = True

    @property
    def analysed(self) -> Analysed:
        if self._analysed is None:
            raise InputError(*self.problems)
        return self._analysed

    def version(self) -> str:
        """Changes whenever a file that the page shows does."""
        return digest(self._watch.files(), stamp_of(decisions_path(self.path)))[:16]

    def refresh(self) -> None:
        try:
            log = read_log(self.path) if self.path.exists() else Log()
            if self._watch.files() != self._seen or self._analysed is None or not self._revise(log):
                self.load()
        except InputError as error:
            self._analysed, self.problems = None, error.problems

    def settle(self) -> None:
        """Where the lab's day-to-day variation comes from these tests, each one bears on all."""
        if not self._is_exact:
            self.load()

    def reports(self, subject: str) -> list[Report]:
        if subject not in self._reports:
            self._reports[subject] = list(map(self._kept, athlete_reports(self.analysed, subject)))
        return self._reports[subject]

    def all_reports(self) -> list[Report]:
        if not self._has_all_reports:
            self._reports = {}
            for report in athlete_reports(self.analysed):
                self._reports.setdefault(report.subject, []).append(self._kept(report))
            self._has_all_reports = True
            self._known = {r.recipe: r for own in self._reports.values() for r in own}
        return [report for subject in self.subjects() for report in self.reports(subject)]

    def subjects(self) -> list[str]:
        study = self.analysed.study
        names = study.spec.lactate_analyses
        return list(dict.fromkeys(s for name in names for s in study.lactate(name).athletes))

    def _kept(self, report: Report) -> Report:
        """Reading a report's words takes a moment, so it is done once for each content."""
        if (known := self._known.get(report.recipe)) and "words" in vars(known):
            report.words, report.failure = known.words, known.failure
        return report

    def load(self) -> None:
        # Stamped before they are read, so that a file saved meanwhile is read again.
        self.spec, stamp = None, stamp_of(self.path)
        self._watch = Watch(self.path, None)
        self.spec = load_spec(self.path)
        self._watch = Watch(self.path, self.spec)
        self._seen = self._watch.files() if stamp == stamp_of(self.path) else None
        self._analysed = self._last_good = analyse(self.path, self._last_good)
        self.log = self._analysed.study.spec.log
        self.book = AddressBook(self._analysed.study)
        self._reports, self._has_all_reports, self._is_exact = {}, False, True

    def _revise(self, log: Log) -> bool:
        """Evaluates only the athletes whose decisions differ. False where that is not enough."""
        study = self.analysed.study
        then, now = ({d.n: d for d in each.in_force(Decision)} for each in (self.log, log))
        changed = [d for n, d in then.items() if d is not now.get(n)]
        changed += [d for n, d in now.items() if d is not then.get(n)]
        # Leaving a test out can clear another athlete's, as when it was a copy of theirs.
        if any(decision.did == "leave_out_test" for decision in changed):
            return False
        for analysis, subject, label in dict.fromkeys(map(_about, changed)):
            if analysis not in study.spec.lactate_analyses:
                return False
            result = study.lactate(analysis)
            tests = {test.test: test for test in result.recorded.get(subject, ())}
            if label not in tests:
                return False
            # Of a doubt that the spec's own exclusion ended, nothing is left to restore.
            plain = tests[label].undecided or tests[label]
            if any(d.did == "restore" for d in changed) and any(s.excluded for s in plain.samples):
                return False
            found = {decision.n for decision in tests[label].decisions}
            own = [
                decision
                for decision in log.decisions_for(analysis, list(study.spec.lactate_analyses))
                if decision.n in found or _about(decision) == (analysis, subject, label)
            ]
            settings = result.settings
            test = decided(tests[label], own, settings.unit)
            (tests[label],) = without_doubtful_values([test], settings)
            results = {**study.results, analysis: revised(result, list(tests.values()))}
            study = replace(study, results=results)
            self._reports.pop(subject, None)
            if any(isinstance(given, str) for given in settings.day_to_day.values()):
                self._is_exact = False
        self._analysed, self.log = replace(self.analysed, study=study), log
        return True


def _about(decision: Decision) -> tuple[str, str, str]:
    return decision.analysis, decision.subject, decision.test
