"""The test that a request names."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from stagewise.analyses.lactate.compute.analyse import LactateResult, lactate_results
from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.history import Record
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.reading.acceptance import acceptance_of, doubt_names, not_covered
from stagewise.analyses.lactate.reading.logged_decisions import decided
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.reading.sample_names import samples_text
from stagewise.page.settling import about_test
from stagewise.page.workspace import Workspace
from stagewise.problems import Place
from stagewise.result import Finding
from stagewise.spec.decisions import Decision, Log
from stagewise.study import Study
from stagewise.text.language import Language
from stagewise.text.loads import Loads

TEST_KEYS = ("analysis", "subject", "test")


class RefusedError(Exception):
    """A request that cannot be met. The message is in the reader's language."""


@dataclass(frozen=True)
class ChosenTest:
    study: Study
    log: Log
    analysis: str
    lactate: LactateResult
    subject: str
    at: int
    say: Language

    @property
    def records(self) -> tuple[Record, ...]:
        return self.lactate.athletes[self.subject]

    @property
    def record(self) -> Record:
        return self.records[self.at]

    @property
    def keys(self) -> dict[str, str]:
        return {"analysis": self.analysis, "subject": self.subject, "test": self.test.test}

    @property
    def loads(self) -> Loads:
        return Loads(self.lactate.settings.unit, self.say)

    @cached_property
    def test(self) -> StepTest:
        """The test with its values, also where a doubt keeps them from every document."""
        label = self.record.result.test.test
        test = next(each for each in self.lactate.recorded[self.subject] if each.test == label)
        return decided(test, test.decisions, self.loads.unit)

    @cached_property
    def shown(self) -> TestResult:
        """The result whose samples and curve the page draws."""
        result = self.record.result
        if not result.test.is_held:
            return result
        doubted = {place for doubt in result.test.doubts for place in doubt.unless_left_out}
        result = evaluate(
            replace(self.test, doubts=(), excluded=None, accepted=None), self.lactate.settings
        )
        points = (replace(p, suspect=p.suspect or p.sample.place in doubted) for p in result.points)
        return replace(result, points=tuple(points))

    @property
    def target(self) -> tuple[str, StepTest]:
        return self.analysis, self.test

    @cached_property
    def hidden_findings(self) -> list[Finding]:
        """What is wrong with the samples of a test that something else holds already."""
        result = self.record.result
        waiting = [each for each in self.shown.findings if each.level == "review"]
        if acceptance := acceptance_of(self.test):
            waiting = not_covered(waiting, acceptance)
        return [f for f in waiting if f not in result.findings] if result.test.is_held else []

    @property
    def open_doubts(self) -> list[str]:
        """The names of the doubts on the screen, which an acceptance would cover."""
        findings = [*self.record.result.findings, *self.hidden_findings]
        return doubt_names(each for each in findings if each.level == "review")

    @property
    def look_alike(self) -> tuple[str, str] | None:
        """The id that may be misspelt and the usual one, where the test is held for that."""
        for doubt in self.record.result.test.doubts:
            if doubt.cause == "similar_id" and doubt.people:
                odd, usual = doubt.people
                others = (key[0] for key in doubt.unless_left_out if not isinstance(key, Place))
                return (odd, usual) if next(others, self.subject) == odd else (usual, odd)
        return None

    @property
    def samples(self) -> str:
        return samples_text(self.test, self.loads.unit)

    def decision(self, did: str, **values: object) -> Decision:
        return about_test(self.study, self.target, did=did, **values)


def chosen_test(workspace: Workspace, keys: Mapping[str, str], say: Language) -> ChosenTest:
    analysis, subject = keys.get("analysis", ""), keys.get("subject", "")
    if result := lactate_results(workspace.study.results).get(analysis):
        for at, record in enumerate(result.athletes.get(subject, ())):
            if record.result.test.test == keys.get("test", ""):
                return ChosenTest(
                    workspace.study, workspace.reports.log, analysis, result, subject, at, say
                )
    raise RefusedError(say("The data no longer hold this test."))
