"""The coach's sheet in words. Its numbers are those of the athletes' own reports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.history import Change, Record
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.compute.zoning import Zoning
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording.cautions import accepted_concerns
from stagewise.analyses.lactate.wording.changes import asterisk_note, marked_load, verdict
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.analyses.lactate.wording.gaps import has_own_method, own_method_heading
from stagewise.analyses.lactate.wording.methods import method_name
from stagewise.analyses.lactate.wording.names import stroke_name, test_name
from stagewise.analyses.lactate.wording.zones import ZoneRow, zone_basis, zone_names, zone_rows
from stagewise.data.cells import natural_key
from stagewise.text.language import MISSING, Language
from stagewise.text.loads import Loads

Lines = tuple[str, str]
"""A cell: what is read first, and a smaller line below it."""


@dataclass(frozen=True)
class Member:
    """An athlete with their latest test."""

    name: str
    group: str
    record: Record
    has_conditions: bool = False
    """Their tests are conditions, which are not compared as a course."""

    @property
    def result(self) -> TestResult:
        return self.record.result

    @property
    def change(self) -> Change | None:
        """Since the previous test."""
        return self.record.previous.main_change if self.record.previous else None


@dataclass(frozen=True)
class SheetRow:
    athlete: Lines
    thresholds: Sequence[Lines] = ()
    change: Lines = ("", "")
    notable: bool = False
    zones: Sequence[Lines] = ()
    remark: str = ""
    """Stands in place of the zones or, without thresholds, of all numbers."""


def members(result: LactateResult) -> list[Member]:
    """The athletes with their latest tests, by group and then by name."""
    design, found = result.design, []
    for (subject, records), latest in zip(result.athletes.items(), result.latest, strict=True):
        if subject not in design.unknown and latest.result.status != "excluded":
            names = [record.result.test.name for record in records if record.result.test.name]
            name, group = names[-1] if names else subject, design.cell(latest.result)[0]
            found.append(Member(name, group, latest, design.are_conditions))
    rank = {group: index for index, group in enumerate(design.groups)}
    return sorted(found, key=lambda member: (rank[member.group], natural_key(member.name)))


def zone_unit(settings: LactateSettings, loads: Loads) -> Loads:
    """The unit of the sheet's zones: a pace, where the loads are speeds."""
    second = loads.pace_beside(settings.sport)
    return second if second and second.is_pace and loads.unit != "W" else loads


def sheet_rows(squad: Sequence[Member], settings: LactateSettings, loads: Loads) -> list[SheetRow]:
    count = len(zone_names(settings, loads.say))
    return [_row(member, count, settings, loads) for member in squad]


def _row(member: Member, zone_count: int, settings: LactateSettings, loads: Loads) -> SheetRow:
    say, result, zoning = loads.say, member.result, member.record.zoning
    subject = result.test.subject if result.test.subject != member.name else ""
    parts = [subject, member.group, stroke_name(result.test, say), test_name(result.test, say)]
    about = " · ".join(filter(None, [*parts, caution(member.record, say)]))
    if result.status != "ok":
        return SheetRow((member.name, about), remark=no_result(result, say))
    zones = [(MISSING, "")] * zone_count
    for zone in zone_rows(zoning, settings, zone_unit(settings, loads)):
        rate = "" if zone.heart_rate == MISSING else zone.heart_rate
        rate = f"({rate})" if zone.number in zoning.narrow else rate
        if has_splits(settings):
            rate = _split_and_rate(zone, rate, zoning)
        zones[zone.number - 1] = (zone.load, rate)
    change = member.change
    return SheetRow(
        (member.name, about),
        [_threshold(member.record, marker, settings, loads) for marker in ("lt1", "lt2")],
        _change(member, loads),
        bool(change and change.verdict == "clear"),
        zones,
        lactate_finding(zoning.reason, loads) if zoning.reason else "",
    )


def _split_and_rate(zone: ZoneRow, rate: str, zoning: Zoning) -> str:
    """On one line, so an open end has a sign in place of words."""
    low, high = zoning.supported[zone.number]

    def short(text: str, number: str, sign: str) -> str:
        found = re.findall(number, text)
        return f"{sign}{found[0]}" if len(found) == 1 else "–".join(found)

    is_closed = low and high and low.intensity and high.intensity
    sign = "" if is_closed else "≥" if high and high.intensity else "≤"
    split = short(zone.pace, r"\d+:\d\d", sign)
    if low is None or high is None or not (low.heart_rate and high.heart_rate):
        rate = short(rate, r"\d+", "≤" if high and high.heart_rate else "≥")
    return " · ".join(filter(None, [split, rate]))


