"""The review in words: the decisions that a tester has to make, and each test in numbers."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from stagewise.analysis.lactate.results import BY_HAND, TestResult, Threshold
from stagewise.data.steptests.logged import as_typed
from stagewise.data.steptests.recorded import Sample, StepTest
from stagewise.wording.lactate.changes import marked_load
from stagewise.wording.lactate.methods import curve_name, method_name
from stagewise.wording.lactate.names import lactate_finding, whose_test
from stagewise.wording.language import MISSING
from stagewise.wording.loads import Loads
from stagewise.wording.prose import TextTable


@dataclass(frozen=True)
class Decision:
    title: str
    findings: Sequence[tuple[str, str]]
    """Each finding's text and the cell that it points at."""
    exclude: str
    """Empty where no sample is to blame."""
    accept: str


def decision(result: TestResult, loads: Loads) -> Decision:
    test = result.test
    keys = f"subject: {_yaml(test.subject)}" + (f", test: {_yaml(test.test)}" if test.test else "")
    suspects = dict.fromkeys(_load(point.sample, loads) for point in result.points if point.suspect)
    why = _yaml(loads.say("say why"))
    exclude = f"exclude: [{{{keys}, intensity: [{', '.join(suspects)}], reason: {why}}}]"
    return Decision(
        title(test),
        [
            (lactate_finding(finding, loads), str(finding.place or ""))
            for finding in result.findings
            if finding.level != "note"
        ],
        exclude if suspects and "" not in suspects else "",
        f"accept: [{{{keys}}}]" if any(f.level == "review" for f in result.findings) else "",
    )


def _yaml(text: str) -> str:
    """JSON's quoted strings are YAML too."""
    plain = re.fullmatch(r"\w[\w .-]*\w|\w", text) and text.lower() != "null"
    return text if plain else json.dumps(text, ensure_ascii=False)


def _load(sample: Sample, loads: Loads) -> str:
    """As the spec takes it, so with a decimal point in any language."""
    if sample.intensity is None:
        return "rest" if sample.role == "rest" else ""
    return _yaml(as_typed(sample, loads.unit))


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


def ranked(result: TestResult) -> list[Threshold]:
    """The methods in the order of their answers, so that agreement shows as a straight run."""
    answers = (result.provisional or result.thresholds).values()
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
        for fit in result.fits
    ]
    return TextTable("fits", "", [say("Fit"), "R²", say("Residual SD")], rows)


def left_out_table(result: TestResult, loads: Loads) -> TextTable:
    """A threshold set by hand does not move, so it has no row."""
    say = loads.say
    rows = []
    for marker in ("lt1", "lt2"):
        whole = getattr(result, marker)
        moved = [getattr(without, marker) for without in result.left_out]
        if whole.low is not None and any(moved):
            shifts = [loads.shift(whole.intensity, at) if at else MISSING for at in moved]
            rows.append([say("{threshold} moves", threshold=marker.upper()), *shifts])
    stages = [loads.stage(without.intensity) for without in result.left_out]
    return TextTable("left-out", "", [say("Without stage"), *stages], rows)


def remarks(result: TestResult, loads: Loads) -> list[str]:
    """All that there is to say about a test, but for the private note."""
    say, test = loads.say, result.test
    lines = [lactate_finding(finding, loads) for finding in result.findings]
    lines += exclusions(test, loads)
    if test.accepted is not None:
        lines.append(f"{say('Accepted in the spec.')} {test.accepted}".strip())
    unanswered: dict[str, list[str]] = {}
    for threshold in (result.provisional or result.thresholds).values():
        if threshold.reason:
            reason = lactate_finding(threshold.reason, loads)
            unanswered.setdefault(reason, []).append(method_name(threshold.method, say))
    lines += [f"{say.join(methods, most=6)}: {reason}" for reason, methods in unanswered.items()]
    if result.lt1.method == BY_HAND or result.lt2.method == BY_HAND:
        lines.append(f"* {say('Set by the tester')}.")
    return lines


def exclusions(test: StepTest, loads: Loads) -> list[str]:
    say = loads.say
    if test.excluded:
        return [say("The whole test is excluded: {reason}", reason=test.excluded)]
    by_reason: dict[str, list[str]] = {}
    for sample in test.samples:
        if sample.excluded:
            name = loads.stage_with_unit(sample.intensity) if sample.intensity else say("Rest")
            by_reason.setdefault(sample.excluded, []).append(name)
    return [
        say("Excluded at {stages}: {reason}", stages=say.join(stages), reason=reason)
        for reason, stages in by_reason.items()
    ]
