"""The study as the page holds it in memory, kept level with the files."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from operator import ne
from pathlib import Path
from typing import Any

from stagewise.analyses.lactate.compute.analyse import LactateResult, lactate_results, revised
from stagewise.analyses.lactate.reading.holding import without_doubtful_values
from stagewise.analyses.lactate.reading.logged_decisions import decided
from stagewise.analyses.lactate.reading.typed import step_analyses
from stagewise.build import Analysed, analyse
from stagewise.data.doubts import ABOUT_PEOPLE
from stagewise.kinds import load_spec
from stagewise.mail.reports import Reports
from stagewise.output.fingerprint import digest
from stagewise.page.offers.all_offers import find_offers
from stagewise.page.offers.offer import Offer
from stagewise.page.offers.spec_file import SpecFile
from stagewise.page.typed_changes import follow_typed
from stagewise.page.watch import Listing, Watch, stamp_of
from stagewise.problems import InputError, Problem
from stagewise.spec.decisions import AssumedDoubts, Decision, Log, Strayed
from stagewise.spec.decisions_file import decisions_path, read_log
from stagewise.spec.entered import entered_path
from stagewise.spec.study import Spec
from stagewise.study import Study
from stagewise.text.language import Language, language
from stagewise.today import CHANGES_WITH_THE_DAY, today

# For more tests at once, as when the decisions file is replaced, a new analysis is quicker.
_MOST_REVISED = 50
TestInAnalysis = tuple[str, str, str]
"""A test's analysis, subject and label."""


class Workspace:
    """The loaded study. Not for several threads at once, as matplotlib and WeasyPrint are not."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.spec: Spec | None = None
        self.problems: Sequence[Problem] = ()
        """Why there is no study."""
        self.postponed: Sequence[Offer] = ()
        """Where the spec fails as it stands: the offers that the study goes on without."""
        self.listing = Listing(self.path.parent)
        self._tried: dict[str, Any] = {}
        self._failure: Sequence[Problem] = ()
        self._offers: dict[tuple[str, str], list[Offer]] = {}
        self._reports: Reports | None = None
        """Of the last study that could be used."""
        self._watch = Watch(self.path, None)
        self._files_read: str | None = None
        self._linked_tests: set[TestInAnalysis] = set()
        self._sought_tests: set[TestInAnalysis] = set()
        """Those whose decisions hold tests with another id or label."""
        self._is_exact = True
        self._typed_read: object = None
        self._day_read = today()

    @property
    def reports(self) -> Reports:
        if self.problems or not self._reports:
            raise InputError(*self.problems)
        return self._reports

    @property
    def analysed(self) -> Analysed:
        return self.reports.analysed

    @property
    def study(self) -> Study:
        return self.analysed.study

    @property
    def last(self) -> Analysed | None:
        """The latest study that could be used."""
        return self._reports.analysed if self._reports else None

    def offers(self, say: Language) -> list[Offer]:
        """What has changed in the folder, and the spec does not yet read."""
        if (key := (self.listing.stamp(), say.code)) not in self._offers:
            self._offers = {key: []}
            with suppress(InputError):
                file, files = SpecFile(self.path), self.listing.files()
                self._offers[key] = find_offers(file, files, self.last, self._failure, say)
        return self._offers[key]

    def try_out(self, text: str) -> Analysed:
        """The study under other settings. Saving them then evaluates no test a second time."""
        analysed = analyse(self.path, self._earlier(), text)
        self._tried = analysed.memory.kept
        return analysed

    def _earlier(self) -> Analysed | None:
        if last := self.last:
            return replace(last, memory=replace(last.memory, kept=last.memory.kept | self._tried))
        return None

    def look_again(self) -> None:
        """After the page has saved the spec, which a look at many files would notice late."""
        self._files_read = None

    def version(self) -> str:
        """A stamp that changes whenever a file that the page shows does."""
        kept = stamp_of(decisions_path(self.path)), self._typed_now(), str(today())
        return digest(self._watch.files(), *kept)[:16]

    def inputs(self) -> object:
        """A stamp of all that the documents are made from, which approvals and mails are not."""
        decisions = [each.id for each in self.reports.log.in_force(Decision)]
        passing = [f.place for f in self.analysed.run.findings if f.code == CHANGES_WITH_THE_DAY]
        return self._watch.files(), decisions, passing

    def refresh(self) -> None:
        try:
            is_read = not self.problems and self._watch.files() == self._files_read
            is_read &= self._day_read == today()
            if not (is_read and self._revise(read_log(self.path)) and self._follow_typing()):
                self.load()
        except InputError as error:
            self.problems = error.problems

    def reload_if_approximate(self) -> None:
        """Reloads after a decision that bears on all tests, through the lab's day-to-day CV."""
        if not self._is_exact:
            self.load()

    def load(self) -> None:
        # Stamped before they are read, so that a file saved meanwhile is read again.
        stamp, self._typed_read = stamp_of(self.path), self._typed_now()
        self._day_read = today()
        self.spec, self._watch = None, Watch(self.path, None)
        self._offers, self._failure, self.postponed = {}, (), ()
        self.spec = load_spec(self.path)
        self._watch = Watch(self.path, self.spec)
        files = self._watch.files() if stamp == stamp_of(self.path) else None
        earlier, self._files_read = self._reports, None
        analysed = self._analyse()
        self._watch.named_files = analysed.study.named_files
        self._reports, self._tried = Reports(analysed, earlier), {}
        self.problems, self._files_read, self._is_exact = (), files, True
        self._note_links()

    def _note_links(self) -> None:
        self._linked_tests = set(_linked_tests(self.study))
        self._sought_tests = {
            _key(decision)
            for result in lactate_results(self.study.results).values()
            for test in chain.from_iterable(result.recorded.values())
            for decision in test.decisions
            if (decision.subject, decision.test) != test.key
        }

    def _analyse(self) -> Analysed:
        try:
            return analyse(self.path, self._earlier())
        except InputError as error:
            self._failure = error.problems
            if waiting := [offer for offer in self.offers(language()) if offer.meanwhile]:
                edits = {path: new for offer in waiting for path, new in offer.meanwhile.items()}
                with suppress(InputError):
                    analysed = analyse(self.path, self.last, SpecFile(self.path).edited(edits))
                    self.postponed = waiting
                    return analysed
            raise

    def _typed_now(self) -> object:
        return stamp_of(entered_path(self.path))

    def _follow_typing(self) -> bool:
        """Evaluates only the typed tests that differ. False where that is not enough."""
        if (stamp := self._typed_now()) == self._typed_read:
            return True
        if (changed := follow_typed(self.reports)) is None:
            return False
        self._typed_read = stamp
        if changed:
            self._note_links()
            self._offers = {}
            self._is_exact &= not _has_own_cv(self.study)
        return True

    def _revise(self, log: Log) -> bool:
        """Evaluates only the tests whose decisions differ. False where that is not enough."""
        if log is self.reports.log:
            return True
        study, changed = self.study, _changed(self.reports.log, log)
        assumed = (each.in_force(AssumedDoubts) for each in (self.reports.log, log))
        if len(changed) > _MOST_REVISED or ne(*assumed):
            return False
        for key, actions in changed.items():
            if "leave_out_test" in actions and key in self._linked_tests:
                return False
            # A limit also holds in the athlete's other analyses.
            if key in self._sought_tests or "heart_rate_limit" in actions:
                return False
            if not (result := _revised(study, key, actions, log)):
                return False
            study = replace(study, results={**study.results, key[0]: result})
            self._is_exact &= not _has_own_cv(study)
        analysed = replace(self.analysed, study=study) if changed else self.analysed
        self.reports.follow(analysed, log, [subject for _, subject, _ in changed])
        return True


