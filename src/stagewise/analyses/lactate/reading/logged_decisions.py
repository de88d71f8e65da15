"""Puts the decisions file's entries on the tests, as long as their samples are still the same."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from stagewise.analyses.lactate.reading.recorded import Sample, StepTest
from stagewise.analyses.lactate.reading.values import as_load
from stagewise.data.cells import CellError
from stagewise.data.doubts import Doubt
from stagewise.data.table import label_key
from stagewise.problems import Problem
from stagewise.spec.decisions import Decision
from stagewise.spec.units import PACE_METRES

_BETWEEN = ", "


def as_typed(sample: Sample, unit: str) -> str:
    return sample.role if sample.intensity is None else typed_load(sample.intensity, unit)


def typed_load(intensity: float, unit: str) -> str:
    if unit in PACE_METRES:
        minutes, seconds = divmod(round(PACE_METRES[unit] / intensity, 1), 60)
        return f"{minutes:.0f}:{seconds:04.1f}".removesuffix(".0")
    return f"{intensity:g}"


def sample_names(test: StepTest, unit: str) -> list[str]:
    """Each sample as its load, lactate and heart rate: "200 3.1 158"."""
    seen: Counter[str] = Counter()
    names = []
    for sample in test.samples:
        lactate = "-" if sample.lactate is None else f"{'<' * sample.at_most}{sample.lactate:g}"
        pulse = "" if sample.heart_rate is None else f" {sample.heart_rate:g}"
        name = f"{as_typed(sample, unit)} {lactate}{pulse}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return names


def samples_text(test: StepTest, unit: str) -> str:
    return _BETWEEN.join(sample_names(test, unit))


def changed_samples(decision: Decision, test: StepTest, unit: str) -> tuple[list[str], list[str]]:
    """The samples that have gone since the decision, and those that have come."""
    then, now = decision.samples.split(_BETWEEN), sample_names(test, unit)
    return [name for name in then if name not in now], [name for name in now if name not in then]


def open_doubts(test: StepTest) -> tuple[str, ...]:
    """What an acceptance would settle, less the doubts that come and go with exclusions."""
    lasting = (doubt for doubt in test.doubts if doubt.holds and not doubt.unless_left_out)
    return tuple(sorted({doubt.cause for doubt in lasting if doubt.is_acceptable}))


def with_decisions(
    tests: Sequence[StepTest], decisions: Sequence[Decision], unit: str
) -> tuple[list[StepTest], list[Problem]]:
    """The tests, and a note on each decision whose test has left the data."""
    if not decisions:
        return list(tests), []
    finder = _TestFinder(tests, unit)
    own: dict[int, list[Decision]] = {}
    notes = []
    for decision in decisions:
        if (index := finder.find(decision)) is not None:
            own.setdefault(index, []).append(decision)
        elif decision.analysis:
            whose = " ".join(filter(None, [decision.subject, decision.test]))
            message = f"This decision is not applied, as the data no longer hold the test {whose}."
            notes.append(Problem(decision.place(), message))
    return [decided(t, own[i], unit) if i in own else t for i, t in enumerate(tests)], notes


class _TestFinder:
    """Finds a decision's test, also by its samples, since an id or date may be corrected."""

    def __init__(self, tests: Sequence[StepTest], unit: str) -> None:
        self._tests, self._unit = tests, unit
        self._by_subject: dict[str, list[int]] = {}
        self._by_samples: dict[str, int] = {}
        for index, test in enumerate(tests):
            self._by_subject.setdefault(label_key(test.subject), []).append(index)

    def find(self, decision: Decision) -> int | None:
        tests, unit = self._tests, self._unit
        own = self._by_subject.get(label_key(decision.subject), [])
        own = [index for index in own if tests[index].subject == decision.subject] or own
        if decision.analysis:
            for index in own:
                if label_key(tests[index].test) == label_key(decision.test):
                    return index
        if decision.samples.count(_BETWEEN) < 2:
            return None
        for index in own:
            if max(map(len, changed_samples(decision, tests[index], unit))) <= 1:
                return index
        if not self._by_samples:
            self._by_samples = {samples_text(test, unit): i for i, test in enumerate(tests)}
        return self._by_samples.get(decision.samples)


def decided(test: StepTest, decisions: Sequence[Decision], unit: str) -> StepTest:
    """Applies decisions to the test as the data and the spec give it, so it can be called anew."""
    test = plain = test.undecided or test
    outdated = []
    for decision in decisions_in_force(decisions):
        if cause := why_outdated(decision, plain, unit):
            message = (
                f"{cause} It is not applied. Run `stagewise serve`, and keep or undo it on this "
                "test's page."
            )
            outdated.append(Doubt("outdated_decision", Problem(decision.place(), message)))
        else:
            test = replace(test, **changes(decision, test, unit))
    return replace(
        test, doubts=(*plain.doubts, *outdated), undecided=plain, decisions=tuple(decisions)
    )


def topic_of(decision: Decision) -> str:
    """What a decision is about. A later one on the same topic takes its place."""
    return decision.sample or decision.did


def decisions_in_force(decisions: Iterable[Decision]) -> list[Decision]:
    return list({topic_of(decision): decision for decision in decisions}.values())


def why_outdated(decision: Decision, test: StepTest, unit: str) -> str | None:
    gone, new = changed_samples(decision, test, unit)
    if samples_text(test, unit) != decision.samples:
        return (
            "The samples have changed since this decision, from "
            f"{_BETWEEN.join(gone) or 'nothing'} to {_BETWEEN.join(new) or 'nothing'} (load, "
            "lactate and heart rate)."
        )
    then, now = (decision.subject, decision.test), (test.subject, test.test)
    if list(map(label_key, then)) != list(map(label_key, now)):
        return f"This decision was made when these samples stood under {' '.join(then).strip()}."
    if decision.did == "accept" and not set(open_doubts(test)) <= set(decision.doubts):
        return "A new doubt has arisen since this test was accepted."
    try:
        changes(decision, test, unit)
    except CellError as error:
        return str(error)
    return None


def changes(decision: Decision, test: StepTest, unit: str) -> dict[str, Any]:
    """The test's fields that the decision sets. Raises CellError where it does not fit."""
    match decision.did:
        case "accept":
            return {"accepted": decision.text}
        case "comment":
            return {"comment": decision.text or None}
        case "leave_out_test":
            return {"excluded": decision.text or "–"}
        case "lt1" | "lt2":
            load = as_load(decision.load, unit, None) if decision.load else None
            by_hand, method = f"{decision.did}_by_hand", f"{decision.did}_method"
            return {by_hand: load, method: decision.method or None}
        case "leave_out" | "restore":
            if decision.sample not in (names := sample_names(test, unit)):
                raise CellError(f"This test has no sample {decision.sample}.")
            reason = (decision.text or "–") if decision.did == "leave_out" else None
            samples = (
                replace(sample, excluded=reason) if name == decision.sample else sample
                for sample, name in zip(test.samples, names, strict=True)
            )
            return {"samples": tuple(samples)}
