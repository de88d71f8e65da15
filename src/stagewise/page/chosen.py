"""The test that a request names."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from stagewise.analyses.lactate.compute.analyse import LactateResult, lactate_results
from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.history import Record
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.reading.logged_decisions import decided, samples_text
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.page.workspace import Workspace
from stagewise.text.language import Language
from stagewise.text.loads import Loads


class RefusedError(Exception):
    """A request that cannot be met. The message is in the reader's language."""


@dataclass(frozen=True)
class ChosenTest:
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
        result = evaluate(replace(self.test, doubts=(), excluded=None), self.lactate.settings)
        points = (replace(point, suspect=point.sample.place in doubted) for point in result.points)
        return replace(result, points=tuple(points))

    @property
    def samples(self) -> str:
        return samples_text(self.test, self.loads.unit)


def chosen_test(workspace: Workspace, keys: Mapping[str, str], say: Language) -> ChosenTest:
    analysis, subject = keys.get("analysis", ""), keys.get("subject", "")
    if result := lactate_results(workspace.study.results).get(analysis):
        for at, record in enumerate(result.athletes.get(subject, ())):
            if record.result.test.test == keys.get("test", ""):
                return ChosenTest(analysis, result, subject, at, say)
    raise RefusedError(say("The data no longer hold this test."))
