"""Keeps, moves or undoes a decision that no longer fits its test, for the page and `decide`."""

from collections.abc import Iterator

from stagewise.analyses.lactate.compute.analyse import lactate_results
from stagewise.analyses.lactate.reading.logged_decisions import decided, why_outdated
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.reading.sample_names import sample_names, samples_text
from stagewise.spec.decisions import Decision, Log, LogEntry, Undo, topic_of
from stagewise.study import Study

Target = tuple[str, StepTest]
"""A test, after its analysis's name."""
_OF_THE_ENTRY = {"n", "id", "when", "by"}


def all_tests(study: Study) -> Iterator[Target]:
    for name, result in lactate_results(study.results).items():
        yield from ((name, test) for tests in result.recorded.values() for test in tests)


def unit_of(study: Study, analysis: str) -> str:
    return lactate_results(study.results)[analysis].settings.unit


def tests_that_wait(study: Study, decision: Decision) -> list[Target]:
    """The tests that the decision holds, since each might be the one that it was made about."""
    return [
        (name, test)
        for name, test in all_tests(study)
        for each in test.decisions
        if each.n == decision.n and why_outdated(each, test.undecided or test, unit_of(study, name))
    ]


def about_test(study: Study, target: Target, /, **values: object) -> Decision:
    """A decision about the test as it is now."""
    analysis, test = target
    own = lactate_results(study.results)[analysis].recorded[test.subject]
    where = {
        "analysis": analysis,
        "subject": test.subject,
        "test": test.test,
        "samples": samples_text(test.undecided or test, unit_of(study, analysis)),
        "other_tests": tuple(each.test for each in own if each.test != test.test),
    }
    return Decision.model_validate(values | where)


def renewed(study: Study, decision: Decision, target: Target) -> Decision | None:
    """The same decision about this test. None where the test lacks its sample.

    An acceptance still covers only what was shown when it was given.
    """
    unit = unit_of(study, target[0])
    test, kept = decided(target[1], (), unit), decision.model_dump(exclude=_OF_THE_ENTRY)
    if decision.sample:
        # It is the same sample if only its heart rate was corrected.
        reading = decision.sample.split()[:2]
        alike = [name for name in sample_names(test, unit) if name.split()[:2] == reading]
        kept["sample"] = alike[0] if len(alike) == 1 else decision.sample
    if decision.did == "accept" and samples_text(test, unit) != decision.samples:
        kept["shown"] = decision.shown or ()
    new = about_test(study, target, **kept)
    return None if why_outdated(new, test, unit) else new


def discarded(decision: Decision, log: Log) -> list[LogEntry]:
    """Undoes it with those that it took the place of, which would come back just as outdated."""

    def about(each: Decision) -> tuple[str, ...]:
        return each.analysis, each.subject, each.test, topic_of(each)

    decisions = log.in_force(Decision)
    meant = next((about(each) for each in decisions if each.n == decision.n), None)
    return [Undo(entry=d.n) for d in decisions if about(d) == meant and d.n <= decision.n]
