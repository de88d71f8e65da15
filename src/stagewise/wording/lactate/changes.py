"""Changes between an athlete's tests, in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from stagewise.analysis.lactate.history import MARKERS, Change, Comparison, Record, marker_value
from stagewise.analysis.lactate.results import BY_HAND, TestResult
from stagewise.messages import translatable
from stagewise.wording.lactate.names import lactate_finding, test_name
from stagewise.wording.language import MISSING, Language
from stagewise.wording.loads import Loads
from stagewise.wording.prose import TextTable

_MOST_TESTS = 6
# By verdict, and by whether the threshold rose.
_VERDICTS = {
    ("clear", True): translatable("Clear gain"),
    ("clear", False): translatable("Clear drop"),
    ("likely", True): translatable("Likely gain"),
    ("likely", False): translatable("Likely drop"),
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
    ("likely", True): translatable("probably a real gain"),
    ("likely", False): translatable("probably a real drop"),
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
    tests: TextTable


def marker_name(marker: str, say: Language) -> str:
    return say("Peak") if marker == "peak" else marker.upper()


def difference(change: Change, loads: Loads) -> str:
    """With the percentage, which for a pace is that of speed: "+12 W (+4.4%)"."""
    amount = loads.add_unit(loads.shift(change.before, change.after))
    return f"{amount} ({loads.say.percent(change.percent, 1, signed=True)})"


def verdict(change: Change, say: Language) -> str:
    if change.verdict is None:
        return ""
    if change.verdict == "ordinary":
        return say("Within day-to-day variation")
    return say(_VERDICTS[change.verdict, change.percent > 0])


def change_sentences(record: Record, loads: Loads) -> str:
    """The change since the first test where it is clear, then that since the previous one."""
    say, protocols_differ = loads.say, False
    sentences = []
    for comparison in reversed(record.comparisons):
        change = comparison.changes.get("lt2") or comparison.changes.get("lt1")
        is_previous = comparison is record.previous
        if not change or not (is_previous or change.verdict == "clear"):
            continue
        values = {
            "threshold": change.marker.upper(),
            "before": loads.with_unit(change.before),
            "after": loads.with_unit(change.after),
        }
        if change.verdict in ("clear", "likely"):
            judged = say(_IN_A_SENTENCE[change.verdict, change.percent > 0])
            message = _SINCE_PREVIOUS if is_previous else _SINCE_FIRST
            sentences.append(say(message, verdict=judged, **values))
        else:
            sentences.append(say("At your previous test, {threshold} was {before}.", **values))
        if change.verdict == "ordinary":
            sentences.append(say("So small a difference cannot be told from a good or bad day."))
        protocols_differ |= bool(comparison.protocol)
    if protocols_differ:
        sentences.append(say("The tests followed different protocols, so compare with care."))
    return " ".join(sentences)


def history(record: Record, usable: Sequence[TestResult], loads: Loads) -> History:
    """`usable` holds the tests with a result, up to and including this one."""
    say = loads.say
    headings = [
        translatable("Since the previous test ({test})"),
        translatable("Since the first test ({test})"),
    ]
    comparisons = list(zip(headings, record.comparisons, strict=False))
    rows = [
        ChangeRow(
            marker_name(marker, say),
            loads.with_unit(marker_value(record.result, marker)),
            [_cell(comparison.changes.get(marker), loads) for _, comparison in comparisons],
        )
        for marker in MARKERS
    ]
    return History(
        [say(heading, test=test_name(c.earlier.test, say)) for heading, c in comparisons],
        rows if comparisons else [],
        _variation(record.comparisons, loads),
        _protocol_notices(record.comparisons, loads),
        _tests_table(usable, loads),
    )


def _protocol_notices(comparisons: Sequence[Comparison], loads: Loads) -> list[str]:
    say = loads.say
    tests: dict[str, list[str]] = {}
    for each in comparisons:
        if differences := " ".join(lactate_finding(finding, loads) for finding in each.protocol):
            tests.setdefault(differences, []).append(test_name(each.earlier.test, say))
    return [
        f"{say('The protocol differs from that of {test}.', test=say.join(names))} {differences}"
        for differences, names in tests.items()
    ]


def _cell(change: Change | None, loads: Loads) -> ChangeCell:
    if change is None:
        return ChangeCell(MISSING, "", False)
    notable = change.verdict in ("clear", "likely")
    return ChangeCell(difference(change, loads), verdict(change, loads.say), notable)


def _variation(comparisons: Sequence[Comparison], loads: Loads) -> str:
    say = loads.say
    known = {m: c.variation for each in comparisons for m, c in each.changes.items() if c.variation}
    sentences = [
        say(
            "For {threshold}, changes of over {likely} are probably real, and of over {clear} "
            "clearly so; it varies by about {cv} from day to day.",
            threshold=marker.upper(),
            cv=say.percent(variation.cv, 1),
            likely=say.percent(variation.likely, 1),
            clear=say.percent(variation.clear, 1),
        )
        for marker, variation in sorted(known.items())
    ]
    sources = {
        "lab": translatable("The variation of {thresholds} is this lab's own figure."),
        "published": translatable(
            "The variation of {thresholds} is borrowed from repeated tests of cyclists "
            "(Heuberger et al. 2018)."
        ),
    }
    for source, message in sources.items():
        if markers := sorted(m.upper() for m, each in known.items() if each.source == source):
            sentences.append(say(message, thresholds=say.join(markers)))
    sentences.append(say("Where the variation is not known, a change is not judged."))
    sentences.append(say("Changes are worked out before rounding."))
    if loads.is_pace:
        sentences.append(say("Percentages refer to speed."))
    return " ".join(sentences)


def marked_load(result: TestResult, marker: str, loads: Loads) -> str:
    """LT1 or LT2, with an asterisk where the tester set it."""
    threshold = getattr(result, marker)
    by_hand = threshold.method == BY_HAND and threshold.intensity
    return loads.number(threshold.intensity) + ("*" if by_hand else "")


def by_hand_note(rows: Sequence[Sequence[str]], say: Language) -> str:
    starred = any(cell.endswith("*") for row in rows for cell in row[1:])
    return f"* {say('Set by the tester')}." if starred else ""


def _tests_table(usable: Sequence[TestResult], loads: Loads) -> TextTable:
    say = loads.say
    shown = usable if len(usable) <= _MOST_TESTS else [usable[0], *usable[1 - _MOST_TESTS :]]
    columns = {
        loads.titled("LT1"): [marked_load(r, "lt1", loads) for r in shown],
        say("Heart rate at LT1"): [say.number(r.lt1.heart_rate) for r in shown],
        loads.titled("LT2"): [marked_load(r, "lt2", loads) for r in shown],
        say("Heart rate at LT2"): [say.number(r.lt2.heart_rate) for r in shown],
        loads.titled(say("Peak")): [loads.number(r.peak) for r in shown],
        say("Mass (kg)"): [say.number(r.test.mass, 1) for r in shown],
    }
    names = {say("Test"): [test_name(result.test, say) for result in shown]}
    table = TextTable.of_columns("tests", say("Your tests"), names, columns)
    notes = [by_hand_note(table.rows, say)]
    if len(shown) < len(usable):
        notes.append(say("Of {n} tests, the first and the latest few are listed.", n=len(usable)))
    return table.with_notes(*notes)