def has_splits(settings: LactateSettings) -> bool:
    return (settings.sport, settings.unit) == ("rowing", "W")


def caution(record: Record, say: Language) -> str:
    """What a coach must know before using an athlete's row. Mostly nothing."""
    if (limit := record.zoning.limit) and limit.heart_rate and not record.zoning.is_stop:
        return say("Limit {rate} bpm", rate=say.number(limit.heart_rate))
    return say("Ask the tester first") if accepted_concerns(record) else ""


def no_result(result: TestResult, say: Language) -> str:
    return say("The test awaits review.") if result.status == "review" else say("No result.")


def load_or_limit(result: TestResult, marker: str, loads: Loads) -> str:
    """LT1 or LT2 or, where the test did not reach it, the last stage."""
    if not (last := getattr(result, marker).above):
        return marked_load(result, marker, loads)
    if loads.is_pace:
        return loads.say("faster than {limit}", limit=loads.stage(last))
    return loads.say("above {limit}", limit=loads.stage(last))


def _threshold(record: Record, marker: str, settings: LactateSettings, loads: Loads) -> Lines:
    result, say = record.result, loads.say
    threshold = getattr(result, marker)
    if threshold.intensity and not record.zoning.allows(threshold.intensity):
        return MISSING, say("Beyond the limit")
    if threshold.intensity is None:
        return load_or_limit(result, marker, loads), ""
    second = loads.pace_beside(settings.sport)
    pace = second.number(threshold.intensity) if second else ""
    rate = say("{rate} bpm", rate=say.number(threshold.heart_rate)) if threshold.heart_rate else ""
    return " · ".join(filter(None, [marked_load(result, marker, loads), pace])), rate


def _change(member: Member, loads: Loads) -> Lines:
    say, change, previous = loads.say, member.change, member.record.previous
    if not (change and previous):
        return MISSING, "" if previous or member.has_conditions else say("First result")
    amount = loads.add_unit(loads.shift(change.before, change.after))
    parts = ["LT1" if change.marker == "lt1" else "", amount, "†" if previous.protocol else ""]
    return " ".join(filter(None, parts)), verdict(change, say)


def threshold_unit(settings: LactateSettings, loads: Loads) -> str:
    second = loads.pace_beside(settings.sport)
    return " · ".join(unit.unit for unit in (loads, second) if unit)


def zone_heading(settings: LactateSettings, loads: Loads) -> str:
    unit = zone_unit(settings, loads).unit + (", /500 m" if has_splits(settings) else "")
    has_rates = settings.heart_rate or settings.reads_cart
    return loads.say("{unit} and bpm", unit=unit) if has_rates else unit


def notes(squad: Sequence[Member], settings: LactateSettings, loads: Loads) -> list[str]:
    say = loads.say
    usable = [member for member in squad if member.result.status == "ok"]
    methods = {name: method_name(getattr(settings, name), say) for name in ("lt1", "lt2")}
    found = [f"LT1: {methods['lt1']}. LT2: {methods['lt2']}.", zone_basis(settings, say)]
    if any(member.record.zoning.narrow for member in usable):
        found.append(say("Heart rates in brackets span too few beats to train by."))
    if by_hand := asterisk_note((member.result for member in usable), say):
        found.append(by_hand)
    for name in ("LT1", "LT2"):
        if names := [member.name for member in usable if has_own_method(member.result, name)]:
            found.append(f"{own_method_heading(name, say)}: {say.join(names)}.")
    if any(
        member.change and member.record.previous and member.record.previous.protocol
        for member in usable
    ):
        found.append(f"† {say('The protocols differed.')}")
    return found


def notices(result: LactateResult, say: Language, *, unreadable: bool) -> list[str]:
    """Tells the coach that something is missing. Files and cells are for staff alone."""
    found = []
    if unreadable:
        found.append(
            say("Some files could not be read. Their tests are missing from this document.")
        )
    if waiting := sum(len(result.athletes[subject]) for subject in result.design.unknown):
        found.append(
            say.plural(
                "{n} further test awaits review and is not listed.",
                "{n} further tests await review and are not listed.",
                waiting,
            )
        )
    return found
