"""The review in words: each test in numbers."""

import math

from stagewise.analyses.lactate.compute.results import TestResult, Threshold
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.wording.changes import asterisk_note, marked_load
from stagewise.analyses.lactate.wording.findings import for_review, lactate_finding
from stagewise.analyses.lactate.wording.methods import curve_name, method_name
from stagewise.analyses.lactate.wording.names import whose_test
from stagewise.text.language import MISSING
from stagewise.text.loads import Loads
from stagewise.text.prose import TextTable


def title(test: StepTest) -> str:
    return whose_test(test.subject, test.test) + (f" · {test.name}" if test.name else "")


def outcome(result: TestResult, loads: Loads) -> str:
    say = loads.say
    if result.status == "review":
        return say("Awaits review. The values shown are provisional.")
    parts = [
        f"{marker.upper()} {loads.add_unit(marked_load(result, marker, loads))}"
        for marker in ("lt1", "lt2")
    ]
    return " · ".join([*parts, *([curve_name(result.curve.name, say)] if result.curve else [])])


def one_line(result: TestResult, loads: Loads) -> tuple[str, str]:
    """A test's name, and its thresholds or why it has none."""
    say = loads.say
    without_thresholds = {
        "review": say("Awaits review"),
        "absent": say("Absent: no samples"),
        "excluded": say("Excluded"),
    }
    return title(result.test), without_thresholds.get(result.status) or outcome(result, loads)


def ranked(result: TestResult) -> list[Threshold]:
    """The methods in the order of their answers, so that agreement shows as a straight run."""
    answers = (result.details.provisional or result.thresholds).values()
    return sorted(answers, key=lambda answer: answer.intensity or math.inf)


def method_rows(result: TestResult, chosen: tuple[str, str], loads: Loads) -> list[dict[str, str]]:
    marks = dict(zip(chosen, ("lt1", "lt2"), strict=True))
    return [
        {
            "name": method_name(answer.method, loads.say),
            "value": loads.number(answer.intensity),
            "marks": marks.get(answer.method, ""),
        }
        for answer in ranked(result)
    ]


def fits_table(result: TestResult, loads: Loads) -> TextTable:
    say = loads.say
    rows = [
        [
            curve_name(fit.curve, say),
            say.number(fit.r2, 3),
            say.number(fit.residual_sd, 2) if fit.residual_df else say("exact fit"),
        ]
        for fit in result.details.fits
    ]
    return TextTable("fits", "", [say("Fit"), "R²", say("Residual SD")], rows)


def left_out_table(result: TestResult, loads: Loads) -> TextTable:
    """How far LT1 and LT2 move without each stage. One set by hand has no row."""
    say = loads.say
    rows = []
    for marker in ("lt1", "lt2"):
        whole = getattr(result, marker)
        moved = [getattr(without, marker) for without in result.details.left_out]
        if whole.low is not None and any(moved):
            shifts = [loads.shift(whole.intensity, at) if at else MISSING for at in moved]
            rows.append([say("{threshold} moves", threshold=marker.upper()), *shifts])
    stages = [loads.stage(without.intensity) for without in result.details.left_out]
    return TextTable("left-out", "", [say("Without stage"), *stages], rows)


def remarks(result: TestResult, loads: Loads) -> list[str]:
    """All that there is to say about a test, but for the private note."""
    say, test = loads.say, result.test
    lines = [for_review(finding, loads) for finding in result.findings]
    lines += exclusions(test, loads)
    if test.accepted is not None:
        lines.append(f"{say('Accepted.')} {test.accepted}".strip())
    unanswered: dict[str, list[str]] = {}
    for threshold in (result.details.provisional or result.thresholds).values():
        if threshold.reason:
            reason = lactate_finding(threshold.reason, loads)
            unanswered.setdefault(reason, []).append(method_name(threshold.method, say))
    lines += [f"{say.join(methods, most=6)}: {reason}" for reason, methods in unanswered.items()]
    return [*lines, *filter(None, [asterisk_note([result], say)])]


def exclusions(test: StepTest, loads: Loads) -> list[str]:
    say = loads.say
    if test.excluded:
        return [say("The whole test is excluded: {reason}", reason=test.excluded)]
    by_reason: dict[str, list[str]] = {}
    for sample in test.samples:
        if sample.excluded:
            name = loads.stage_with_unit(sample.intensity)
            if sample.role != "stage":
                name = say("Rest") if sample.role == "rest" else say("After the test")
            by_reason.setdefault(sample.excluded, []).append(name)
    return [
        say("Excluded at {stages}: {reason}", stages=say.join(at), reason=reason.rstrip(".") + ".")
        for reason, at in by_reason.items()
    ]
