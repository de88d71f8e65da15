"""Changes between an athlete's tests, in words."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from stagewise.analyses.lactate.compute.history import (
    MARKERS,
    Change,
    Comparison,
    Marker,
    Record,
    first_and_latest,
    marker_value,
)
from stagewise.analyses.lactate.compute.results import BY_HAND, TestResult, Threshold
from stagewise.analyses.lactate.compute.variation import Variation
from stagewise.analyses.lactate.compute.zoning import Zoning
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.analyses.lactate.wording.names import test_name
from stagewise.analyses.lactate.wording.record_findings import CAUTIONS
from stagewise.messages import translatable
from stagewise.result import Finding
from stagewise.text.language import MISSING, NBSP, Language
from stagewise.text.loads import Loads
from stagewise.text.prose import TextTable

_MOST_TESTS = 6
_BEYOND = f"{NBSP}†"
# By verdict, and by whether the threshold rose.
_VERDICTS = {
    ("clear", True): translatable("Clear gain"),
    ("clear", False): translatable("Clear drop"),
    ("likely", True): translatable("Possible gain"),
    ("likely", False): translatable("Possible drop"),
}
_SINCE_PREVIOUS = translatable(
    "Since your previous test, {threshold} has gone from {before} to {after}: {verdict}."
)
_SINCE_FIRST = translatable(
    "Since your first test, {threshold} has gone from {before} to {after}: {verdict}."
)
_IN_A_SENTENCE = {
    ("clear", True): translatable("a clear gain"),
    ("clear", False): translatable("a clear drop"),
    ("likely", True): translatable("possibly a gain"),
    ("likely", False): translatable("possibly a drop"),
}
# Up to the SD between real tests, a difference is stated and given no cause.
_SAME_BEATS, _USUAL_BEATS = 3.5, 8
# By whether it rose.
_HEART_RATE = {
    False: translatable(
        "At the same load, your heart rate was on average {beats} beats lower than at your "
        "previous test. Better fitness does that, but so can fatigue."
    ),
    True: translatable(
        "At the same load, your heart rate was on average {beats} beats higher than at your "
        "previous test. Heat, stress, illness or less training can do that."
    ),
}
CV_SOURCES = {
    "lab": translatable("the lab's own figure"),
    "heuberger": translatable("Heuberger et al. 2018, in cyclists"),
    "lactater": translatable("the R package lactater, in cyclists"),
    "dublin": translatable("estimated from other athletes' retests in the data of Donne et al."),
}


@dataclass(frozen=True)
class ChangeCell:
    amount: str
    verdict: str
    notable: bool


@dataclass(frozen=True)
class ChangeRow:
    name: str
    now: str
    cells: Sequence[ChangeCell]


@dataclass(frozen=True)
class History:
    headings: Sequence[str]
    changes: Sequence[ChangeRow]
    variation: str
    protocol: Sequence[str]
    heart_rate: str
    tests: TextTable


def peak_name(results: Iterable[TestResult], say: Language) -> str:
    """ "Peak" if all tests went on to exhaustion, else "Highest stage"."""
    return say("Peak") if all(result.is_maximal for result in results) else say("Highest stage")


def difference(change: Change, loads: Loads) -> str:
    """The change between the printed values, with its percentage: of speed, for a pace."""
    amount = loads.add_unit(loads.shift(change.before, change.after))
    before, after = loads.printed(change.before), loads.printed(change.after)
    percent = 100 * (after / before - 1) if before else None
    return f"{amount} ({loads.say.percent(percent, 1, signed=True)})"


def verdict(change: Change, say: Language) -> str:
    if change.verdict is None:
        return ""
    if change.verdict == "doubtful":
        return say("Cannot be compared")
    if change.verdict == "ordinary":
        return (
            say("Too uncertain to call") if change.is_vague else say("Within day-to-day variation")
        )
    return say(_VERDICTS[change.verdict, change.percent > 0])


def change_sentences(record: Record, loads: Loads) -> str:
    """The change since the first test where it is clear, then that since the previous one."""
    say, protocols_differ = loads.say, False
    sentences: list[str] = []
    for comparison in reversed(record.comparisons):
        change = comparison.main_change
        is_previous = comparison is record.previous
        if not change or not (is_previous or change.verdict == "clear"):
            continue
        values = {
            "threshold": change.marker.upper(),
            "before": loads.with_unit(change.before),
            "after": loads.with_unit(change.after),
        }
        if sentences and change.verdict == "ordinary" and not record.alarms:
            # Beside a clear change since the first test, words on chance would seem to undo it.
            sentences.append(
                say("Since your previous test ({before}), there is no clear change.", **values)
            )
            protocols_differ |= bool(comparison.protocol)
            continue
        if change.verdict in ("clear", "likely"):
            judged = say(_IN_A_SENTENCE[change.verdict, change.percent > 0])
            message = _SINCE_PREVIOUS if is_previous else _SINCE_FIRST
            sentences.append(say(message, verdict=judged, **values))
        elif values["before"] == values["after"]:
            sentences.append(say("{threshold} is the same as at your previous test.", **values))
        elif change.verdict is None or record.alarms:
            message = translatable(
                "Since your previous test, {threshold} has gone from {before} to {after}."
            )
            sentences.append(say(message, **values))
        else:
            sentences.append(say("At your previous test, {threshold} was {before}.", **values))
        if change.doubt:
            sentences.append(say("The two tests cannot be compared."))
        elif len(sentences) == 1 and not record.alarms and values["before"] != values["after"]:
            sentences += _about_chance(change, say)
        protocols_differ |= bool(comparison.protocol) and not change.doubt
    if protocols_differ:
        sentences.append(say("The tests were not done alike, so compare with care."))
    return " ".join(sentences)


def _about_chance(change: Change, say: Language) -> list[str]:
    if change.is_vague:
        return [say("The samples fix it too loosely to tell whether it has changed.")]
    if change.verdict == "likely":
        return [say("Chance alone does this in about one pair of tests in four.")]
    if change.verdict == "ordinary":
        return [say("A good or bad day can make this much difference.")]
    return [] if change.verdict else [say("Part of that may be chance.")]


def doubts(record: Record, loads: Loads) -> str:
    """Why this test cannot be compared with the previous one."""
    found = record.previous.doubts if record.previous else []
    return " ".join(lactate_finding(doubt, loads) for doubt in found)


def history(
    record: Record,
    usable: Sequence[TestResult],
    count: int,
    loads: Loads,
    told: Sequence[Finding] = (),
) -> History:
    """An athlete's history in words. `usable`: the tests with a result so far, of `count`.

    `told`: the doubts that the first page explains.
    """
    say = loads.say
    headings = [
        translatable("Since the previous test ({test})"),
        translatable("Since the first test ({test})"),
    ]
    comparisons = list(zip(headings, record.comparisons, strict=False))
    compared = [record.result, *(comparison.earlier for comparison in record.comparisons)]
    rows = [
        ChangeRow(
            peak_name(compared, say) if marker == "peak" else marker.upper(),
            loads.with_unit(now) + _beyond(record.zoning, now),
            [_cell(comparison.changes.get(marker), loads) for _, comparison in comparisons],
        )
        for marker in MARKERS
        for now in [marker_value(record.result, marker)]
    ]
    return History(
        [say(heading, test=test_name(c.earlier.test, say)) for heading, c in comparisons],
        rows if comparisons else [],
        _variation(record.comparisons, loads) if comparisons else "",
        _protocol_notices(record.comparisons, told, loads),
        _heart_rate(record.heart_rate_shift, say),
        _tests_table(usable, count, record.zoning, loads),
    )


def _beyond(zoning: Zoning, load: float | None) -> str:
    """The mark of a load that lies beyond the athlete's present limit."""
    return _BEYOND if load and not zoning.allows(load) else ""


