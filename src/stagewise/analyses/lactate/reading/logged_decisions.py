"""Puts the decisions file's entries on the tests, as long as their samples are still the same."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from stagewise.analyses.lactate.reading.likeness import TestFinder
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.reading.sample_names import (
    BETWEEN,
    changed_samples,
    sample_names,
    samples_text,
    typed_load,
)
from stagewise.analyses.lactate.reading.values import as_heart_rate_limit, as_load
from stagewise.data.cells import CellError, or_none
from stagewise.data.doubts import Doubt
from stagewise.data.table import label_key
from stagewise.data.times import as_duration
from stagewise.problems import Problem
from stagewise.spec.decisions import Decision, Strayed, topic_of

_BY_HAND = ("lt1_by_hand", "lt2_by_hand")


def with_decisions(
    tests: Sequence[StepTest], decisions: Sequence[Decision], unit: str
) -> tuple[list[StepTest], list[Problem]]:
    """The tests, and a note on each decision that overrides the sheet or the spec."""
    if not decisions:
        return list(tests), []
    finder = TestFinder(tests, unit)
    found: dict[object, list[int]] = {}
    own: dict[int, list[Decision]] = {}
    lost: list[Decision] = []
    for each in decisions:
        about = each.analysis, each.subject, each.test, each.samples, each.other_tests
        if about not in found:
            found[about] = finder.find(each)
        for index in found[about]:
            own.setdefault(index, []).append(each)
        if not (found[about] or isinstance(each, Strayed)):
            lost.append(each)
    tests, notes = _with_lost_limits(tests, lost), []
    tests = [decided(t, own[i], unit) if i in own else t for i, t in enumerate(tests)]
    for test in tests:
        for marker, load in overridden(test).items():
            message = (
                f"The sheet or spec gives {marker.upper()} as {typed_load(load, unit)}, but the "
                "decision on the page applies. Undo it there to use this value."
            )
            notes.append(Problem(test.place, message))
    return tests, notes


def _lower_limit(decision: Decision, test: StepTest) -> float | None:
    """The page can lower a limit that the sheet or the spec gives a test, and never raise it."""
    limits = or_none(as_heart_rate_limit, decision.text), test.heart_rate_limit
    return min((limit for limit in limits if limit is not None), default=None)


def _with_lost_limits(tests: Sequence[StepTest], lost: Iterable[Decision]) -> list[StepTest]:
    """A limit outlives the test at which it was set: the athlete's first remaining one takes it."""
    limits = {each.subject: each for each in lost if each.did == "heart_rate_limit"}
    return [
        replace(test, heart_rate_limit=_lower_limit(limits.pop(test.subject), test))
        if test.subject in limits
        else test
        for test in tests
    ]


def overridden(test: StepTest) -> dict[str, float]:
    """The thresholds from the sheet or the spec that a decision on the page has replaced."""
    return {
        field.removesuffix("_by_hand"): load
        for field in (_BY_HAND if test.undecided else ())
        if (load := getattr(test.undecided, field)) and load != getattr(test, field)
    }


def _whose(decision: Decision) -> str:
    return f"{decision.subject} {decision.test}".strip()


def decided(test: StepTest, decisions: Sequence[Decision], unit: str) -> StepTest:
    """Applies decisions to the test as the data and the spec give it, so it can be called anew."""
    test = plain = test.undecided or test
    outdated = []
    for decision in decisions_in_force(decisions):
        if cause := why_outdated(decision, plain, unit):
            message = (
                f"{cause} It ({decision.did}) is not applied. Keep, move or undo it on this test's "
                f"page, or run `stagewise decide SPEC` with --keep {decision.n} or --undo "
                f"{decision.n}."
            )
            outdated.append(Doubt("outdated_decision", Problem(decision.place(), message)))
        # While its test waits for a person, a limit must still hold for the later ones.
        if not cause or (decision.did == "heart_rate_limit" and decision.text[:1].isdigit()):
            test = replace(test, **changes(decision, test, unit))
    return replace(
        test, doubts=(*plain.doubts, *outdated), undecided=plain, decisions=tuple(decisions)
    )


def decisions_in_force(decisions: Iterable[Decision]) -> list[Decision]:
    return list({topic_of(decision): decision for decision in decisions}.values())


def why_outdated(decision: Decision, test: StepTest, unit: str) -> str | None:
    causes = ["This decision was made in another analysis."] * isinstance(decision, Strayed)
    then, now = (decision.subject, decision.test), (test.subject, test.test)
    if list(map(label_key, then)) != list(map(label_key, now)):
        causes.append(f"This decision was made about {_whose(decision)}, which may be this test.")
    if samples_text(test, unit) != decision.samples:
        gone, new = changed_samples(decision, test, unit)
        causes.append(
            "The samples have changed since this decision, from "
            f"{BETWEEN.join(gone) or 'nothing'} to {BETWEEN.join(new) or 'nothing'} (load, "
            "lactate and heart rate)."
        )
    if causes:
        return " ".join(causes)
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
        case "stop_reason":
            return {"stop_reason": decision.text or None}
        case "heart_rate_limit":
            return {"heart_rate_limit": _lower_limit(decision, test.undecided or test)}
        case "leave_out_test":
            return {"excluded": decision.text or "–"}
        case "lt1" | "lt2":
            load = as_load(decision.load, unit, None) if decision.load else None
            by_hand, method = f"{decision.did}_by_hand", f"{decision.did}_method"
            return {by_hand: load, method: decision.method or None}
        case "cart":
            return {"cart_file": decision.text}
        case "cart_start":
            return {"cart_start": as_duration(decision.text), "cart_breaths": decision.breaths}
        case "vt1" | "vt2":
            return {decision.did: as_load(decision.load, unit, None)}
        case "leave_out" | "restore":
            if decision.sample not in (names := sample_names(test, unit)):
                raise CellError(f"This test has no sample {decision.sample}.")
            reason = (decision.text or "–") if decision.did == "leave_out" else None
            samples = (
                replace(sample, excluded=reason) if name == decision.sample else sample
                for sample, name in zip(test.samples, names, strict=True)
            )
            return {"samples": tuple(samples)}
