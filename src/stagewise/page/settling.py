"""Keeps, moves or undoes a decision that no longer fits its test, for the page and `decide`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from stagewise.analyses.lactate.compute.analyse import lactate_results
from stagewise.analyses.lactate.reading.logged_decisions import (
    decided,
    why_outdated,
)
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.reading.sample_names import sample_names, samples_text
from stagewise.build import analyse
from stagewise.data.table import label_key
from stagewise.output.decisions import add_entries
from stagewise.problems import InputError, Problem
from stagewise.spec.decisions import Decision, Log, LogEntry, SetAside, Undo, topic_of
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


def decide(
    spec: Path,
    keep: Sequence[int],
    undo: Sequence[int],
    set_aside: bool,
    subject: str | None,
    test: str | None,
) -> list[str]:
    """`stagewise decide`. Returns a line for each thing done."""
    study, done = analyse(spec).study, []

    def entries(log: Log) -> Iterator[LogEntry]:
        decisions = {decision.n: decision for decision in log.in_force(Decision)}
        for n in [*keep, *undo]:
            if not (old := decisions.pop(n, None)):
                message = f"No decision in force has the number {n}, or it is given twice."
                raise InputError(
                    Problem(None, f"{message} `stagewise check` names those in doubt.")
                )
            if n in undo:
                waits = tests_that_wait(study, old) or old in study.lost_decisions(log)
                yield from discarded(old, log) if waits else [Undo(entry=n)]
                done.append(f"Undid {n}: {old.did} for {old.subject} {old.test}".strip())
                continue
            if not (new := renewed(study, old, _target(study, old, subject, test))):
                message = f"Decision {n} does not fit that test. Give --undo {n}, and decide anew."
                raise InputError(Problem(old.place(), message))
            yield from [*discarded(old, log), new]
            done.append(f"Kept {n}: {new.did} for {new.subject} {new.test}".strip())
        if set_aside:
            lost = [each.id for each in study.unanswered_decisions(log) if each.n in decisions]
            yield from [SetAside(ids=tuple(lost))] if lost else []
            done.append(f"Set aside: {len(lost)}. They apply again if their tests come back.")

    add_entries(study.spec.path, entries)
    return done


def _target(study: Study, decision: Decision, subject: str | None, label: str | None) -> Target:
    def named(targets: Sequence[Target]) -> list[Target]:
        return [
            (name, test)
            for name, test in targets
            if subject is None or label_key(test.subject) == label_key(subject)
            if label is None or label_key(test.test) == label_key(label)
        ]

    found = named(tests_that_wait(study, decision))
    if subject and not found:
        found = named(list(all_tests(study)))
        found = [each for each in found if each[0] == decision.analysis] or found
    if len(found) != 1:
        choices = ", ".join(f"{test.subject} {test.test}".strip() for _, test in found[:10])
        message = f"Name one test in the data for decision {decision.n}, with --subject and --test."
        raise InputError(Problem(None, message + (f" Choose from: {choices}." if found else "")))
    return found[0]