def _protocol_notices(
    comparisons: Sequence[Comparison], told: Sequence[Finding], loads: Loads
) -> list[str]:
    say = loads.say
    tests: dict[str, list[str]] = {}
    for each in comparisons:
        explained = any(doubt.code.endswith("_stages") for doubt in each.doubts)
        others = [f for f in each.protocol if not (explained and f.code == "other_stage_length")]
        untold = [finding for finding in [*each.doubts, *others] if finding not in told]
        if text := " ".join(lactate_finding(finding, loads) for finding in untold):
            tests.setdefault(text, []).append(test_name(each.earlier.test, say))
    return [
        f"{say('Compared with {test}:', test=say.join(names))} {text}"
        for text, names in tests.items()
    ]


def _heart_rate(shift: float | None, say: Language) -> str:
    if shift is None:
        return ""
    if abs(shift) < _SAME_BEATS:
        return say("At the same load, your heart rate was about the same as at your previous test.")
    if abs(shift) < _USUAL_BEATS:
        code = "heart_rate_far_higher" if shift > 0 else "heart_rate_far_lower"
        return say(CAUTIONS[code], beats=say.number(abs(shift)))
    return say(_HEART_RATE[shift > 0], beats=say.number(abs(shift)))


def _cell(change: Change | None, loads: Loads) -> ChangeCell:
    if change is None:
        return ChangeCell(MISSING, "", False)
    return ChangeCell(
        difference(change, loads), verdict(change, loads.say), change.verdict == "clear"
    )