def _has_own_cv(study: Study) -> bool:
    """Whether the day-to-day variation comes from the lab's tests, so that each bears on all."""
    given = (cv for each in step_analyses(study.spec).values() for cv in each.day_to_day.values())
    return any(isinstance(cv, str) for cv in given)


def _key(decision: Decision) -> TestInAnalysis:
    return decision.analysis, decision.subject, decision.test


def _changed(before: Log, after: Log) -> dict[TestInAnalysis, set[str]]:
    """The tests about which a decision was made or undone, with what those decisions did."""
    then, now = ({id(d): d for d in log.in_force(Decision)} for log in (before, after))
    changed: dict[TestInAnalysis, set[str]] = {}
    for decision in (then.get(each) or now[each] for each in then.keys() ^ now.keys()):
        changed.setdefault(_key(decision), set()).add(decision.did)
    return changed


def _linked_tests(study: Study) -> Iterator[TestInAnalysis]:
    """The tests whose leaving out may clear another, as a copy's does, or may have cleared one."""
    for name, result in lactate_results(study.results).items():
        for tests in result.recorded.values():
            for test in tests:
                if test.doubts or test.excluded is not None:
                    yield name, *test.key
                others = (other for doubt in test.doubts for other in doubt.unless_left_out)
                yield from ((name, *other) for other in others if isinstance(other, tuple))


def _revised(
    study: Study, key: TestInAnalysis, actions: set[str], log: Log
) -> LactateResult | None:
    """The analysis with this test decided anew. None where the data must be read again."""
    analysis, subject, label = key
    if not (result := lactate_results(study.results).get(analysis)):
        return None
    tests = {test.test: test for test in result.recorded.get(subject, ())}
    if not (test := tests.get(label)):
        return None
    if any(isinstance(decision, Strayed) for decision in test.decisions):
        return None
    # Which test a cart's file serves is settled among all of them.
    is_claimed = "leave_out_test" in actions and (result.carts or result.settings.reads_cart)
    if is_claimed or actions & {"cart", "cart_start"}:
        return None
    # Of a doubt that the spec's own exclusion ended, nothing is left to restore.
    if "restore" in actions and any(sample.excluded for sample in (test.undecided or test).samples):
        return None
    # Those made under an earlier id or label, which reading matched by their samples.
    matched = {decision.n for decision in test.decisions}
    decisions = log.decisions_for(analysis, list(study.spec.athlete_analyses))
    own = [decision for decision in decisions if decision.n in matched or _key(decision) == key]
    # An answer about who is who settles other tests too.
    shown = (name for decision in [*own, *test.decisions] for name in decision.shown or ())
    if "accept" in actions and any(name.split()[0] in ABOUT_PEOPLE for name in shown):
        return None
    settings = result.settings
    (tests[label],) = without_doubtful_values([decided(test, own, settings.unit)], settings)
    return revised(result, list(tests.values()))