def _variation(comparisons: Sequence[Comparison], loads: Loads) -> str:
    say = loads.say
    changes = [c for each in comparisons for c in each.changes.values() if c.marker != "peak"]
    known = {change.marker: change.variation for change in changes if change.variation}
    sentences = []
    if known:
        sentences.append(
            say(
                "No two tests come out quite alike. A possible change is larger than their usual "
                "difference, and a clear one twice as large. This allows for good and bad days: "
                "{figures}.",
                figures=say.join(_credited(known, say)),
            )
        )
    if any(not change.variation for change in changes):
        sentences.append(
            say("Where day-to-day variation is not known, no change is called a gain or a drop.")
        )
    if loads.is_pace:
        sentences.append(say("Percentages refer to speed."))
    return " ".join(sentences)


def _credited(known: Mapping[Marker, Variation], say: Language) -> Iterator[str]:
    """Each threshold's figure. A source that they share stands once, after the last."""
    shares_source = len({variation.credit for variation in known.values()}) == 1
    for marker, each in sorted(known.items()):
        figure = say("{cv} for {threshold}", cv=say.percent(each.cv, 1), threshold=marker.upper())
        is_credited_later = shares_source and marker != max(known)
        yield figure if is_credited_later else f"{figure} ({say(CV_SOURCES[each.credit])})"


def marked_load(result: TestResult, marker: str, loads: Loads) -> str:
    """LT1 or LT2, with an asterisk where the tester set it."""
    threshold = getattr(result, marker)
    return loads.number(threshold.intensity) + ("*" if _is_set_by_hand(threshold) else "")


def asterisk_note(results: Iterable[TestResult], say: Language) -> str:
    """What the asterisk of `marked_load` means, if any of these has one."""
    anchors = (threshold for result in results for threshold in result.anchors.values())
    return f"* {say('Set by the tester')}." if any(map(_is_set_by_hand, anchors)) else ""


def _is_set_by_hand(threshold: Threshold) -> bool:
    return threshold.method == BY_HAND and threshold.intensity is not None


def _tests_table(
    usable: Sequence[TestResult], count: int, zoning: Zoning, loads: Loads
) -> TextTable:
    say = loads.say
    shown = first_and_latest(usable, _MOST_TESTS)
    highest = (zoning.limit and zoning.limit.heart_rate) or math.inf

    def load(result: TestResult, marker: Marker) -> str:
        value = marker_value(result, marker)
        text = loads.number(value) if marker == "peak" else marked_load(result, marker, loads)
        return text + _beyond(zoning, value)

    def rate(threshold: Threshold) -> str:
        is_over = round(threshold.heart_rate or 0) > highest
        return say.number(threshold.heart_rate) + _BEYOND * is_over

    columns = {
        loads.titled("LT1"): [load(r, "lt1") for r in shown],
        say("LT1 (bpm)"): [rate(r.lt1) for r in shown],
        loads.titled("LT2"): [load(r, "lt2") for r in shown],
        say("LT2 (bpm)"): [rate(r.lt2) for r in shown],
        loads.titled(peak_name(shown, say)): [load(r, "peak") for r in shown],
        say("Mass (kg)"): [say.number(r.test.mass, 1) for r in shown],
    }
    names = {say("Test"): [test_name(result.test, say) for result in shown]}
    table = TextTable.of_columns("tests", say("Your tests"), names, columns)
    notes = [asterisk_note(shown, say)]
    if any(_BEYOND in cell for cells in columns.values() for cell in cells):
        notes.append(f"† {say('Beyond your limit: not for training')}.")
    if len(shown) < count:
        notes.append(say("Of {n} tests, the first and the latest few are listed.", n=count))
    return table.with_notes(*notes)
